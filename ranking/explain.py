"""Why a page stands where it does for a query, or why it is missing."""

from dataclasses import dataclass, field, replace
from typing import Literal

from indexing.models import Page
from ranking.conditions import meeting_conditions
from ranking.listing import DEPTH, Listing
from ranking.pages import Candidate, read_candidates
from ranking.request import SearchRequest
from ranking.search import listings_for, merged
from ranking.term_table import TermTable
from tenants.addresses import url_key

Verdict = Literal["listed", "copy", "not_in_site", "filtered", "lacks_words", "too_low"]


@dataclass(frozen=True)
class Explanation:
    verdict: Verdict
    message: str  # In plain words, for staff.
    position: int | None = None  # From 1.
    factors: dict[str, float] = field(default_factory=dict)  # Empty if it was not scored.


def explain(request: SearchRequest, url: str) -> Explanation:
    """For the query as typed. Raises ValueError if `url` is not a web address."""
    key = url_key(url)
    whole_list = replace(request, offset=DEPTH)
    listings = [listing.fill() for listing in listings_for(whole_list)]
    ids = list(Page.objects.filter(url_key=key).values_list("pk", flat=True))
    for listing in listings:
        for page in read_candidates(listing.scope, ids, terms=True, labels=True):
            return _explain_page(page, listing, listings)
    # The same answer whatever the cause, which may be another agency's to know.
    return Explanation(
        "not_in_site",
        "This site cannot show that address: it is not in the index, is outside the site's "
        "Domains, is in another language, or has been taken down.",
    )


def _explain_page(page: Candidate, listing: Listing, listings: list[Listing]) -> Explanation:
    query, factors = listing.query, listing.factors_of(page)
    table = TermTable([page.terms], query.terms)
    missing = [
        word.typed
        for word in query.keywords
        if not any(table.has(terms)[0] for terms in ((word.term,), *word.spellings, *word.synonyms))
    ]
    lacks = f" It lacks these words of the query: {', '.join(missing)}." if missing else ""
    for position, (_, copies) in enumerate(merged(listings)[:DEPTH], start=1):
        if copies[0].url_key == page.url_key:
            return Explanation("listed", f"It is result {position}.{lacks}", position, factors)
        if any(copy.url_key == page.url_key for copy in copies):
            message = f"It has the same text as result {position}, {copies[0].url_key}."
            return Explanation("copy", message, position, factors)
    if not (listing.filters.keep(page) and meeting_conditions(query, [page])):
        message = "A phrase, number, excluded word or filter in this search rules it out."
        return Explanation("filtered", message + lacks, None, factors)
    if missing:
        return Explanation("lacks_words", "It is not listed." + lacks, None, factors)
    return Explanation("too_low", "It has all the words, but more pages than can be listed do too.")
