"""Each site's health and what needs attention, in a constant number of queries."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.db.models import Count, Exists, Model, OuterRef, Q

from indexing.models import Crawl, Crawler, OutgoingMail, Page, Visit, Website
from searchgov.models import SavedCheck
from tenants.access import is_operator, may, visible
from tenants.addresses import Address, url_key
from tenants.models import BestBet, BestBetLink, Role, SearchSite

DEAD = ["not_found", "soft_404"]


@dataclass(frozen=True)
class Concern:
    text: str
    about: Model | None = None  # the site or crawler
    row: Model | None = None  # where it is put right
    screen: str = "change"
    advice: str = ""  # the words of the link to that screen


@dataclass
class Health:
    site: SearchSite
    crawlers: list[Crawler] = field(default_factory=list)
    pages: int = 0  # that those crawlers have in the index
    last_crawl: Crawl | None = None
    concerns: int = 0


def survey(user: Any) -> tuple[list[Health], list[Concern]]:
    sites = visible(SearchSite.objects.defer("logo"), user)
    sites = sites.prefetch_related("domains", "pushed_sources", "preview_crawlers")
    crawlers = visible(Crawler.objects.prefetch_related("websites"), user)
    full_runs = visible(Crawl.objects.exclude(extent=Crawl.Extent.LISTED), user)
    last_runs = full_runs.order_by("crawler_id", "-id").distinct("crawler_id")
    latest = {crawl.crawler_id: crawl for crawl in last_runs}
    concerns = [
        *_of_crawlers(list(crawlers), latest),
        *_held(user),
        *_of_domains(list(sites)),
        *_dead_best_bets(user),
        *_failing_checks(user),
        *_of_mail(user),
    ]
    served = Page.objects.filter(status=Page.Status.INDEXED, crawler__in=list(crawlers))
    counts = dict(served.values_list("crawler").annotate(Count("crawler")))
    by_agency = defaultdict(list)
    for crawler in crawlers:
        by_agency[crawler.agency_id].append(crawler)
    healths = []
    for site in sites:
        feeding = [crawler for crawler in by_agency[site.agency_id] if feeds(crawler, site)]
        crawls = [latest[crawler.pk] for crawler in feeding if crawler.pk in latest]
        healths.append(
            Health(
                site,
                feeding,
                pages=sum(counts.get(crawler.pk, 0) for crawler in feeding),
                last_crawl=max(crawls, key=lambda crawl: crawl.pk, default=None),
                concerns=sum(concern.about in [site, *feeding] for concern in concerns),
            )
        )
    return healths, concerns


def _of_crawlers(crawlers: list[Crawler], latest: dict[int, Crawl]) -> Iterator[Concern]:
    broken = Visit.objects.filter(crawl__in=latest.values(), change=Visit.Change.BROKE)
    new_failures = dict(broken.values_list("crawl").annotate(Count("crawl")))
    for crawler in crawlers:
        crawl = latest.get(crawler.pk)
        unproved = [website for website in crawler.websites.all() if not website.is_verified]
        for website in unproved:
            text = f"{website} is not verified, so it is not being crawled. {website.problem}"
            yield Concern(text, crawler, crawler, "overview", "Verify it")
        if crawler.is_paused:
            text = f"The crawler “{crawler}” is paused, so its pages are going stale."
            yield Concern(text, crawler, crawler, "overview", "Open the crawler")
        if crawl is None:
            if not unproved:
                text = f"The crawler “{crawler}” has not run yet."
                yield Concern(text, crawler, crawler, "overview", "Start it")
        elif crawl.problem and crawl.state != Crawl.State.HELD and not unproved:
            ending = "failed" if crawl.state == Crawl.State.FAILED else "had a problem"
            text = f"The last crawl of “{crawler}” {ending}. {crawl.problem.splitlines()[0]}"
            yield Concern(text, crawler, crawl, advice="Read the report")
        elif count := new_failures.get(crawl.pk):
            text = f"The last crawl of “{crawler}” found newly failing addresses: {count:,}."
            yield Concern(text, crawler, crawl, advice="Read the report")


def _held(user: Any) -> Iterator[Concern]:
    held = Crawl.objects.filter(state=Crawl.State.HELD).select_related("crawler")
    for crawl in visible(held, user):
        text = f"A crawl of “{crawl.crawler}” would remove many pages, so its changes are held."
        yield Concern(text, crawl.crawler, crawl, advice="Approve or reject them")


def _of_domains(sites: list[SearchSite]) -> Iterator[Concern]:
    websites = Website.objects.select_related("crawler").annotate(is_public=_crawls_in_public())
    for site in sites:
        included = [domain for domain in site.domains.all() if not domain.is_excluded]
        if not included and not site.pushed_sources.all():
            yield Concern(
                f"{site} has no Domains, so it finds nothing.", site, site, advice="Add one"
            )
        shared = (
            one for one in websites if one.is_public or one.crawler.agency_id == site.agency_id
        )
        homes = [one.address for one in shared if _may_feed(one, site)]
        for domain in included:
            if not any(_overlap(domain.address, home) for home in homes):
                text = f"No crawler covers {domain}, a Domain of {site}, so it finds nothing there."
                yield Concern(text, site, site, advice="Check its Domains")


def _dead_best_bets(user: Any) -> Iterator[Concern]:
    bets = visible(BestBet.objects.filter(is_active=True), user).select_related("site")
    extra = visible(BestBetLink.objects.filter(best_bet__is_active=True), user)
    links = [(bet, bet.url) for bet in bets.defer("site__logo")]
    links += [(link.best_bet, link.url) for link in extra.select_related("best_bet__site")]
    pages = Page.objects.filter(url_key__in={url_key(url) for _, url in links})
    pages = pages.annotate(is_shared=_crawls_in_public(host=OuterRef("host")))
    copies = defaultdict(list)
    for page in pages.filter(Q(status=Page.Status.INDEXED) | Q(reason__in=[*DEAD, "redirected"])):
        copies[page.url_key].append(page)
    for bet, url in links:
        known = [
            p for p in copies[url_key(url)] if p.is_shared or p.agency_id == bet.site.agency_id
        ]
        if known and all(page.reason in DEAD for page in known):
            text = f"The best bet “{bet}” links to {url}, which no longer exists."
            yield Concern(text, bet.site, bet, advice="Change it")


def _crawls_in_public(**where: Any) -> Exists:
    """Whether the row's crawler has public pages. If not, it is its own agency's secret."""
    pages = Page.objects.filter(is_public=True, is_preview=False, **where)
    return Exists(pages.filter(crawler=OuterRef("crawler")))


def _failing_checks(user: Any) -> Iterator[Concern]:
    for check in visible(SavedCheck.objects.filter(is_passing=False), user).select_related("site"):
        text = f"A search for “{check}” does not find {check.url} in the top {check.top}."
        yield Concern(text, check.site, check, advice="Open the saved check")


def _of_mail(user: Any) -> Iterator[Concern]:
    if settings.EMAIL_BACKEND.endswith("filebased.EmailBackend") and may(user, Role.ADMIN):
        yield Concern(
            "Mail is not set up, so invitations and crawl reports are not delivered. "
            "Whoever runs this service can set EMAIL_URL."
        )
    elif is_operator(user) and (unsent := OutgoingMail.objects.exclude(error="").first()):
        yield Concern(f"The mail server is not taking mail: {unsent.error}")


def feeds(crawler: Crawler, site: SearchSite) -> bool:
    domains = [domain.address for domain in site.domains.all() if not domain.is_excluded]
    return any(
        _may_feed(website, site) and _overlap(domain, website.address)
        for website in crawler.websites.all()
        for domain in domains
    )


def _may_feed(website: Website, site: SearchSite) -> bool:
    if website.crawler.is_preview:
        return website.crawler in site.preview_crawlers.all()
    return website.crawler.agency_id == site.agency_id or website.is_verified


def _overlap(domain: Address, home: Address) -> bool:
    hosts_meet = domain.host in home.hosts or (not home.path and home.host in domain.hosts)
    return hosts_meet and (domain.covers_path(home) or home.covers_path(domain))
