"""A live site's results beside its sandbox's."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ranking.profile import Profile, profile_of
from ranking.request import SearchRequest
from ranking.results import Hit
from searchgov.models import Sandbox
from searchgov.public.answers import answer
from searchgov.public.rows import result_row
from tenants.addresses import url_key

SHOWN = 10


@dataclass(frozen=True)
class Side:
    best_bets: list[str]
    hits: list[Hit]

    @classmethod
    def of(cls, profile: Profile, query: str) -> "Side":
        _, results, bets = answer(SearchRequest(profile, query, limit=SHOWN), repeat_bets=True)
        return cls([shown.bet.title for shown in bets], results.hits)

    @property
    def pages(self) -> list[str]:
        """Without hosts, so that a page and its copy on a staging host are the same page."""
        return [url_key(hit.url).partition("/")[2] for hit in self.hits]

    def beside(self, other: "Side") -> dict[str, Any]:
        rows = [
            result_row(hit, marked=True) | {"only_here": page not in other.pages}
            for hit, page in zip(self.hits, self.pages, strict=True)
        ]
        return {"best_bets": self.best_bets, "rows": rows}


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
    def sides(self) -> list[dict[str, Any]]:
        return [self.live.beside(self.sandbox), self.sandbox.beside(self.live)]


def side_by_side(sandbox: Sandbox, queries: Iterable[str]) -> list[Pair]:
    live, clone = profile_of(sandbox.live), profile_of(sandbox.site)
    return [Pair(query, Side.of(live, query), Side.of(clone, query)) for query in queries]
