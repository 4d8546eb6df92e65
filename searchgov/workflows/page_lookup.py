"""The page, crawler and site that someone who types an address most likely means."""

import re
from typing import Any

from django.db.models.functions import Lower

from indexing.crawl.rules import Rules
from indexing.models import Crawler, Page
from tenants.addresses import Address, url_key
from tenants.models import Agency, SearchSite

FOLDER_INDEX = re.compile(r"/(index|default)\.(html?|php|aspx?|cfm|jsp)$")


def find_page(url: str, agency: Agency | None, site: SearchSite | None = None) -> Page | None:
    """The page as it was spelt or, failing that, under a spelling that people take for it."""
    key = url_key(url)
    address, mark, query = key.lower().removeprefix("www.").partition("?")
    folder = FOLDER_INDEX.sub("", address)
    paths = {address, folder, *(f"{folder}/index.{end}" for end in ("html", "htm", "php"))}
    spellings = [f"{www}{path}{mark}{query}" for www in ("", "www.") for path in paths]
    pages = Page.objects.alias(spelling=Lower("url_key")).filter(spelling__in=[key, *spellings])
    previews = set(site.preview_crawlers.values_list("pk", flat=True)) if site else set()
    return min(
        pages.filter(agency=agency) if agency else pages,
        default=None,
        key=lambda page: (
            page.url_key != key,
            page.status != Page.Status.INDEXED,
            page.is_preview and page.crawler_id not in previews,
            page.url != url,
            page.url != url.partition("#")[0],
            page.pk,
        ),
    )


def covering_crawler(url: str, agency: Agency | None) -> Crawler | None:
    """Of the crawlers whose websites cover the address, one whose rules admit it if any do."""
    crawlers = (agency.crawlers if agency else Crawler.objects).prefetch_related("websites")
    covering = [rules for rules in map(Rules, crawlers) if rules.covers(url)]
    covering.sort(key=lambda rules: (bool(rules.refusal(url)), rules.crawler.is_preview))
    return covering[0].crawler if covering else None


def likeliest_site(agency: Agency, url: str, page: Page | None) -> SearchSite | None:
    address, content = Address.of_key(url_key(url)), getattr(page, "content", None)

    def fit(site: SearchSite) -> tuple[Any, ...]:
        covering = [one for one in site.domains.all() if one.address.covers(address)]
        takes_it = bool(covering) and not any(one.is_excluded for one in covering)
        if page and not page.crawler_id:
            takes_it = page.source in site.pushed_sources.all()
        if page and page.is_preview:
            takes_it &= page.crawler in site.preview_crawlers.all()
        speaks_it = not content or content.language == site.language
        is_for_it = not hasattr(site, "sandbox") or bool(page and page.is_preview)
        return is_for_it, takes_it, bool(covering), site.is_active, speaks_it, -site.pk

    sites = agency.sites.defer("logo").prefetch_related("domains", "pushed_sources", "sandbox")
    return max(sites, key=fit, default=None)
