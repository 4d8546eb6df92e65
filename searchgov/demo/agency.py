"""The demo: a fictional agency whose website is served on loopback and really crawled."""

import os
from urllib.parse import urlsplit

from django.core.management import CommandError
from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Replace

from indexing.crawl import control
from indexing.models import Crawl, Website
from searchgov.demo.server import serve
from searchgov.embedded.supervisor import free_port
from searchgov.workflows.set_up import add_site, agency_with_admin
from tenants.addresses import address_of
from tenants.models import SearchSite

HANDLE = "demo"
AGENCY = "Department of Lakes and Trails"
ADMIN = "admin@lakes.example.gov"
ACTOR = "the demo"
LOOPBACK = "http://127.0.0.1:"


def start_demo() -> tuple[SearchSite, Crawl]:
    """Call before the workers start, so that they inherit the one address opened to them."""
    website = Website.objects.filter(
        crawler__agency__name=AGENCY, crawler__name=HANDLE, url__startswith=LOOPBACK
    ).first()
    site = SearchSite.objects.filter(agency__name=AGENCY, handle=HANDLE).first()
    port = free_port(urlsplit(website.url).port or 0) if website else free_port()
    home = f"{LOOPBACK}{port}/"
    if not website and not site:
        site, website = _set_up(home)
    elif not website or not site:
        raise CommandError("Part of the demo was renamed or deleted. Start without --demo.")
    elif website.url != home:
        _move(site, website, home)
    os.environ["SEARCHGOV_DEMO_ENDPOINT"] = f"127.0.0.1:{port}"
    serve(port, website.crawler.verification_tag)
    if website.crawler.is_paused:
        control.resume(website.crawler, ACTOR)
    return site, control.start(website.crawler, ACTOR)


@transaction.atomic
def _set_up(home: str) -> tuple[SearchSite, Website]:
    agency, admin = agency_with_admin(AGENCY, ADMIN)
    site, crawler = add_site(
        agency, HANDLE, home, owner=admin, actor=ACTOR, source="Main website", delay=0.05
    )
    site.best_bets.create(
        title="Buy a fishing permit",
        url=f"{home}permits/fishing",
        description="Who needs a permit, what it costs and how to buy one.",
        keywords="fishing, fishing license",
    )
    return site, crawler.websites.get()


@transaction.atomic
def _move(site: SearchSite, website: Website, home: str) -> None:
    """Another program has its port. What was set up on the site stays; the pages are refetched."""
    old, new = website.address.host, address_of(home).host
    website.crawler.pages.filter(host=old).delete()
    site.domains.update(prefix=Replace("prefix", Value(old), Value(new)))
    site.best_bets.update(url=Replace("url", Value(old), Value(new)))
    site.home_url = website.url = home
    website.save()
    site.save()
