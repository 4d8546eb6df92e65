"""Choosing the pages that a run will fetch."""

from django.db.models import Q, QuerySet

from indexing import reasons
from indexing.crawl import frontier
from indexing.crawl.run import Run
from indexing.models import Crawl, Page

FoundBy = Page.FoundBy
FORGET_AFTER_FAILURES = 12  # about three months of a dead link
SERVED = Q(status=Page.Status.INDEXED)


def plan_pages(run: Run) -> None:
    crawl, pages = run.crawl, run.crawler.pages.all()
    pages.filter(~SERVED, listed_in=None, failures__gte=FORGET_AFTER_FAILURES).delete()
    frontier.add_pages(run.crawler, {url: {"found_by": FoundBy.START} for url in run.start_urls})
    pages.filter(url__in=run.start_urls).update(depth=0)
    if len(run.verified) < len(run.websites):
        # The pages of a website that failed verification are left as they are.
        urls = pages.values_list("pk", "url").iterator()
        waiting = [pk for pk, url in urls if run.rules.covers(url) and not run.is_verified(url)]
        pages = pages.exclude(pk__in=waiting)

    # Only a full list that was read whole shows that a page has left it.
    if crawl.sitemaps_complete and crawl.tallies.get("full_lists"):
        if not run.crawler.follow_links:
            _plan_departures(run, pages)
        else:
            dropped = pages.filter(listed_in__lt=crawl.pk)
            frontier.add_visits(crawl, dropped)
            dropped.update(listed_in=None)

    if not run.crawler.follow_links:
        has_left = Q(reason="left_sitemap", next_visit_at__isnull=False)
        pages = pages.exclude(has_left & ~Q(url__in=run.start_urls))
    if crawl.extent != Crawl.Extent.ALL:
        due = Q(next_visit_at=None) | Q(next_visit_at__lte=crawl.started_at)
        hubs = Q(url__in=run.start_urls) | Q(hub_runs__gt=0)
        pages = pages.filter(due | hubs | ~Q(rules_hash=run.rules_hash))
    frontier.add_visits(crawl, pages)


def plan_shortcuts(crawl: Crawl) -> bool:
    """Go back for pages that were too deep until a shorter way to them was found."""
    limit = crawl.crawler.max_depth
    if limit is None or crawl.extent == Crawl.Extent.LISTED:
        return False
    within = crawl.crawler.pages.filter(reason="too_deep", depth__lte=limit)
    frontier.add_visits(crawl, within)
    return bool(crawl.visits.filter(page__in=within).update(outcome="", attempts=0))


def redirect_targets(crawl: Crawl) -> Q:
    """Matches the addresses to which this run's sitemaps lead by a redirect."""
    listed = crawl.crawler.pages.filter(listed_in=crawl.pk)
    return Q(url__in=listed.exclude(moved_to="").values("moved_to"))


def _plan_departures(run: Run, pages: QuerySet[Page]) -> None:
    """Without links, the sitemaps say which pages a crawler has."""
    crawl = run.crawl
    if len(run.verified) > 1:  # one website's sitemap does not speak for another that has none
        listed = pages.filter(listed_in=crawl.pk)
        hosts = [website.address.host for website in run.verified]
        pages = pages.exclude(host__in=[one for one in hosts if not listed.filter(host=one)[:1]])
    dropped = pages.filter(Q(listed_in__lt=crawl.pk) | Q(listed_in=None, found_by=FoundBy.LINK))
    wanted = redirect_targets(crawl) | Q(url__in=run.start_urls) | Q(found_by=FoundBy.LIST)
    dropped.filter(wanted).update(listed_in=None, next_visit_at=None)
    leaving = dropped.exclude(wanted)
    # Fetched once more, since a page that has moved tells us where to.
    frontier.add_visits(crawl, leaving.filter(SERVED), left_sitemap=True)
    why = {"reason": "left_sitemap", "detail": reasons.detail("left_sitemap")}
    leaving.exclude(SERVED).update(listed_in=None, next_visit_at=crawl.started_at, **why)
