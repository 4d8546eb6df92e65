"""The pages that staff recommend for a query, and the queries that skip the results page."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from indexing.analysis.analyser import compounds, fold, stems, terms, words
from ranking.profile import Profile
from ranking.query import Query, Terms, parse
from ranking.request import SearchRequest
from ranking.scope import Addresses, Scope, scope_for
from ranking.snippets import Highlighter
from tenants.addresses import Address, address_of, url_key
from tenants.models import BestBet, BestBetLink, RoutedQuery

MAX_SHOWN = 5  # more would push the results off the screen

Linked = TypeVar("Linked", BestBet, BestBetLink, RoutedQuery)


@dataclass(frozen=True)
class Recommendation:
    bet: BestBet
    links: tuple[BestBetLink, ...]
    title: str  # with the query's words marked
    description: str


def matching(
    profile: Profile, text: str, within: Addresses = (), collection: Addresses = ()
) -> list[Recommendation]:
    """Keyword matches, then title matches, then description matches; the newest first on ties."""
    shelf = profile.derived(_Shelf)
    if not shelf.bets:
        return []
    query = parse(text, shelf.language, profile.synonyms)
    scope = scope_for(SearchRequest(profile, text, within=within, collection=collection), query)
    today = profile.agency.today
    found = [
        bet
        for bet in shelf.find(query)
        if _is_current(bet, today) and _is_inside(scope, address_of(bet.url))
    ]
    mark = Highlighter(query, {}).mark
    return [
        Recommendation(
            bet, _shown(profile, bet.links.all()), mark(bet.title), mark(bet.description)
        )
        for bet in found[:MAX_SHOWN]
    ]


def starting_with(profile: Profile, typed: str) -> list[BestBet]:
    """Current bets by the start of their titles, for type-ahead."""
    start, today = _plain(typed), profile.agency.today
    titled = profile.derived(_Shelf).titled
    return [bet for title, bet in titled if title.startswith(start) and _is_current(bet, today)]


def route_for(profile: Profile, text: str) -> str:
    """Where this query sends a visitor, or "" to show results."""
    routes = profile.derived(_routes)
    return routes.get(_plain(text), "") if routes else ""


class _Shelf:
    """A site's active best bets, by keyword and by the terms of their titles and descriptions."""

    def __init__(self, profile: Profile) -> None:
        assert profile.site
        self.language = profile.site.language
        active = profile.site.best_bets.filter(is_active=True).prefetch_related("links")
        self.bets = _shown(profile, active.order_by("-pk"))
        self.titled = [(_plain(bet.title), bet) for bet in self.bets]
        self._keywords: dict[Terms, list[int]] = defaultdict(list)
        self._titles: dict[str, set[int]] = defaultdict(set)
        self._descriptions: dict[str, set[int]] = defaultdict(set)
        for place, bet in enumerate(self.bets):
            for keyword in bet.keyword_list:
                self._keywords[tuple(terms(keyword, self.language))].append(place)
            if not bet.keywords_only:
                self._file(place, bet.title, self._titles)
                self._file(place, bet.description, self._descriptions)

    def _file(self, place: int, text: str, field: dict[str, set[int]]) -> None:
        parts = words(text, self.language)
        for term in stems(parts, self.language) + compounds(parts, self.language):
            field[term].add(place)

    def find(self, query: Query) -> list[BestBet]:
        if not query.words:
            return []
        places = list(self._keywords.get(tuple(terms(query.text, self.language)), ()))
        readings = query.readings(known=query.required_codes)
        unwanted: set[int] = set()
        for field in (self._titles, self._descriptions):
            places += sorted(_holding(field, readings))
            unwanted |= _holding(field, [need.terms for need in query.excluded])
        return [self.bets[place] for place in dict.fromkeys(places) if place not in unwanted]


def _holding(field: dict[str, set[int]], choices: Iterable[Terms]) -> set[int]:
    """The bets whose field has all the terms of one of the choices."""
    sets = ([field.get(term, set()) for term in choice] for choice in choices if choice)
    return set().union(*(set.intersection(*each) for each in sets))


def _is_current(bet: BestBet, today: date) -> bool:
    return (bet.starts_on or today) <= today <= (bet.ends_on or today)


def _is_inside(scope: Scope, address: Address) -> bool:
    """A bet may lead off the site, but not out of a part that the visitor asked for."""
    if any(prefix.covers(address) for prefix in scope.outside):
        return False
    parts = filter(None, (scope.collection, *scope.within))
    return all(any(prefix.covers(address) for prefix in part) for part in parts)


def _routes(profile: Profile) -> dict[str, str]:
    assert profile.site
    routes = _shown(profile, profile.site.routed_queries.order_by("pk"))
    return {_plain(keyword): route.url for route in routes for keyword in route.keyword_list}


def _plain(text: str) -> str:
    return " ".join(fold(text).split())


def _shown(profile: Profile, rows: Iterable[Linked]) -> tuple[Linked, ...]:
    """A takedown outranks a recommendation."""
    hiding = profile.takedowns.hiding
    return tuple(row for row in rows if not hiding(url_key(row.url), profile.agency.pk))
