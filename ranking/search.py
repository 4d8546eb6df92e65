"""The one call behind every results page and search API."""

from dataclasses import replace

from indexing.models import Content
from ranking.facets import count_facets
from ranking.hits import hits_for
from ranking.kept import kept
from ranking.listing import DEPTH, Listing, newest_first
from ranking.pages import Candidate
from ranking.profile import Profile
from ranking.request import SearchRequest
from ranking.results import Results
from ranking.spelling.correct import correct

Result = tuple[Listing, list[Candidate]]


@kept
def search(request: SearchRequest) -> Results:
    listings = listings_for(request)
    if request.correct_spelling and len(listings) == 1 and (meant := _meant(listings[0])):
        return _with_correction(listings[0], meant)
    if request.correct_spelling and len(listings) > 1 and (text := _meant_in_any(listings)):
        return replace(search(replace(request, query=text, correct_spelling=False)), corrected=text)
    return _page_of(request, [listing.fill() for listing in listings])


def _meant(typed: Listing) -> Listing | None:
    text = correct(typed.scope, typed.request.query)
    return Listing(replace(typed.request, query=text), typed.query.language) if text else None


def _meant_in_any(listings: list[Listing]) -> str:
    """If no language has every word, a correction in one that lacks the fewest."""
    lacking = [sum(not one.counts[word.term] for word in one.query.keywords) for one in listings]
    for typed, count in zip(listings, lacking, strict=True):
        if 0 < count == min(lacking) and (meant := _meant(typed)) and meant.fill().results:
            return meant.request.query
    return ""


def _with_correction(typed: Listing, meant: Listing) -> Results:
    """Answer the corrected query, without losing the page or two that use the spelling typed."""
    request, text = typed.request, meant.request.query
    if not meant.fill().results:
        return _page_of(request, [typed.fill()])
    doubted = [word.term for word in typed.query.keywords if word.term not in meant.counts]
    if any(typed.counts[term] for term in doubted):
        as_typed = typed.fill().holding(doubted)
        if typed.holding(doubted, fields=("title", "keywords")):  # Its author chose that spelling.
            return replace(_page_of(request, [typed]), suggestion=text)
        meant.bring_forward(as_typed)
    return replace(_page_of(request, [meant]), corrected=text)


def _page_of(request: SearchRequest, listings: list[Listing]) -> Results:
    results = merged(listings)
    shown = results[:DEPTH][request.offset : request.offset + request.limit]
    total = sum(listing.total for listing in listings)
    facets = count_facets(request.facets, [copies for _, copies in results])
    for listing in listings:
        for facet, counts in listing.unlisted_facets.items():
            facets[facet] += counts
    return Results(
        hits=hits_for([(listing, copies[0]) for listing, copies in shown]),
        total=total,
        is_about=total > DEPTH or any(listing.is_about for listing in listings),
        facets={facet: dict((+counts).most_common()) for facet, counts in facets.items()},
    )


def listings_for(request: SearchRequest) -> list[Listing]:
    """One for each language, as each has its own stems."""
    profile = request.profile
    languages = request.languages or profile.derived(_languages)
    return [Listing(request, language) for language in dict.fromkeys(languages)]


def merged(listings: list[Listing]) -> list[Result]:
    results = [(listing, copies) for listing in listings for copies in listing.results]
    if len(listings) > 1:
        results.sort(key=lambda result: -result[0].score_of(result[1]))
    if any(listing.is_by_date for listing in listings):
        results.sort(key=lambda result: newest_first(result[1]))
    return results


def _languages(profile: Profile) -> tuple[str, ...]:
    if profile.site:
        return (profile.site.language,)
    contents = Content.objects.filter(page__agency=profile.agency)
    return tuple(contents.values_list("language", flat=True).distinct())
