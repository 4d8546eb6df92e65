"""Results with their best bets."""

from dataclasses import replace
from typing import NamedTuple

from ranking.best_bets import Recommendation, matching
from ranking.request import Facet, SearchRequest
from ranking.results import Results
from ranking.search import search
from tenants.addresses import url_key


class Answer(NamedTuple):
    request: SearchRequest  # as it was run
    results: Results
    bets: list[Recommendation]

    def choices(self, facet: Facet) -> dict[str, int]:
        """Counts as if this facet's own filter were off, so that its other values stay on offer."""
        request = self.request
        if facet == "updated":
            wider = replace(request, updated=(None, None))
        else:
            wider = replace(request, filters=tuple(f for f in request.filters if f[0] != facet))
        if wider == request:
            return self.results.facets.get(facet, {})
        query = self.results.corrected or request.query
        counting = replace(wider, query=query, correct_spelling=False, offset=0, limit=0)
        return search(counting).facets[facet]


def best_bets(request: SearchRequest, query: str = "") -> list[Recommendation]:
    return matching(request.profile, query or request.query, request.within, request.collection)


def answer(request: SearchRequest, repeat_bets: bool) -> Answer:
    """The bets are the same at every offset, so that leaving them out keeps paging steady."""

    def beside(bets: list[Recommendation]) -> Answer:
        run = request
        if bets and not repeat_bets:
            run = replace(request, without=tuple(_address(one.bet.url) for one in bets))
        return Answer(run, search(run), bets)

    found = beside(best_bets(request))
    corrected = found.results.corrected
    if corrected and not found.bets:
        # The correction stands even if its only result turns out to be a best bet.
        found = beside(best_bets(request, corrected))
        return found._replace(results=replace(found.results, corrected=corrected))
    return found


def _address(url: str) -> str:
    return f"{url_key(url)}#{url.partition('#')[2]}"
