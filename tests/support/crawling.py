"""Whole crawls inside a test, through the tasks that the workers run."""

import csv
import io

from indexing.crawl import control
from indexing.crawl.worker import crawl_slice
from indexing.index.writer import send_changes
from indexing.models import Content
from indexing.report.table import report_lines


def finish(crawl):
    crawl_slice()
    send_changes()
    crawl.refresh_from_db()
    return crawl


def run(crawler, everything=False):
    return finish(control.start(crawler, "a test", everything=everything))


def path_of(url):
    return "/" + url.split("/", 3)[3]


def report(crawl):
    """The CSV's rows, by path."""
    text = b"".join(report_lines(crawl)).decode("utf-8-sig")
    return {path_of(row["url"]): row for row in csv.DictReader(io.StringIO(text))}


def outcomes(crawl):
    """Such as {"/a": "indexed", "/b": "failed not_found"}."""
    rows = report(crawl).items()
    return {path: f"{row['outcome']} {row['reason']}".strip() for path, row in rows}


def served(crawler):
    """The title of each page that searches can find, by path."""
    rows = Content.objects.filter(page__crawler=crawler).values_list("page__url", "title")
    return {path_of(url): title for url, title in rows}
