"""Input just past the real limits, sent to the real service under a cap on memory and time."""

import csv
import gzip
import threading
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
import requests

from indexing.crawl.errands import MAX_SITEMAP_NESTING
from indexing.discover.sitemaps import MAX_SITEMAP_BYTES
from indexing.fetch import http
from tests.support.service import PATIENCE
from tests.support.web_server import Reply, index_of, page, sitemap

pytestmark = pytest.mark.faults

MAX_GROWTH_BYTES = 600 * 2**20


@contextmanager
def capped(install, seconds):
    """Kills the service, and so fails the test, if it takes too much memory or time."""

    def memory():
        with suppress(psutil.Error):
            return sum(process.memory_info().rss for process in install.processes())
        return 0

    ceiling, deadline = memory() + MAX_GROWTH_BYTES, time.monotonic() + seconds
    ended = threading.Event()

    def watch():
        while not ended.wait(0.1):
            if memory() > ceiling or time.monotonic() > deadline:
                install.kill()
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
    assert install.get("/healthz").ok


def drip(asked):
    asked.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
    for _ in range(PATIENCE):
        asked.wfile.write(b" ")
        time.sleep(1)


def test_each_oversized_reply_costs_one_row_and_the_crawl_goes_on(install, serve, tmp_path):
    huge = b"<title>Huge</title>".ljust(http.MAX_DOWNLOAD_BYTES + 1)
    zipped = {"Content-Type": "text/html", "Content-Encoding": "gzip"}
    pages = {"/otter": page("Otter"), "/huge": Reply(huge), "/drip": drip}
    pages["/zipped"] = Reply(gzip.compress(huge), headers=zipped)
    sitemaps = {f"/{n}.xml": index_of(f"/{n + 1}.xml") for n in range(1, MAX_SITEMAP_NESTING + 1)}
    sitemaps["/sitemap.xml"] = index_of("/pages.xml", "/huge.gz", "/1.xml")
    sitemaps["/huge.gz"] = Reply(gzip.compress(b"<urlset>".ljust(MAX_SITEMAP_BYTES + 1)))
    server = serve(pages | sitemaps | {"/pages.xml": sitemap(pages)})
    site, report = install.add_site("oversized", server.url), tmp_path / "report.csv"
    with capped(install, seconds=2 * http.MAX_SECONDS + 60):  # the drip gets a second try
        said = install.run("crawl", "oversized", "--report", report)
    rows = csv.DictReader(report.read_text("utf-8-sig").splitlines())
    assert {row["url"].removeprefix(server.url): row["reason"] for row in rows} == {
        "/otter": "",
        "/huge": "too_large",
        "/zipped": "too_large",
        "/drip": "timeout",
        "/huge.gz": "not_a_sitemap",
    }
    assert "nested" in said
    assert install.found(site, "otter") == [f"{server.url}/otter"]


def test_oversized_requests_are_refused_and_searches_go_on(install, crawled):
    key = install.run("create_key", "--agency", crawled.handle).strip()
    with capped(install, seconds=30), requests.Session() as session:
        session.trust_env = False
        assert install.search(crawled.site, "a" * 256).status_code == 400
        assert install.search(crawled.site, "a" * 8190).status_code == 414
        form = session.post(f"{install.url}/api/v2/click", {f"f{n}": 1 for n in range(1001)})
        assert form.status_code == 400
        push = session.post(
            f"{install.url}/api/v2/guide/external_content/records",
            iter([bytes(32 * 2**20 + 1)]),
            headers={"Authorization": f"Bearer {key}"},
        )
        assert push.status_code == 413
    assert crawled.found() == crawled.urls
