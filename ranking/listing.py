"""The ordered list of results for a query in one language.

It has a scored head, the same for every page of results, and then a tail: the other pages that
hold all the words, in the engine's order. The tail is read only when the request needs it.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import compress, islice
from math import inf, isnan
from typing import Self

import numpy as np

from indexing.analysis.counts import FIELDS
from ranking.candidates import Candidates, Found, page_counts, rarity_of
from ranking.collapse import Collapsed
from ranking.conditions import meeting_conditions
from ranking.facets import Counts, Filters, count_facets, count_unread
from ranking.meaning.nearest import Comparison, compare
from ranking.pages import Candidate, read_candidates
from ranking.query import parse
from ranking.request import MAX_RESULTS, SearchRequest
from ranking.scope import scope_for
from ranking.score import Scores, score
from ranking.term_table import TermTable

DEPTH = MAX_RESULTS + 50  # A page of results may start at the last offset.
FACET_DEPTH = 5_000
PAGES_AT_ONCE = 600
SPARE_NEWEST, DAY = 60, 86_400
NEAREST_IN_MEANING = 40
# Past the first results, a page that lacks a word needs this share of the best score.
ALWAYS_LISTED, WEAKEST_SHARE = 20, 0.1
# A count of the pages sure to be listed stands in for the total if it misses no more than this.
COUNT_TOLERANCE = 0.1

# Waits for the engine while the request's own thread runs the model. It must not use the database.
_meanwhile = ThreadPoolExecutor(max_workers=4)


@dataclass(frozen=True)
class Head:
    pages: list[Candidate]  # Best first.
    places: dict[int, int]  # Where to find each page's id in `scores`.
    scores: Scores | None = None
    partial: frozenset[int] = frozenset()  # The pages that lack a word.


class Listing:
    def __init__(self, request: SearchRequest, language: str) -> None:
        self.request = request
        self.query = parse(request.query, language, request.profile.synonyms)
        self.scope = scope_for(request, self.query)
        self.filters = Filters(request, self.query)
        self.counts = page_counts(self.scope, self.query.terms)
        self.rarity = rarity_of(self.counts)
        self._candidates = Candidates(self.query, self.scope, self.counts)
        self._collapsed = Collapsed(request.profile.agency.pk, request.without)
        self.results = self._collapsed.results
        self.head = Head([], {})
        self._refused: set[int] = set()  # So that no page is checked for a phrase twice.
        self._unlisted, self.is_about = 0, False
        self.unlisted_facets: Counts = {}

    def fill(self) -> Self:
        if self.query.words:
            self._search()
        elif self.query.has_operators or not self.request.query.strip():
            self._add_tail()
        return self

    @property
    def total(self) -> int:
        return len(self.results) + self._unlisted

    @property
    def is_by_date(self) -> bool:
        return self.request.by_date or not self.query.words

    def score_of(self, copies: list[Candidate]) -> float:
        places, scores = self.head.places, self.head.scores
        found = [scores.product[places[page.id]] for page in copies if scores and page.id in places]
        return max(found, default=0)

    def factors_of(self, page: Candidate) -> dict[str, float]:
        """Empty for a page in the tail, which is not scored."""
        place, scores = self.head.places.get(page.id), self.head.scores
        if place is None or scores is None:
            return {}
        return {name: float(values[place]) for name, values in scores.factors.items()}

    def holding(self, terms: list[str], fields: Sequence[str] = FIELDS) -> list[list[Candidate]]:
        """The scored results that have any of these terms in any of these fields."""
        scored = [copies for copies in self.results if copies[0].terms]
        table = TermTable([copies[0].terms for copies in scored], terms)
        held = np.any(table.counts[:, :, [FIELDS.index(field) for field in fields]], axis=(1, 2))
        return list(compress(scored, held))

    def bring_forward(self, results: list[list[Candidate]]) -> None:
        """List these, from another search, straight after the first result."""
        first, *rest = self.results
        moved = {page.id for copies in results for page in copies}
        moved -= {page.id for page in first}
        kept = [copies for copies in rest if not any(page.id in moved for page in copies)]
        added = [copies for copies in results if copies[0].id in moved]
        # Any that were not listed may have been counted among the unlisted.
        self._unlisted = max(self._unlisted - len(kept) - len(added) + len(rest), 0)
        self.results[1:] = added + kept

    def _search(self) -> None:
        # Filters pick from the unfiltered list, so that a facet's count is what choosing it gives.
        # But few pages hold all of a question's words, so there the tail cannot make up the loss.
        narrowing = self.filters.narrowing
        filter_first = self.query.is_question and not self.request.facets
        found = self._find_head(narrowing if filter_first else "")
        self._add(self.head.pages)
        if found.has_more and not self._estimate_tail(found):
            self._add_tail()
        if narrowing and not filter_first and (found.has_more or not self.results):
            self._find_head(narrowing)  # The best that pass may have been in the tail, or absent.
            if not self.results:
                self._add(self.head.pages)
            self.results.sort(key=self.score_of, reverse=True)

    def _add(self, pages: list[Candidate]) -> None:
        self._collapsed.add(filter(self.filters.keep, pages) if self.filters else pages)

    def _find_head(self, narrowing: str) -> Found:
        if meaning := compare(self.scope, self.query.text):
            finding = _meanwhile.submit(self._candidates.best, narrowing)
            nearest = meaning.nearest(NEAREST_IN_MEANING, narrowing)
            found = finding.result()
        else:
            found, nearest = self._candidates.best(narrowing), []
        ids = list(dict.fromkeys(found.ids + nearest))
        pages = self._read(ids, terms=True)
        if found.has_more and len(pages) < len(ids) / 2:
            # Most were turned away, as by a phrase, so the best may be anywhere.
            batches = self._batches(narrowing, set(ids), terms=True)
            pages += islice((page for batch, _, _ in batches for page in batch), DEPTH)
        if pages:
            self.head = self._scored(pages, meaning)
        return found

    def _scored(self, pages: list[Candidate], meaning: Comparison | None) -> Head:
        pages.sort()  # By id, so that ties fall the same way every time.
        table = TermTable([page.terms for page in pages], [*self.query.terms, self.query.name])
        cosines = meaning.cosines([page.id for page in pages]) if meaning else None
        scores = score(self.request.profile, self.query, pages, table, self.rarity, cosines)
        complete = np.zeros(len(pages), np.bool_)
        for terms in self._candidates.readings:
            complete |= table.has(terms)
        order = np.argsort(-scores.product, kind="stable")
        kept = complete | (scores.product >= WEAKEST_SHARE * scores.product[order[0]])
        kept[order[:ALWAYS_LISTED]] = True
        kept &= scores.product > 0
        return Head(
            pages=[pages[place] for place in order[kept[order]].tolist()],
            places={page.id: place for place, page in enumerate(pages)},
            scores=scores,
            partial=frozenset(pages[place].id for place in (~complete).nonzero()[0].tolist()),
        )

    def _estimate_tail(self, found: Found) -> bool:
        """Count the tail without reading it, if that is all the request needs and is safe."""
        request, query = self.request, self.query
        if (
            request.offset + request.limit >= len(self.results)
            or self.filters
            or query.excluded
            or any(need.phrase for need in query.needs)
            or found.certain < (1 - COUNT_TOLERANCE) * found.with_all_words
            or (request.by_date and not self._add_newest(request.offset + request.limit))
        ):
            return False
        complete = [copies for copies in self.results if copies[0].id not in self.head.partial]
        is_exact = found.certain == found.with_all_words and not request.without
        if request.facets:
            # Reading is exact, so it is done unless counting is too or there is too much to read.
            if not is_exact and found.certain < FACET_DEPTH:
                return False
            read = count_facets(request.facets, complete)
            if not (unread := count_unread(read, found.certain, self._candidates.count_certain)):
                return False
            self.unlisted_facets = unread
        self._unlisted = max(found.certain - len(complete) - len(request.without), 0)
        self.is_about = not (request.facets and is_exact)
        return True

    def _add_newest(self, wanted: int) -> bool:
        """Whether so many results are now sure to be the newest. The engine sorts only by day."""
        ids, _ = next(self._candidates.scan("", newest_first=True, steps=[wanted + SPARE_NEWEST]))
        pages = self._read(ids, terms=False)
        self._add([page for page in pages if page.id not in self.head.places])
        unread_before = (pages[-1].updated // DAY + 1) * DAY if pages else inf
        return sum(copies[0].updated >= unread_before for copies in self.results) >= wanted

    def _add_tail(self) -> None:
        depth = FACET_DEPTH if self.request.facets else DEPTH
        start = len(self.results) if self.is_by_date else 0  # The head may be older than the tail.
        listed, examined = len(self.results), 0
        seen = self._refused.union(self.head.places)
        for pages, size, left in self._batches(self.filters.narrowing, seen):
            self._add(pages)
            examined += size
            self.is_about = left > 0
            if len(self.results) >= start + depth:
                self._unlisted = left * (len(self.results) - listed) // max(examined, 1)
                break

    def _batches(
        self, narrowing: str, seen: set[int], terms: bool = False
    ) -> Iterator[tuple[list[Candidate], int, int]]:
        """Pages not yet `seen`; how many were examined to find them; how many are left."""
        for ids, left in self._candidates.scan(narrowing, self.is_by_date and not terms):
            ids = [page_id for page_id in ids if page_id not in seen]
            seen.update(ids)
            for start in range(0, len(ids), PAGES_AT_ONCE):
                batch = ids[start : start + PAGES_AT_ONCE]
                yield self._read(batch, terms), len(batch), left + len(ids) - start - len(batch)

    def _read(self, ids: list[int], terms: bool) -> list[Candidate]:
        terms = terms or bool(self.query.needs)
        pages = read_candidates(self.scope, ids, terms=terms, labels=self.filters.need_labels)
        pages = meeting_conditions(self.query, pages)
        self._refused |= set(ids).difference(page.id for page in pages)
        return pages


def newest_first(copies: list[Candidate]) -> float:
    updated = copies[0].updated
    return inf if isnan(updated) else -updated
