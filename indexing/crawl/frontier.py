"""Making addresses known to a crawler, and giving them a visit in a run."""

from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from typing import Any

from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.functions import Least

from indexing import bulk
from indexing.models import Crawl, Crawler, Page, Visit
from indexing.store import address_fields
from tenants.addresses import address_of

BATCH = 2000
RETRIES_LAST = 2000
DOCUMENT = r"\.(pdf|do[ct]x?|xlsx?|pptx?|od[tsp]|rtf)(\?|$)"
# Start pages, then outward by depth with new pages first. Known failures wait for those, and
# documents wait for all pages, whose links may give them a title.
PRIORITY = (
    Case(When(found_by=Page.FoundBy.START, then=0), When(fetched_at=None, then=1), default=2)
    + 2 * Least("depth", 200)
    + Case(When(~Q(failures=0), then=500), default=0)
    + Case(When(url__iregex=DOCUMENT, then=1000), default=0)
)


def known_pages(crawler: Crawler, urls: Collection[str]) -> dict[str, Page]:
    return {page.url: page for page in crawler.pages.filter(url__in=urls)} if urls else {}


def add_pages(crawler: Crawler, found: Mapping[str, dict[str, Any]]) -> QuerySet[Page]:
    """The page of each address, made with the given fields if it is new."""
    labels = {"crawler_id": crawler.pk, "agency_id": crawler.agency_id}
    labels |= {"source_id": crawler.source_id, "type_id": crawler.type_id}
    rows = [
        {**labels, "is_preview": crawler.is_preview, **address_fields(url), **found[url]}
        for url in sorted(found)  # one order, so that two workers cannot deadlock
    ]
    bulk.insert(Page, rows, "ON CONFLICT DO NOTHING")
    return crawler.pages.filter(url__in=list(found))


def add_visits(crawl: Crawl, pages: QuerySet[Page], **fields: Any) -> None:
    """An address gets one visit in a run, however often it is added."""
    rows = pages.order_by("pk").values("url", "host", page_id=F("pk"), priority=PRIORITY)
    remaining = rows.iterator(BATCH)
    while batch := [{"crawl_id": crawl.pk, **row, **fields} for row in islice(remaining, BATCH)]:
        bulk.insert(Visit, batch, "ON CONFLICT DO NOTHING")


def add_errands(crawl: Crawl, kind: Visit.Kind, urls: Iterable[str], **fields: Any) -> None:
    """Visits that are not to pages, such as home pages to verify and sitemaps to read."""
    rows = [{"url": url, "host": address_of(url).host} for url in urls]
    shared = {"crawl_id": crawl.pk, "kind": kind, **fields}
    bulk.insert(Visit, [row | shared for row in rows], "ON CONFLICT DO NOTHING")
