"""From listed pages to the hits that a visitor reads."""

from collections.abc import Sequence

from ranking.listing import Listing
from ranking.pages import Candidate, read_shown, read_texts
from ranking.results import Hit
from ranking.snippets import Highlighter
from ranking.term_table import TermTable

# Snippets come from this much of a body, unless one of the query's words is only further on.
BODY_CHARACTERS = 20_000


def hits_for(shown: Sequence[tuple[Listing, Candidate]]) -> list[Hit]:
    rows = read_shown((page.id for _, page in shown), BODY_CHARACTERS)
    listings = {listing for listing, _ in shown}
    highlighters = {listing: Highlighter(listing.query, listing.rarity) for listing in listings}
    hits = []
    for listing, page in shown:
        if (row := rows.get(page.id)) is None:  # Removed a moment ago.
            continue
        highlighter = highlighters[listing]
        title, description, body = row.pop("title"), row.pop("description"), row.pop("body")
        snippet, lacking = highlighter.snippet(description, _below_heading(title, body))
        if len(body) == BODY_CHARACTERS and _holds_any(page, lacking):
            for _, _, whole, *_ in read_texts([page.id]).values():
                snippet, _ = highlighter.snippet(description, _below_heading(title, whole))
        factors = listing.factors_of(page) if listing.request.explain else {}
        hits.append(Hit(title=highlighter.mark(title), snippet=snippet, factors=factors, **row))
    return hits


def _below_heading(title: str, body: str) -> str:
    """A page's first line is often its title again, which the visitor has just read."""
    heading, _, rest = body.partition("\n")
    return rest if rest and f"{title} ".startswith(f"{heading} ") else body


def _holds_any(page: Candidate, terms: list[str]) -> bool:
    # A page in the tail comes without its terms, but holds them all.
    return bool(terms) and (not page.terms or bool(TermTable([page.terms], terms).counts.any()))
