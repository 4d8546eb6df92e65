"""What staff, commands and the clock can tell a crawler to do."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from indexing.background import wake
from indexing.crawl import frontier, holds, timetable
from indexing.crawl.ending import end
from indexing.crawl.plan import plan_pages
from indexing.crawl.rules import url_to_fetch
from indexing.crawl.run import Run
from indexing.crawl.worker import crawl_slice
from indexing.models import Crawl, Crawler, Page, Website
from tenants.models import AuditEntry

SCHEDULE = "the schedule"
MAX_LISTED_URLS = 100_000


@transaction.atomic
def start(crawler: Crawler, actor: object, everything: bool = False) -> Crawl:
    """Queue a run now, or return the one that is under way."""
    _lock(crawler)
    if crawler.is_paused:
        raise ValidationError(f"The crawler “{crawler}” is paused. Resume it first.")
    extent = Crawl.Extent.ALL if everything else Crawl.Extent.DUE
    crawl = _running(crawler).exclude(extent=Crawl.Extent.LISTED).first()
    if crawl is None:
        crawl = crawler.crawls.create(extent=extent, requested_by=str(actor))
    elif everything and crawl.extent != extent:
        _running(crawler).filter(pk=crawl.pk).update(extent=extent)
        crawl.refresh_from_db()
        if crawl.state == Crawl.State.FETCHING:
            plan_pages(Run(crawl))
    if actor != SCHEDULE:
        AuditEntry.record(actor, crawler, f"Started a crawl of {extent.label.lower()}.")
    wake(crawl_slice)
    return crawl


@transaction.atomic
def index_urls(crawler: Crawler, urls: Iterable[str], actor: object) -> Crawl:
    """Fetch these now, beside any other run, and keep revisiting them."""
    wanted = {url_to_fetch(url) for url in urls}
    if not 0 < len(wanted) <= MAX_LISTED_URLS:
        raise ValidationError(f"Give between 1 and {MAX_LISTED_URLS:,} addresses at a time.")
    crawl = crawler.crawls.create(extent=Crawl.Extent.LISTED, requested_by=str(actor))
    pages = frontier.add_pages(crawler, {url: {"found_by": Page.FoundBy.LIST} for url in wanted})
    # Reindexing a listed page must not keep it once it leaves the sitemap.
    pages.filter(listed_in=None).update(found_by=Page.FoundBy.LIST, depth=0)
    pages.filter(reason="left_sitemap").update(found_by=Page.FoundBy.LIST)
    frontier.add_visits(crawl, pages)
    what = min(wanted) if len(wanted) == 1 else f"{len(wanted):,} addresses"
    AuditEntry.record(actor, crawler, f"Asked to index {what}.")
    wake(crawl_slice)
    return crawl


def pause(crawler: Crawler, actor: object) -> None:
    """A run under way keeps its place, and no new one starts."""
    _set_paused(crawler, True, actor)


def resume(crawler: Crawler, actor: object) -> None:
    _set_paused(crawler, False, actor)
    wake(crawl_slice)


@transaction.atomic
def cancel(crawler: Crawler, actor: object) -> int:
    """End the runs under way, keeping what they indexed. Returns how many there were."""
    crawls = list(_running(crawler).select_for_update(no_key=True))
    for crawl in crawls:
        holds.discard(crawl)
        end(crawl, Crawl.State.CANCELLED)
        AuditEntry.record(actor, crawl, "Cancelled.")
    return len(crawls)


def vouch(website: Website, actor: object) -> None:
    """An operator's word, in place of the tag."""
    website.vouched_url, website.verified_at, website.problem = website.url, timezone.now(), ""
    website.save()
    AuditEntry.record(actor, website, "Vouched for the agency's right to crawl it.")


def due_crawlers() -> QuerySet[Crawler]:
    return Crawler.objects.filter(next_run_at__lte=timezone.now(), is_paused=False)


def start_due() -> None:
    for pk in due_crawlers().values_list("pk", flat=True):
        with transaction.atomic():
            due = due_crawlers().filter(pk=pk)
            if crawler := due.select_for_update(skip_locked=True, no_key=True).first():
                start(crawler, SCHEDULE)
                due.update(next_run_at=timetable.next_run(crawler, timezone.now()))


def _running(crawler: Crawler) -> QuerySet[Crawl]:
    return crawler.crawls.filter(state__in=Crawl.RUNNING)


def _lock(crawler: Crawler) -> None:
    crawler.refresh_from_db(from_queryset=Crawler.objects.select_for_update(no_key=True))


def _set_paused(crawler: Crawler, is_paused: bool, actor: object) -> None:
    crawler.is_paused = is_paused
    Crawler.objects.filter(pk=crawler.pk).update(is_paused=is_paused)
    AuditEntry.record(actor, crawler, "Paused." if is_paused else "Resumed.")
