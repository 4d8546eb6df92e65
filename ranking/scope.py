"""Which pages a search may find.

`admits` and `SQL` together are the rule. The engine's keys are lossy, so it gets two filters:
one that lets through every page in scope, and one that lets through no other.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from indexing.index import keys
from ranking.profile import Profile
from ranking.query import Query
from ranking.request import SearchRequest
from tenants.addresses import Address, address_of
from tenants.takedowns import Reach

NOTHING = "keys = none"
MAX_TAKEDOWNS_IN_FILTER = 100

# For `page` joined with `content`, given `Scope.parameters`. A site that has its own agency's
# copy of an address never sees another agency's.
SQL = """
    content.language = %(language)s AND page.user_segment = ANY(%(segments)s::text[]) AND CASE
        WHEN page.crawler_id IS NULL THEN page.source_id = ANY(%(pushed)s::bigint[])
        WHEN page.source_id = ANY(%(hidden)s::bigint[]) THEN false
        WHEN page.is_preview THEN page.crawler_id = ANY(%(previews)s::bigint[])
        WHEN page.agency_id = %(agency)s THEN true
        ELSE page.is_public AND %(is_site)s AND (
            SELECT true FROM indexing_page own JOIN indexing_content ON page_id = own.id
            WHERE own.url_key = page.url_key AND own.agency_id = %(agency)s
            AND own.crawler_id IS NOT NULL AND NOT own.is_preview
            AND own.source_id <> ALL(%(hidden)s::bigint[]) LIMIT 1
        ) IS NULL
    END
"""

Addresses = tuple[Address, ...]
Paths = tuple[str, ...]


@dataclass(frozen=True)
class Scope:
    profile: Profile
    language: str
    collection: Addresses = ()
    user_segments: tuple[str, ...] = ()
    within: tuple[Addresses, ...] = ()  # A page must be under one address of each tuple.
    outside: Addresses = ()

    @cached_property
    def whole(self) -> "Scope":
        """Before `sitelimit` and operators narrow it."""
        return _shared(Scope(self.profile, self.language, self.collection, self.user_segments))

    @cached_property
    def parameters(self) -> dict[str, Any]:
        profile = self.profile
        return {
            "language": self.language,
            "segments": ["", *self.user_segments],
            "pushed": id_array(profile.pushed_sources),
            "hidden": id_array(profile.hidden_sources),
            "previews": id_array(profile.preview_crawlers),
            "agency": profile.agency.pk,
            "is_site": profile.site is not None,
        }

    def admits(self, url_key: str, agency_id: int, is_record: bool) -> bool:
        """Whether a page that passes `SQL` is at an address in scope, and not taken down."""
        host, slash, path = url_key.partition("?")[0].partition("/")
        limits, excluded = self._paths_on(host, is_record)
        if limits or excluded:
            folder = f"{slash}{path.lower()}/"
            if folder.startswith(excluded) or not all(map(folder.startswith, limits)):
                return False
        takedowns = self.profile.takedowns
        return not (takedowns and takedowns.hiding(url_key, self.profile.agency.pk, agency_id))

    @cached_property
    def possible(self) -> str:
        """An engine filter that passes every page in scope, and perhaps a few more."""
        return self._filter(self._excluded, generous=True)

    @cached_property
    def certain(self) -> str:
        """An engine filter that passes only pages in scope that no other result duplicates."""
        hidden = [takedown.address for takedown in self.takedowns]
        if len(hidden) > MAX_TAKEDOWNS_IN_FILTER:
            return NOTHING
        return f"{self._filter([*self._excluded, *hidden], generous=False)} AND keys != {keys.COPY}"

    @cached_property
    def takedowns(self) -> list[Reach]:
        """Those that could hide a page in scope. Any agency's, as its pages may show here."""
        return [one for one in self.profile.takedowns.reaches if self.overlaps(one.address)]

    def overlaps(self, address: Address) -> bool:
        """Whether any page under this address could be in scope."""
        if not self.collection and (self.profile.pushed_sources or not self.profile.site):
            return True
        return any(
            (address.host in domain.hosts or domain.host in address.hosts)
            and (address.covers_path(domain) or domain.covers_path(address))
            for domain in self.collection or self.profile.domains
        )

    def _paths_on(self, host: str, is_record: bool) -> tuple[list[Paths], Paths]:
        """A path on this host must start with one of each of the first, and none of the second."""
        if (found := self._known_hosts.get((host, is_record))) is None:
            hosts = Address(host, "").hosts
            groups = self._record_prefixes if is_record else self._crawled_prefixes
            *limits, excluded = (
                tuple(f"{prefix.path}/" for prefix in prefixes if prefix.host in hosts)
                for prefixes in (*groups, self._excluded)
            )
            found = [paths for paths in limits if "/" not in paths], excluded
            self._known_hosts[host, is_record] = found
        return found

    @cached_property
    def _known_hosts(self) -> dict[tuple[str, bool], tuple[list[Paths], Paths]]:
        return {}

    @cached_property
    def _record_prefixes(self) -> tuple[Addresses, ...]:
        return (self.collection, *self.within) if self.collection else self.within

    @cached_property
    def _crawled_prefixes(self) -> tuple[Addresses, ...]:
        by_domain = self.profile.site and not self.collection
        return (self.profile.domains, *self.within) if by_domain else self._record_prefixes

    @cached_property
    def _excluded(self) -> Addresses:
        return self.profile.excluded + self.outside

    def _filter(self, excluded: Sequence[Address], generous: bool) -> str:
        profile = self.profile
        visible = [keys.agency_key(profile.agency.pk), *[keys.PUBLIC] * bool(profile.site)]
        crawled = [_any_key([*visible, *map(keys.preview_key, profile.preview_crawlers)])]
        crawled += [_under(prefixes, generous) for prefixes in self._crawled_prefixes]
        crawled += [f"keys != {keys.source_key(source)}" for source in profile.hidden_sources]
        kinds = [crawled]
        if profile.pushed_sources:
            records = [_any_key(map(keys.records_key, profile.pushed_sources))]
            kinds.append(records + [_under(p, generous) for p in self._record_prefixes])
        clauses = [
            f"keys = {keys.language_key(self.language)}",
            _any_key(map(keys.segment_key, ["", *self.user_segments])),
            f"({' OR '.join(' AND '.join(kind) for kind in kinds)})",
        ]
        if excluded:
            clauses.append(f"NOT {_under(excluded, not generous)}")
        return " AND ".join(clauses)


def scope_for(request: SearchRequest, query: Query) -> Scope:
    whole = _shared(
        Scope(request.profile, query.language, request.collection, request.user_segments)
    )
    # As on Search.gov, a limit that lies outside the site is ignored.
    limits = (tuple(filter(whole.overlaps, a)) for a in (request.within, addresses_in(query.sites)))
    within, outside = tuple(filter(None, limits)), addresses_in(query.excluded_sites)
    if not (within or outside):
        return whole
    return Scope(
        whole.profile, whole.language, whole.collection, whole.user_segments, within, outside
    )


@lru_cache(maxsize=500)
def _shared(scope: Scope) -> Scope:
    """The first scope that equalled this one, whose filters are already worked out."""
    return scope


def id_array(ids: Iterable[int]) -> str:
    """As PostgreSQL reads it. psycopg is slow to adapt a list."""
    return f"{{{','.join(map(str, ids))}}}"


def addresses_in(typed: Iterable[str]) -> Addresses:
    """Whatever is not an address is left out."""
    found = []
    for text in typed:
        with suppress(ValueError):
            found.append(address_of(text.lstrip("*.")))
    return tuple(found)


def _any_key(values: Iterable[str]) -> str:
    return f"keys IN [{', '.join(values)}]"


def _under(prefixes: Sequence[Address], generous: bool) -> str:
    """Pages under any prefix: with a few others if `generous`, else with a few missing."""
    clauses = [_any_key(keys.host_key(prefix.host) for prefix in prefixes if not prefix.path)]
    by_host: dict[str, list[str]] = {}
    for prefix in prefixes:
        folder = prefix.paths[: keys.FOLDER_LEVELS + 1][-1]
        if folder and (generous or folder == prefix.path):
            found = by_host.setdefault(prefix.host, [])
            found += [keys.folder_key(folder), *[keys.leaf_key(prefix.path)] * generous]
    clauses += [f"keys = {keys.host_key(h)} AND {_any_key(found)}" for h, found in by_host.items()]
    return f"({' OR '.join(clauses)})"
