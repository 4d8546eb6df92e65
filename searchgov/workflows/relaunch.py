"""Trying changes in a sandbox, making them live, and going back."""

from collections.abc import Iterable
from itertools import count

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from indexing.models import Crawler, Page
from searchgov.models import EarlierSettings, Sandbox
from searchgov.workflows.site_settings import Settings, put_settings, settings_of
from tenants.addresses import Address, address_of
from tenants.lists import lines
from tenants.models import AuditEntry, SearchSite
from tenants.models.audit import kind_and_name


@transaction.atomic
def clone(
    site: SearchSite, handle: str, actor: object, preview_crawlers: Iterable[Crawler] = ()
) -> SearchSite:
    """A sandbox with all of the site's settings, which also searches these staging hosts."""
    copy = SearchSite(agency=site.agency, handle=handle, name=site.name)
    copy.full_clean()
    put_settings(copy, settings_of(site))
    Sandbox.objects.create(site=copy, live=site)
    for crawler in preview_crawlers:
        if crawler.agency_id != site.agency_id or not crawler.is_preview:
            raise ValidationError(f"“{crawler}” is not a preview crawler of {site.agency}.")
        crawler.preview_sites.add(copy)
        for website in crawler.websites.all():
            copy.domains.get_or_create(prefix=str(website.address))
    AuditEntry.record(actor, copy, f"Cloned from “{site}”.")
    return copy


@transaction.atomic
def go_live(sandbox: Sandbox, actor: object) -> None:
    """Give the live site the sandbox's settings. Its handle, key and analytics stay."""
    if refusal := refusal_to_go_live(sandbox):
        raise ValidationError(refusal)
    settings = settings_to_go_live(sandbox)
    _replace(sandbox.live, settings, actor, f"Went live with the sandbox “{sandbox.site.handle}”.")


@transaction.atomic
def go_back(site: SearchSite, actor: object) -> None:
    """Undo the last replacement of the site's settings. Going back again undoes this."""
    earlier = site.earlier_settings.first()
    if earlier is None:
        raise ValidationError(f"“{site}” has no earlier settings to go back to.")
    _replace(site, earlier.settings, actor, "Went back to its earlier settings.")


def _replace(site: SearchSite, settings: Settings, actor: object, change: str) -> None:
    site = SearchSite.objects.select_for_update(no_key=True).get(pk=site.pk)
    present = settings_of(site)
    if present == settings:  # a second click must not bury the settings to go back to
        return
    EarlierSettings.objects.create(site=site, settings=present, change=change, actor=str(actor))
    put_settings(site, settings)
    AuditEntry.record(actor, site, change)


def settings_to_go_live(sandbox: Sandbox) -> Settings:
    """The sandbox's, except that a collection keeps the number that live links use for it."""
    settings = settings_of(SearchSite.objects.get(pk=sandbox.site_id))
    live = list(sandbox.live.collections.values_list("name", "number"))
    numbers = {name.casefold(): str(number) for name, number in live}
    unmatched, taken = [], set()
    # By number first, so that two collections of one name each keep their own.
    for one in sorted(settings["collection"], key=lambda c: _identity(c) not in live):
        own = one["number"] if _identity(one) in live else numbers.get(one["name"].casefold())
        if own and own not in taken:
            one["number"] = own
            taken.add(own)
        else:
            unmatched.append(one)
    used = [number for _, number in live] + [int(one["number"]) for one in unmatched]
    fresh = count(max(used, default=0) + 1)
    for one in unmatched:
        if one["number"] in taken:
            one["number"] = str(next(fresh))
    return settings


def _identity(collection: Settings) -> tuple[str, int]:
    return collection["name"], int(collection["number"])


def refusal_to_go_live(sandbox: Sandbox) -> str:
    site = sandbox.site
    domains = site.domains.filter(is_excluded=False)
    if site.pushed_sources.exists() or any(_has_pages(site, one.address) for one in domains):
        return ""
    return (
        "The live site would find nothing: the sandbox's Domains hold no pages that a live site "
        "may show. Add your public host to its Domains, and crawl it with an ordinary crawler."
    )


def staging_leftovers(site: SearchSite) -> list[str]:
    """The sandbox's settings that point at a staging host, which the live site cannot search."""
    staging = [
        website.address
        for crawler in site.preview_crawlers.prefetch_related("websites")
        for website in crawler.websites.all()
        if not _has_pages(site, website.address)
    ]
    pointers = [
        *((row, row.prefix) for row in site.domains.filter(is_excluded=False)),
        *((row, line) for row in site.collections.all() for line in lines(row.prefixes)),
        *((row, row.url) for row in site.best_bets.all()),
        *((row, row.url) for row in site.routed_queries.all()),
        *((row, row.url) for row in site.links.all()),
    ]
    return [
        kind_and_name(row)
        for row, url in pointers
        if any(host.covers(address_of(url)) for host in staging)
    ]


def _has_pages(site: SearchSite, prefix: Address) -> bool:
    pages = Page.objects.filter(
        Q(is_public=True) | Q(agency=site.agency_id),
        Q(host=prefix.host) | Q(host__endswith=f".{prefix.host}"),
        url_key__icontains=prefix.path,
        is_preview=False,
        crawler__isnull=False,
        content__isnull=False,
    )
    keys = pages.values_list("url_key", flat=True).iterator()
    return any(prefix.covers(Address.of_key(key)) for key in keys)
