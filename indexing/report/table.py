"""The report's CSV: a row for every address that a run attempted."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet
from django.utils.text import slugify

from indexing import reasons
from indexing.models import Crawl, Visit
from tenants.spreadsheets import csv_lines

COLUMNS = ("url", "outcome", "reason", "detail", "http_status", "linked_from", "change")
PLAIN_DETAILS = {
    Visit.Outcome.INDEXED.value: "It is in the index.",
    Visit.Outcome.UNCHANGED.value: "It has not changed, and stays in the index.",
}


def reported_visits(crawl: Crawl) -> QuerySet[Visit]:
    """Pages, and those home pages and sitemaps that could not be read."""
    pages = Q(kind__in=[Visit.Kind.PAGE, Visit.Kind.CUT])
    return crawl.visits.filter(pages | Q(outcome=Visit.Outcome.FAILED)).exclude(outcome="")


def file_name(crawl: Crawl) -> str:
    return f"crawl-{slugify(crawl.crawler.name)}-{crawl.started_at:%Y-%m-%d}.csv"


def report_lines(crawl: Crawl) -> Iterator[bytes]:
    return csv_lines(COLUMNS, _rows(crawl))


def _rows(crawl: Crawl) -> Iterator[tuple]:
    columns = (*COLUMNS[:5], "page__linked_from", "change", "staged__hashes")
    rows = reported_visits(crawl).order_by("url").values_list(*columns)
    for url, outcome, reason, detail, status, linked_from, change, staged in rows.iterator(5000):
        if staged is not None:
            what = detail or "Its text is now the same as that of other pages."
            outcome, reason, detail, change = "skipped", "held", reasons.detail("held", what), ""
        yield (
            url,
            outcome,
            reason,
            detail or PLAIN_DETAILS.get(outcome),
            status,
            linked_from,
            change,
        )
