"""The settings that a search runs under, kept in memory until the agency's revision changes."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import UUID

from cachetools import LRUCache, cached

from ranking.prepared import select
from tenants.addresses import Address
from tenants.models import Agency, SearchSite, Takedown
from tenants.takedowns import Takedowns

T = TypeVar("T")
CACHED_PROFILES = 500


@dataclass(frozen=True, eq=False)
class Profile:
    """A site's settings or, with no site, a view of all that an agency owns (previews aside)."""

    agency: Agency
    site: SearchSite | None
    revision: UUID
    takedowns: Takedowns
    weights: tuple[float, float, float, float]  # title, keywords, description, body
    domains: tuple[Address, ...] = ()  # a site with none finds no crawled page
    excluded: tuple[Address, ...] = ()
    pushed_sources: frozenset[int] = frozenset()
    hidden_sources: frozenset[int] = frozenset()
    preview_crawlers: frozenset[int] = frozenset()
    synonyms: tuple[tuple[str, ...], ...] = ()
    _derived: dict[Hashable, Any] = field(default_factory=dict)

    def derived(self, build: Callable[["Profile"], T]) -> T:
        """`build(self)`, worked out once per revision: for best bets, branding and the like."""
        if build not in self._derived:
            self._derived[build] = build(self)
        return self._derived[build]


def site_profile(handle: str) -> Profile | None:
    """Costs one indexed read when nothing has changed. The site may be inactive."""
    if "\0" in handle:
        return None
    rows = select(
        "SELECT site.id, revision FROM tenants_searchsite site"
        " JOIN tenants_agency agency ON agency.id = agency_id WHERE handle = %(handle)s",
        handle=handle.lower(),
    )
    return _site_profile(*rows[0]) if rows else None


def profile_of(site: SearchSite) -> Profile:
    profile = site_profile(site.handle)
    if profile is None:
        raise SearchSite.DoesNotExist
    return profile


def agency_profile(agency_id: int) -> Profile:
    revision = Agency.objects.values_list("revision", flat=True).get(pk=agency_id)
    return _agency_profile(agency_id, revision)


@cached(LRUCache(CACHED_PROFILES), lock=threading.Lock())
def _site_profile(site_id: int, revision: UUID) -> Profile:
    site = SearchSite.objects.select_related("agency").get(pk=site_id)
    domains = list(site.domains.all())
    return Profile(
        agency=site.agency,
        site=site,
        revision=revision,
        takedowns=Takedowns(Takedown.objects.all()),
        weights=_weights(site),
        domains=tuple(domain.address for domain in domains if not domain.is_excluded),
        excluded=tuple(domain.address for domain in domains if domain.is_excluded),
        pushed_sources=frozenset(site.pushed_sources.values_list("pk", flat=True)),
        hidden_sources=frozenset(site.hidden_sources.values_list("pk", flat=True)),
        preview_crawlers=frozenset(site.preview_crawlers.values_list("pk", flat=True)),
        synonyms=tuple(synonym.phrases for synonym in site.synonyms.all()),
    )


@cached(LRUCache(CACHED_PROFILES), lock=threading.Lock())
def _agency_profile(agency_id: int, revision: UUID) -> Profile:
    agency = Agency.objects.get(pk=agency_id)
    return Profile(
        agency=agency,
        site=None,
        revision=revision,
        takedowns=Takedowns(Takedown.objects.all()),
        weights=_weights(SearchSite()),
        pushed_sources=frozenset(agency.source_set.values_list("pk", flat=True)),
    )


def _weights(site: SearchSite) -> tuple[float, float, float, float]:
    return site.title_weight, site.keywords_weight, site.description_weight, site.body_weight
