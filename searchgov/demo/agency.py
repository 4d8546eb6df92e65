"""The demo: a fictional agency whose website is served on loopback and really crawled."""

import os

from django.db import transaction

from indexing.crawl import control
from indexing.models import Crawl, Crawler
from searchgov.demo.server import serve
from searchgov.embedded.data_folder import DataFolder
from searchgov.embedded.supervisor import free_port
from searchgov.workflows.set_up import add_site, agency_with_admin
from tenants.models import SearchSite

HANDLE = "demo"
AGENCY = "Department of Lakes and Trails"
ADMIN = "admin@lakes.example.gov"
ACTOR = "the demo"


def start_demo(folder: DataFolder) -> tuple[SearchSite, Crawl]:
    """Call before the workers start, so that they inherit the one address opened to them."""
    ports = folder.read("ports")
    port = free_port(ports.get("demo", 0))
    folder.write("ports", ports | {"demo": port})
    os.environ["SEARCHGOV_DEMO_ENDPOINT"] = f"127.0.0.1:{port}"
    site, crawler = _set_up(f"http://127.0.0.1:{port}/")
    serve(port, crawler.verification_tag)
    if crawler.is_paused:
        control.resume(crawler, ACTOR)
    return site, control.start(crawler, ACTOR)


@transaction.atomic
def _set_up(home: str) -> tuple[SearchSite, Crawler]:
    agency, admin = agency_with_admin(AGENCY, ADMIN)
    site, crawler = agency.sites.filter(handle=HANDLE).first(), agency.crawlers.filter(name=HANDLE)
    if site and crawler.filter(websites__url=home).exists():
        return site, crawler.get()
    # Its port was taken or part of it was deleted, so its stored addresses lead nowhere.
    agency.sites.filter(handle=HANDLE).delete()
    crawler.delete()
    site, made = add_site(
        agency, HANDLE, home, owner=admin, actor=ACTOR, source="Main website", delay=0.05
    )
    site.best_bets.create(
        title="Buy a fishing permit",
        url=f"{home}permits/fishing",
        description="Who needs a permit, what it costs and how to buy one.",
        keywords="fishing, fishing license",
    )
    return site, made
