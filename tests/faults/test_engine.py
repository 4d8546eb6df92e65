"""Searches say "unavailable", never "no results", until the engine is back and whole."""

import itertools
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.faults.conftest import PAGES
from tests.support.service import eventually

pytestmark = pytest.mark.faults
numbers = itertools.count()


def uncached_total(website):
    """None if search is unavailable."""
    reply = website.install.search(website.site, f"otter -absent{next(numbers)}")
    if reply.status_code == 503:
        assert reply.headers["Retry-After"]
        return None
    return reply.json()["web"]["total"]


@contextmanager
def engine_down(install):
    supervisor, engine = install.programs[-1], install.child("meilisearch")
    supervisor.suspend()
    engine.kill()
    try:
        yield
    finally:
        supervisor.resume()


def test_visitors_get_a_quick_notice_with_the_alert_and_best_bets(install, crawled):
    install.run(
        "shell",
        "-c",
        f"site = SearchSite.objects.get(handle='{crawled.handle}');"
        "site.best_bets.create(title='River walks', url='https://example.gov/', keywords='otter');"
        "Alert.objects.create(site=site, title='Flood warning', text='Stay away.')",
    )
    with engine_down(install):
        started = time.monotonic()
        assert uncached_total(crawled) is None
        assert time.monotonic() - started < 2
        text = install.get(f"/search?affiliate={crawled.handle}&query=otter").text
        assert install.get("/healthz").status_code == 503
        assert "does not answer" in install.attempt("status").stderr
    assert all(words in text for words in ("unavailable", "Flood warning", "River walks"))
    assert "no results" not in text.lower()
    assert eventually(lambda: uncached_total(crawled)) == PAGES


def delete(data):
    shutil.rmtree(data)


def from_another_version(data):
    (data / "VERSION").write_text("0.9.0")


def damage_the_index(data):
    for file in data.glob("indexes/*/data.mdb"):
        file.write_bytes(b"not a database" * 1000)


@pytest.mark.parametrize("spoil", [delete, from_another_version, damage_the_index])
def test_lost_data_is_rebuilt_from_postgres(install, crawled, spoil):
    with engine_down(install):
        spoil(install.folder.path / "meilisearch/data")
    totals = []
    eventually(lambda: totals.append(uncached_total(crawled)) or totals[-1] is not None)
    assert totals[-1] == PAGES
    crawled.assert_undisturbed()


def test_data_deleted_under_a_running_engine_is_noticed(install, crawled):
    engine = install.child("meilisearch")
    delete(install.folder.path / "meilisearch")
    eventually(lambda: install.child("meilisearch") != engine and install.get("/healthz").ok)
    assert uncached_total(crawled) == PAGES


def test_a_rebuild_under_searching_and_crawling_loses_nothing(install, crawled, website):
    def rebuild_until_crawled():
        website.crawl_a_part()
        install.run("rebuild_index")
        while not website.reports():
            install.run("rebuild_index")

    totals = set()
    with ThreadPoolExecutor() as pool:
        rebuilding = pool.submit(rebuild_until_crawled)
        while not rebuilding.done():
            totals.add(uncached_total(crawled))
    rebuilding.result()
    assert totals == {PAGES}
    website.assert_undisturbed()
