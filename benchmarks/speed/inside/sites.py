"""Many sites at once, and emptying their caches."""

from django.db import transaction

from indexing.crawl import control
from indexing.models import Crawler
from searchgov.workflows import set_up
from tenants import revisions
from tenants.models import SearchSite

ACTOR = "the benchmark"


def add_site(handle: str, url: str) -> tuple[SearchSite, Crawler]:
    agency, owner = set_up.agency_with_admin(handle, f"{handle}@example.gov")
    return set_up.add_site(agency, handle, url, owner=owner, actor=ACTOR)


def crawl_all(urls: list[str]) -> None:
    """Each under an agency of its own, at the default pace."""
    crawlers = [add_site(f"host{number}", url)[1] for number, url in enumerate(urls)]
    with transaction.atomic():  # so that they start together
        for crawler in crawlers:
            control.vouch(crawler.websites.get(), ACTOR)
            control.start(crawler, ACTOR)


def empty_caches() -> None:
    revisions.renew_all()
