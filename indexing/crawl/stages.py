"""A run's stages: verify → read sitemaps → fetch pages → settle. Each is a set of visits."""

import logging

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet

from indexing.crawl import frontier, holds
from indexing.crawl.ending import end, settle
from indexing.crawl.plan import plan_pages, plan_shortcuts
from indexing.crawl.run import Run
from indexing.models import Crawl, Visit
from indexing.verify.check import note_result
from tenants.lists import lines

log = logging.getLogger(__name__)

State, Kind = Crawl.State, Visit.Kind

KINDS: dict[str, list[str]] = {
    State.VERIFYING: [Kind.HOME],
    State.SITEMAPS: [Kind.SURVEY, Kind.SITEMAP],
    State.FETCHING: [Kind.PAGE],
}
MAX_NOTED_SITEMAPS = 10
OUR_FAULT = "The run failed on our side. Your results stay, and the next run will try again."
TAG_TIP = (
    "Put this tag in the <head> of the public home page, where it must stay, and clear any "
    "cache in front of the site: {}"
)
SITEMAP_TIP = (
    "Publish a sitemap and name it in robots.txt (Sitemap: https://…/sitemap.xml), enter its "
    "address in the crawler's settings, or turn on “follow links” there."
)


def pending(crawl: Crawl) -> QuerySet[Visit]:
    return Visit.objects.filter(crawl=crawl, outcome="", kind__in=KINDS.get(crawl.state, []))


def advance(crawl: Crawl) -> Crawl:
    """Move past each stage that has no visit left. Returns the run as it now stands."""
    if pending(crawl).exists():
        return crawl
    with transaction.atomic():
        locked = Crawl.objects.select_for_update(no_key=True).filter(pk=crawl.pk).first()
        while locked and locked.is_running and not pending(locked).exists():
            _step(locked)
    return locked or crawl


def _step(crawl: Crawl) -> None:
    try:
        with transaction.atomic():
            NEXT[crawl.state](crawl)
            crawl.save()
    except (InterfaceError, OperationalError):
        raise  # the database will be back
    except Exception:
        # Left running, it would break every slice, and so every other agency's crawl.
        log.exception("Could not go on with run %s", crawl.pk)
        crawl.refresh_from_db()
        holds.discard(crawl)
        end(crawl, State.FAILED, OUR_FAULT)


def _begin(crawl: Crawl) -> None:
    if crawl.extent != Crawl.Extent.LISTED:
        holds.supersede(crawl.crawler)
    unproved = [one.url for one in crawl.crawler.websites.all() if not one.is_vouched]
    frontier.add_errands(crawl, Kind.HOME, unproved)
    crawl.state = State.VERIFYING


def _after_verifying(crawl: Crawl) -> None:
    crawler = crawl.crawler
    problems: list[str] = []
    checked = {visit.url: visit for visit in crawl.visits.filter(kind=Kind.HOME)}
    for website in crawler.websites.all():
        if website.is_vouched or website.url in checked:
            note_result(website, "" if website.is_vouched else checked[website.url].detail)
            if website.problem:
                problems.append(website.problem)
            else:
                crawl.verified_urls.append(website.url)
    crawl.is_blocked = _turned_away(crawl.visits.filter(kind=Kind.HOME))
    if problems:
        crawl.problem = "\n".join([*problems, TAG_TIP.format(crawler.verification_tag)])
        crawl.sitemaps_complete = False
    if not crawl.verified_urls:
        end(crawl, State.FAILED, crawl.problem or "This crawler has no website. Add one.")
    elif crawl.extent == Crawl.Extent.LISTED:
        full_runs = crawler.crawls.exclude(not_found_pages=[])
        crawl.not_found_pages = full_runs.values_list("not_found_pages", flat=True).first() or []
        crawl.state = State.FETCHING
    else:
        frontier.add_errands(crawl, Kind.SURVEY, crawl.verified_urls)
        if crawler.use_sitemaps:
            frontier.add_errands(crawl, Kind.SITEMAP, lines(crawler.sitemap_urls))
        crawl.state = State.SITEMAPS


def _after_sitemaps(crawl: Crawl) -> None:
    crawler = crawl.crawler
    errands = crawl.visits.filter(kind__in=KINDS[State.SITEMAPS])
    troubled = errands.exclude(detail="").order_by("url")[:MAX_NOTED_SITEMAPS]
    problems = [*crawl.notes, *(f"{visit.url}: {visit.detail}" for visit in troubled)]
    crawl.sitemaps_complete &= not troubled
    is_down = not errands.filter(kind=Kind.SURVEY).exclude(outcome=Visit.Outcome.FAILED).exists()
    has_other_ways = crawler.follow_links or crawler.start_urls or not crawler.use_sitemaps
    crawl.notes = []
    if is_down or not (has_other_ways or crawl.tallies.get("listed")):
        crawl.is_blocked |= _turned_away(errands)
        tip = [] if is_down else ["We found no sitemap that lists a page.", SITEMAP_TIP]
        end(crawl, State.FAILED, "\n".join(filter(None, [crawl.problem, *problems, *tip])))
        return
    if problems and crawler.follow_links:
        crawl.notes = problems
    elif problems:
        kept = "No page was removed for missing from a sitemap."
        crawl.problem = "\n".join(filter(None, [crawl.problem, *problems, kept]))
    plan_pages(Run(crawl))
    crawl.state = State.FETCHING


def _after_fetching(crawl: Crawl) -> None:
    if not plan_shortcuts(crawl):
        settle(crawl)


def _turned_away(visits: QuerySet[Visit]) -> bool:
    return visits.filter(reason__in=["forbidden", "robots"]).exists()


NEXT = {
    State.QUEUED.value: _begin,
    State.VERIFYING.value: _after_verifying,
    State.SITEMAPS.value: _after_sitemaps,
    State.FETCHING.value: _after_fetching,
}
