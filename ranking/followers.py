"""What a web process remembers about all the pages of a scope.

A crawl changes the scope every second or so, and each time only the changed pages are read.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Any, ClassVar, Self
from uuid import UUID

import numpy as np
from cachetools import LRUCache
from django.db import connection

from ranking.models import PageChange
from ranking.scope import SQL, Scope

REMEMBERED_BYTES = 400 * 2**20  # over all scopes; the least recently searched are forgotten
BYTES_PER_SCOPE = 50_000  # what an empty follower counts as

_followers: LRUCache[Hashable, Any] = LRUCache(
    REMEMBERED_BYTES,
    lambda one: min(BYTES_PER_SCOPE + one.size * one.bytes_per_page, REMEMBERED_BYTES / 2),
)
_followers_lock = threading.Lock()


class Follower(ABC):
    column: ClassVar[str]  # of Page or Content
    bytes_per_page: ClassVar[int]

    def __init__(self, scope: Scope) -> None:
        self.size = 0
        self._rules = _rules(scope)
        self._revision: UUID | None = None
        self._last_change: int | None = None
        self._lock = threading.Lock()

    @abstractmethod
    def update(self, changed: list[int], pages: dict[int, Any]) -> None:
        """Forget the `changed` pages, then take in `pages`: the value of `column` by id."""

    @classmethod
    def of(cls, scope: Scope) -> Self:
        """Up to date with the whole scope, whatever narrows this search."""
        scope, profile = scope.whole, scope.profile
        whose = profile.agency.pk, profile.site and profile.site.pk
        key = (cls, whose, scope.language, scope.collection, scope.user_segments)
        with _followers_lock:
            follower = _followers.get(key)
            if not follower or (
                follower._revision != profile.revision and follower._rules != _rules(scope)
            ):
                follower = _followers[key] = cls(scope)
        with follower._lock:
            if follower._revision != profile.revision:
                follower._catch_up(scope)
                with _followers_lock:
                    if _followers.get(key, follower) is follower:  # and not one under newer rules
                        _followers[key] = follower  # at its new size
        return follower

    def _catch_up(self, scope: Scope) -> None:
        if self._last_change is None:
            last = PageChange.objects.values_list("pk", flat=True).last() or 0
            self.update([], read_column(scope, self.column))
            self._last_change = last
        else:
            since = PageChange.objects.filter(pk__gt=self._last_change)
            if changes := dict(since.values_list("pk", "page_id")):
                changed = list(changes.values())
                self.update(changed, read_column(scope, self.column, changed))
                self._last_change = max(changes)
        self._revision = scope.profile.revision


class Members(Follower):
    """The ids of a scope's pages, and the Sources that they come from."""

    column = "source_id"
    bytes_per_page = 64  # with the signs that meaning keeps beside them

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.ids = np.empty(0, np.int64)
        self.sources: frozenset[int] = frozenset()

    def update(self, changed: list[int], pages: dict[int, Any]) -> None:
        kept = self.ids[~np.isin(self.ids, changed)]
        if pages or len(kept) < len(self.ids):
            self.ids = np.sort(np.concatenate([kept, np.fromiter(pages, np.int64)]))
            self.sources |= set(pages.values())
            self.size = len(self.ids)


def read_column(scope: Scope, column: str, ids: list[int] | None = None) -> dict[int, Any]:
    """A column of the scope's pages, or of those among `ids`, by id."""
    if ids is not None:
        which = "page.id = ANY(%(ids)s::bigint[])"
    elif scope.profile.site:
        which = "(page.crawler_id IS NULL OR page.host LIKE ANY(%(hosts)s::text[]))"
    else:
        which = "page.agency_id = %(agency)s"
    hosts = [f"%{prefix.host}" for prefix in scope.collection or scope.profile.domains]
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT page.id, {column}, url_key, agency_id, crawler_id IS NULL"
            " FROM indexing_page page JOIN indexing_content content ON content.page_id = page.id"
            f" WHERE {which} AND {SQL}",
            {**scope.parameters, "ids": ids, "hosts": hosts},
        )
        return {pk: value for pk, value, *page in cursor if scope.admits(*page)}


def _rules(scope: Scope) -> Hashable:
    """All of a profile that decides the scope. When this changes, every page is read again."""
    profile = scope.profile
    return (
        profile.domains,
        profile.excluded,
        profile.pushed_sources,
        profile.hidden_sources,
        profile.preview_crawlers,
        frozenset(scope.takedowns),
    )
