"""Choosing the pages that a run will fetch."""

from django.db.models import Q

from indexing import reasons
from indexing.crawl import frontier
from indexing.crawl.run import Run
from indexing.models import Crawl, Page

FoundBy = Page.FoundBy
FORGET_AFTER_FAILURES = 12  # about three months of a dead link
LEFT = reasons.detail("left_sitemap")


def plan_pages(run: Run) -> None:
    crawl, pages = run.crawl, run.crawler.pages.all()
    served = Q(status=Page.Status.INDEXED)
    pages.filter(~served, listed_in=None, failures__gte=FORGET_AFTER_FAILURES).delete()
    frontier.add_pages(run.crawler, {url: {"found_by": FoundBy.START} for url in run.start_urls})
    pages.filter(url__in=run.start_urls).update(depth=0)
    if len(run.verified) < len(run.websites):
        # The pages of a website that failed verification are left as they are.
        urls = pages.values_list("pk", "url").iterator()
        waiting = [pk for pk, url in urls if run.rules.covers(url) and not run.is_verified(url)]
        pages = pages.exclude(pk__in=waiting)

    # Only a full list that was read whole shows that a page has left it.
    if crawl.sitemaps_complete and crawl.tallies.get("full_lists"):
        dropped = pages.filter(listed_in__lt=crawl.pk)
        if not run.crawler.follow_links:
            still_wanted = Q(url__in=pages.filter(listed_in=crawl.pk).values("moved_to"))
            still_wanted |= Q(url__in=run.start_urls) | Q(found_by=FoundBy.LIST)
            leaving = dropped.exclude(still_wanted)
            # Fetched once more, since a page that has moved tells us where to.
            frontier.add_visits(crawl, leaving.filter(served), left_sitemap=True)
            leaving.filter(~served).update(listed_in=None, reason="left_sitemap", detail=LEFT)
            dropped = dropped.filter(still_wanted)
        frontier.add_visits(crawl, dropped)
        dropped.update(listed_in=None)

    if not run.crawler.follow_links:
        pages = pages.exclude(reason="left_sitemap", next_visit_at__isnull=False)
    if crawl.extent != Crawl.Extent.ALL:
        due = Q(next_visit_at=None) | Q(next_visit_at__lte=crawl.started_at)
        hubs = Q(url__in=run.start_urls) | Q(hub_runs__gt=0)
        pages = pages.filter(due | hubs | ~Q(rules_hash=run.rules_hash))
    frontier.add_visits(crawl, pages)
