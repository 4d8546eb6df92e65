"""Rows by the names that people type."""

from contextlib import suppress

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from indexing.models import Crawler, Website
from searchgov.workflows.attention import feeds
from tenants.addresses import address_of, clean_url
from tenants.models import SearchSite

CRAWLER_HELP = "a crawler's name or #number, the handle of a site that it fills, or its home page"


def find_site(handle: str) -> SearchSite:
    if site := _site(handle):
        return site
    raise CommandError(f"There is no site with the handle “{handle}”. See `searchgov list sites`.")


def find_crawler(name: str) -> Crawler:
    found = _crawlers(name)
    if not found:
        raise CommandError(f"There is no crawler for “{name}”. See `searchgov list crawlers`.")
    if len(found) > 1:
        choices = "".join(f"\n  '#{one.pk}'  {one} of {one.agency}" for one in found)
        raise CommandError(f"“{name}” could mean several crawlers. Name one by number:{choices}")
    return found[0]


def _site(handle: str) -> SearchSite | None:
    return SearchSite.objects.filter(handle__iexact=handle.strip()).first()


def _crawlers(name: str) -> list[Crawler]:
    """Names are unique only in an agency but handles everywhere, so a site's crawlers win."""
    if name.startswith("#") and name[1:].isdecimal():
        return list(Crawler.objects.filter(pk=name[1:]))
    if site := _site(name):
        own = site.agency.crawlers.all()
        return list(own.filter(name__iexact=name)) or [one for one in own if feeds(one, site)]
    return list(Crawler.objects.filter(name__iexact=name)) or _crawlers_of_website(name)


def _crawlers_of_website(url: str) -> list[Crawler]:
    with suppress(ValidationError):
        wanted = address_of(clean_url(url))
        websites = Website.objects.select_related("crawler")
        return list({one.crawler: None for one in websites if one.address == wanted})
    return []
