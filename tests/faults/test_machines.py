"""A second web server and a second cluster, with a folder of their own, on the same stores."""

from itertools import pairwise

import pytest

from tests.faults.conftest import PAGES, Website
from tests.support.service import Install, eventually

pytestmark = pytest.mark.faults
TOKEN = "a-token-for-the-scraper"


@pytest.fixture(scope="module")
def other(install, tmp_path_factory):
    folder, path = install.folder, tmp_path_factory.mktemp("other") / "data"
    with Install(
        path,
        DATABASE_URL=folder.database_url,
        MEILISEARCH_URL=folder.meilisearch_url,
        MEILISEARCH_KEY=folder.secrets["meilisearch"],
        SEARCHGOV_SECRET_KEY=folder.secrets["django"],
        SEARCHGOV_METRICS_TOKEN=TOKEN,
    ) as other:
        other.start("web", "--bind", f"127.0.0.1:{other.port}")
        other.start("qcluster")
        eventually(lambda: other.get("/healthz").ok and len(other.programs[1].children()) > 5)
        yield other


def test_no_page_is_fetched_twice_and_each_report_is_sent_once(install, other, serve):
    websites = [Website(install, serve, delay=0.05) for _ in range(4)]
    for website in websites:
        other.start("crawl", website.handle)
    eventually(lambda: all(website.fetches for website in websites))
    other.run("status", "--wait")
    for website in websites:
        assert len(website.fetches) == PAGES
        reports = website.reports() + other.reports(f"{website.handle}@example.gov")
        assert reports == [[(url, "indexed") for url in website.urls]]
        assert sorted(other.found(website.site, "otter")) == website.urls


def test_crawlers_of_one_host_share_its_pace(install, other, website):
    other.add_site("twin", website.server.url, delay=0.1)
    install.run("crawl", website.handle)
    other.run("crawl", "twin")
    other.run("status", "--wait")
    assert len(website.fetches) == 2 * PAGES
    assert min(b.at - a.at for a, b in pairwise(website.server.log)) >= 0.095


def test_takedowns_and_settings_act_everywhere_at_once(install, other, crawled):
    def answers():
        return [one.search(crawled.site, "otter") for one in (install, other) for _ in range(10)]

    assert {reply.json()["web"]["total"] for reply in answers()} == {PAGES}
    other.run("takedown", crawled.urls[0], "--reason", "Withdrawn")
    assert {reply.json()["web"]["total"] for reply in answers()} == {PAGES - 1}
    install.run("site", "deactivate", crawled.handle)
    assert not any(reply.ok for reply in answers())


def test_metrics_add_up_the_web_processes(other):
    for _ in range(40):
        other.get("/search/advanced?affiliate=nobody")
    assert other.get("/metrics").status_code == 404
    text = other.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
    assert 'searchgov_request_seconds_count{route="search/advanced",status="404"} 40.0' in text


def test_waiting_ends_with_a_message_when_no_worker_runs(install, other, website):
    other.stop()
    supervisor = install.programs[-1]
    supervisor.suspend()
    try:
        install.child("workers").terminate()
        assert "No worker is running" in install.attempt("crawl", website.handle, "--wait").stderr
    finally:
        supervisor.resume()
    website.assert_undisturbed()
