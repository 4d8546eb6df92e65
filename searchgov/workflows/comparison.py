"""A live site's results beside its sandbox's."""

from collections.abc import Iterable
from dataclasses import dataclass

from ranking.best_bets import matching
from ranking.profile import Profile
from ranking.request import SearchRequest
from ranking.results import Hit
from ranking.search import search
from searchgov.models import Sandbox
from searchgov.workflows.checks import profile_of
from tenants.addresses import url_key

SHOWN = 5


@dataclass(frozen=True)
class Side:
    best_bets: list[str]
    hits: list[Hit]

    @classmethod
    def of(cls, profile: Profile, query: str) -> "Side":
        hits = search(SearchRequest(profile, query, limit=SHOWN)).hits
        return cls([shown.bet.title for shown in matching(profile, query)], hits)

    @property
    def pages(self) -> list[str]:
        """Without hosts, so that a page and its copy on a staging host are the same page."""
        return [url_key(hit.url).partition("/")[2] for hit in self.hits]


@dataclass(frozen=True)
class Pair:
    query: str
    live: Side
    sandbox: Side

    @property
    def is_same(self) -> bool:
        live, sandbox = self.live, self.sandbox
        return (live.pages, live.best_bets) == (sandbox.pages, sandbox.best_bets)

    @property
    def sides(self) -> list[tuple[list[str], list[tuple[Hit, bool]]]]:
        """Each side's best bets and hits, with whether the other side lacks the hit."""
        return [
            (
                side.best_bets,
                list(zip(side.hits, (page not in other.pages for page in side.pages), strict=True)),
            )
            for side, other in [(self.live, self.sandbox), (self.sandbox, self.live)]
        ]


def side_by_side(sandbox: Sandbox, queries: Iterable[str]) -> list[Pair]:
    live, clone = profile_of(sandbox.live), profile_of(sandbox.site)
    return [Pair(query, Side.of(live, query), Side.of(clone, query)) for query in queries]
