"""What a search asks of Meilisearch: how rare each term is, and which pages are worth scoring."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from math import log
from typing import Any

from indexing.analysis.counts import term_key
from indexing.analysis.tiers import engine_term
from indexing.index.documents import PAGES
from indexing.index.engine import multi_search
from ranking.query import Query
from ranking.scope import Scope
from ranking.shared_cache import SharedCache

ALL_WORDS_HITS = 100
ENOUGH_WITH_ALL_WORDS = 40  # Then no page that lacks one is likely to be among the best.
ANY_WORD_HITS = 40
ANY_WORD_SEARCHES = 4
ANY_WORD_TERMS = 3  # Each adds to the cost, and the commonest change the order least.
ENGINE_WORDS = 10  # It ignores the rest of a query.
SCAN_STEPS = (1_200, 4_000, 15_000)  # Their sum is the most pages that one search examines.
CACHED_COUNTS = 50_000

_counts = SharedCache(CACHED_COUNTS, typical_bytes=40)


def page_counts(scope: Scope, terms: Sequence[str]) -> dict[str, int]:
    """How many pages in the whole scope hold each term. The term "" counts them all."""
    within = scope.whole.possible
    prefix = f"{scope.profile.revision} {within}\n"
    counts = {term: _counts.get(prefix + term) for term in ("", *terms)}
    if unknown := [term for term, count in counts.items() if count is None]:
        replies = multi_search(
            [engine_search([term] if term else [], within, 0) for term in unknown]
        )
        for term, reply in zip(unknown, replies, strict=True):
            counts[term] = reply["estimatedTotalHits"]
            _counts.put(prefix + term, counts[term])
    return counts


def rarity_of(counts: Mapping[str, int]) -> dict[str, float]:
    """BM25's inverse document frequency, and zero for a term that no page holds."""
    pages = max(counts.values())
    return {term: n and log(1 + (pages - n + 0.5) / (n + 0.5)) for term, n in counts.items()}


@dataclass(frozen=True)
class Found:
    ids: list[int]
    has_more: bool  # Other pages hold all the words too.
    with_all_words: int
    certain: int  # Of those, how many are sure to be listed.


class Candidates:
    def __init__(self, query: Query, scope: Scope, counts: Mapping[str, int]) -> None:
        self._query, self._counts = query, counts
        self._possible, self._certain = scope.possible, scope.certain
        known = {term for term, count in counts.items() if count}
        self.readings = [terms for terms in query.readings(known) if known.issuperset(terms)]

    def best(self, narrowing: str) -> Found:
        """The pages likeliest to score well: those with all the words, else those with some."""
        within = self._possible + narrowing
        readings = [self._rarest_first(terms) for terms in self.readings]
        fewest = sum(self._counts[terms[0]] for terms in readings)
        searches = [engine_search(terms, within, ALL_WORDS_HITS) for terms in readings]
        if count_certain := len(readings) == 1 and fewest > ALL_WORDS_HITS:
            searches.append(engine_search(readings[0], self._certain, 0))
        wider = [
            engine_search(terms, within, ANY_WORD_HITS) | {"matchingStrategy": "last"}
            for terms in self._any_word_searches()
            if len(terms) > 1 or terms not in readings
        ]
        # Where the wider searches are sure to be needed, they share the round trip.
        if self._always_widens() or fewest < ENOUGH_WITH_ALL_WORDS:
            searches, wider = searches + wider, []
        replies = multi_search(searches) if searches else []
        totals = [reply["estimatedTotalHits"] for reply in replies[: len(readings)]]
        certain = replies[1]["estimatedTotalHits"] if count_certain else 0
        if wider and sum(totals) < ENOUGH_WITH_ALL_WORDS:
            replies += multi_search(wider)
        return Found(
            ids=list(dict.fromkeys(hit["id"] for reply in replies for hit in reply["hits"])),
            has_more=any(total > ALL_WORDS_HITS for total in totals),
            with_all_words=sum(totals),
            certain=certain,
        )

    def count_certain(self, narrowings: Sequence[str]) -> list[int]:
        """`Found.certain`, under each narrowing."""
        terms, within = self._rarest_first(self.readings[0]), self._certain
        replies = multi_search([engine_search(terms, within + one, 0) for one in narrowings])
        return [reply["estimatedTotalHits"] for reply in replies]

    def scan(
        self, narrowing: str, newest_first: bool, steps: Sequence[int] = SCAN_STEPS
    ) -> Iterator[tuple[list[int], int]]:
        """Batches of the pages that hold all the words, each with how many are still to come."""
        order = {"sort": ["updated:desc"]} if newest_first else {}
        within, offset = self._possible + narrowing, 0
        for limit in steps if self.readings else ():
            replies = multi_search(
                [
                    engine_search(self._rarest_first(terms), within, limit)
                    | order
                    | {"offset": offset}
                    for terms in self.readings
                ]
            )
            offset += limit
            hits = chain.from_iterable(zip_longest(*(reply["hits"] for reply in replies)))
            left = max(max(reply["estimatedTotalHits"] - offset, 0) for reply in replies)
            yield list(dict.fromkeys(hit["id"] for hit in hits if hit)), left
            if not left:
                return

    def _always_widens(self) -> bool:
        """Whether a page may answer well without holding every word as it was typed."""
        query = self._query
        joined = (term for word in query.words for terms in word.spellings for term in terms)
        return query.is_question or bool(query.required) or any(map(self._counts.get, joined))

    def _any_word_searches(self) -> list[list[str]]:
        """The engine drops words from the end but never the first, so each takes a turn there."""
        query = self._query
        optional = [*(word.term for word in query.keywords), *query.codes]
        required = [t for needs in query.required if len(needs) == 1 for t in needs[0].terms]
        if required:
            possible = all(self._counts[term] for term in required)
            return [[*self._rarest_first(required)[:4], *self._rarest_first(optional)]] * possible
        terms = self._rarest_first(optional)
        others = {other for word in query.keywords for other in word.spellings + word.synonyms}
        searches = [terms[at : at + ANY_WORD_TERMS] for at in range(len(terms))][:ANY_WORD_SEARCHES]
        for other in sorted(others)[:ANY_WORD_SEARCHES]:
            if all(self._counts[term] for term in other):
                searches.append(self._rarest_first(other) + terms[:ANY_WORD_TERMS])
        return searches

    def _rarest_first(self, terms: Sequence[str]) -> list[str]:
        return sorted(filter(self._counts.get, dict.fromkeys(terms)), key=self._counts.__getitem__)


def engine_search(terms: Sequence[str], within: str, limit: int) -> dict[str, Any]:
    # Without the closing space the last word would match as a prefix.
    words = "".join(f"{engine_term(term_key(term))} " for term in terms[:ENGINE_WORDS])
    return {
        "indexUid": PAGES,
        "q": words,
        "filter": within,
        "limit": limit,
        "matchingStrategy": "all",
    }
