"""Whether a scope really has some words, for features that would otherwise give them away."""

from collections.abc import Sequence

from indexing.index.engine import multi_search
from ranking.candidates import engine_search
from ranking.pages import read_candidates
from ranking.scope import Scope

PAGES_TRIED = 10


def are_on_a_page(scope: Scope, term_lists: Sequence[Sequence[str]]) -> list[bool]:
    """For each list, whether a page that this scope shows right now holds all of its terms.

    The engine's counts will not do: they include pages that are taken down or just out of scope.
    """
    if not term_lists:
        return []
    searches = [
        engine_search(terms, within, PAGES_TRIED)
        for terms in term_lists
        for within in (scope.certain, scope.possible)
    ]
    hits = [{hit["id"] for hit in reply["hits"]} for reply in multi_search(searches)]
    pages = read_candidates(scope, list(set().union(*hits)), terms=False, labels=False)
    shown = {page.id for page in pages}
    return [bool(shown & (a | b)) for a, b in zip(hits[::2], hits[1::2], strict=True)]
