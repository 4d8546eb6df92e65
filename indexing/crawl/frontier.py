"""Making addresses known to a crawler, and giving them a visit in a run."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from indexing.models import Crawl, Crawler, Page, Visit
from indexing.store import address_fields
from tenants.addresses import address_of

BATCH = 2000
DOCUMENT = re.compile(r"\.(pdf|do[ct]x?|xlsx?|pptx?|od[tsp]|rtf)(\?|$)", re.IGNORECASE)
# Documents wait for the pages, whose links may give them a title; second tries wait for all.
DOCUMENTS_LAST, RETRIES_LAST = 1000, 2000


def known_pages(crawler: Crawler, urls: Collection[str]) -> dict[str, Page]:
    return {page.url: page for page in crawler.pages.filter(url__in=urls)} if urls else {}


def add_pages(crawler: Crawler, found: Mapping[str, dict[str, Any]]) -> list[Page]:
    """A page for each address, with the given fields if it is new."""
    labels = {"source_id": crawler.source_id, "type_id": crawler.type_id}
    labels |= {"agency_id": crawler.agency_id, "is_preview": crawler.is_preview}
    pages = [
        Page(crawler=crawler, **labels, **address_fields(url), **fields)
        for url, fields in sorted(found.items())  # one order, so two workers cannot deadlock
    ]
    # The update changes nothing: it makes PostgreSQL return the id of a row that was there.
    return Page.objects.bulk_create(
        pages,
        BATCH,
        update_conflicts=True,
        unique_fields=["crawler", "url"],
        update_fields=["host"],
    )


def add_visits(crawl: Crawl, pages: Iterable[Page], **fields: Any) -> None:
    """An address gets one visit in a run, however often it is added."""
    visits = [
        Visit(crawl=crawl, page=page, url=page.url, host=page.host, priority=_rank(page), **fields)
        for page in pages
    ]
    Visit.objects.bulk_create(visits, BATCH, ignore_conflicts=True)


def add_errands(crawl: Crawl, kind: Visit.Kind, urls: Iterable[str], hops: int = 0) -> None:
    """Visits that are not to pages: home pages to verify or survey, and sitemaps."""
    visits = [
        Visit(crawl=crawl, kind=kind, url=url, host=address_of(url).host, hops=hops) for url in urls
    ]
    Visit.objects.bulk_create(visits, BATCH, ignore_conflicts=True)


def _rank(page: Page) -> int:
    if page.found_by == Page.FoundBy.START:
        return 0
    # New pages first, then outward from the sitemaps and start pages; known failures last.
    rank = 1 + bool(page.fetched_at) + 2 * min(page.depth, 200) + 500 * bool(page.failures)
    return rank + DOCUMENTS_LAST * bool(DOCUMENT.search(page.url))


def save_rows(rows: Collection[Any], fields: Iterable[str]) -> None:
    """Like bulk_update, whose SQL grows with rows × fields and is several times slower."""
    if rows:
        ordered = sorted(rows, key=lambda row: row.pk)
        type(ordered[0]).objects.bulk_create(
            ordered, BATCH, update_conflicts=True, unique_fields=["id"], update_fields=fields
        )
