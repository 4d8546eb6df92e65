from datetime import UTC, datetime, time, timedelta
from itertools import count, pairwise

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from indexing import store
from indexing.crawl import control, lane, timetable, worker
from indexing.crawl.progress import progress
from indexing.models import Crawler
from tenants.models import Agency
from tests.support import build
from tests.support.crawling import finish, outcomes, run, served
from tests.support.web_server import Reply, page, sitemap


def days_until_next_visit(crawler):
    return round((crawler.pages.get().next_visit_at - timezone.now()) / timedelta(days=1))


def test_a_second_crawl_downloads_no_unchanged_page(listed, twelve):
    server, crawler = listed(twelve)
    run(crawler)
    server.log.clear()
    assert outcomes(run(crawler)) == {}
    assert set(outcomes(run(crawler, everything=True)).values()) == {"unchanged"}
    assert [asked.status for asked in server.log if asked.path in twelve] == [304] * 12


def test_a_file_that_ran_out_of_time_is_read_again_at_its_next_visit(listed):
    _, crawler = listed({"/a": page("A")})
    run(crawler)
    crawler.pages.update(reason="too_large")
    assert outcomes(run(crawler, everything=True)) == {"/a": "unchanged"}
    assert crawler.pages.get().reason == ""


def test_revisits_spread_out_until_the_page_changes(listed):
    server, crawler = listed({"/a": page("A")})
    waits = []
    for _ in range(7):
        run(crawler, everything=True)
        waits.append(days_until_next_visit(crawler))
    assert waits == [2, 4, 5, 7, 8, 10, 10]
    server.replies["/a"] = page("A", "All about A. And more.")
    crawler.pages.update(next_visit_at=timezone.now())
    assert outcomes(run(crawler)) == {"/a": "indexed"}
    assert days_until_next_visit(crawler) == 2


def test_a_newer_lastmod_refetches_but_only_content_counts_as_change(listed):
    server, crawler = listed({"/a": page("A")})
    server.replies["/sitemap.xml"] = sitemap(["/a"], "2020-01-01")
    run(crawler)
    assert outcomes(run(crawler)) == {}
    server.replies["/sitemap.xml"] = sitemap(["/a"], "2021-01-01")
    assert outcomes(run(crawler)) == {"/a": "unchanged"}
    assert crawler.pages.get().content.updated is None


def test_the_owner_hears_of_a_server_that_stamps_or_resends_every_page(listed, twelve):
    server, crawler = listed(twelve, validators=False)
    seconds = count()

    def stamped(asked):
        now = f'<meta property="article:modified_time" content="{timezone.now().isoformat()}">'
        stamp = {"Last-Modified": f"Sun, 01 Jan 2023 00:00:{next(seconds):02} GMT"}
        return Reply(page(asked.path, head=now).body, headers=stamp)

    fixed = {"Last-Modified": "Sun, 01 Jan 2023 00:00:00 GMT"}
    for number, (path, reply) in enumerate(twelve.items()):
        server.replies[path] = stamped if number % 2 else Reply(reply.body, headers=fixed)
    run(crawler)
    crawl = run(crawler, everything=True)
    assert set(outcomes(crawl).values()) == {"unchanged"}
    assert "If-Modified-Since" in server.log[-1].headers
    assert "ignores conditional" in crawl.notes[0] and "stamps pages as new" in crawl.notes[1]


def test_start_pages_and_pages_that_gain_links_are_fetched_on_every_run(linked):
    replies = {"/": page("Home", links=["/news", "/about"]), "/about": page("About")}
    server, crawler = linked(replies | {"/news": page("News"), "/1": page("1"), "/2": page("2")})
    run(crawler)
    server.replies["/news"] = page("News", links=["/1"])
    run(crawler, everything=True)
    server.replies["/news"] = page("News", links=["/1", "/2"])
    assert outcomes(run(crawler)) == {"/": "unchanged", "/news": "unchanged", "/2": "indexed"}


def test_a_title_override_outlasts_a_recrawl(listed):
    server, crawler = listed({"/a": page("A")})
    run(crawler)
    store.override_title(crawler.pages.get(), "Better")
    server.replies["/a"] = page("A, edited")
    run(crawler, everything=True)
    assert served(crawler) == {"/a": "Better"}
    store.override_title(crawler.pages.get(), "")
    assert served(crawler) == {"/a": "A, edited"}


def test_the_clock_starts_a_due_crawler_once_and_books_its_next_run(listed):
    _, crawler = listed({"/a": page("A")})
    Crawler.objects.update(next_run_at=timezone.now())
    control.start_due()
    control.start_due()
    assert finish(crawler.crawls.get()).state == "finished"
    crawler.refresh_from_db()
    assert crawler.next_run_at.astimezone(crawler.agency.zone).time() == time(4)


@pytest.fixture
def half_done(listed, twelve, monkeypatch):
    server, crawler = listed(twelve, delay=0.02)
    monkeypatch.setattr(worker, "SLICE_SECONDS", 0.15)
    crawl = control.start(crawler, "a test")
    while not served(crawler):
        finish(crawl)
    monkeypatch.undo()
    assert 0 < progress(crawl).done < 12
    return server, crawl


def test_a_paused_crawl_keeps_its_place_and_fetches_no_page_twice(half_done, twelve):
    server, crawl = half_done
    control.pause(crawl.crawler, "a test")
    asked = len(server.log)
    assert finish(crawl).is_running and len(server.log) == asked
    assert progress(crawl).stage == "Paused"
    control.resume(crawl.crawler, "a test")
    assert finish(crawl).state == "finished"
    assert sorted(path for path in server.paths if path in twelve) == list(twelve)


def test_a_cancelled_crawl_keeps_what_it_indexed(half_done):
    _, crawl = half_done
    indexed = served(crawl.crawler)
    assert control.cancel(crawl.crawler, "a test") == 1
    assert finish(crawl).state == "cancelled" and served(crawl.crawler) == indexed
    run(crawl.crawler)
    assert len(served(crawl.crawler)) == 12


def test_a_crawl_waits_for_its_window_but_one_address_does_not(listed):
    server, crawler = listed({"/a": page("A")})
    now = timezone.now().astimezone(crawler.agency.zone)
    crawler.window_start, crawler.window_end = ((now + timedelta(hours=n)).time() for n in (1, 2))
    crawler.save()
    assert "window" in progress(run(crawler)).stage and server.log == []
    assert finish(control.index_urls(crawler, [f"{server.url}/a"], "a test")).state == "finished"


def test_two_crawlers_of_one_host_share_its_pace(listed, agency):
    server, first = listed({f"/{n}": page(n) for n in "abc"}, delay=0.05)
    control.start(build.crawler(agency, server.url, delay=0.05), "a test")
    run(first)
    assert server.paths.count("/c") == 2
    assert min(after.at - before.at for before, after in pairwise(server.log)) >= 0.05


def test_a_slow_host_holds_up_no_other(listed, twelve):
    quick, quick_crawler = listed(twelve)
    slow, slow_crawler = listed({"/a": page("A")}, delay=0.4)
    control.start(slow_crawler, "a test")
    run(quick_crawler)
    assert quick.log[-1].at < slow.log[-1].at and len(served(quick_crawler)) == 12


@given(st.datetimes(datetime(2026, 1, 1), datetime(2028, 1, 1), timezones=st.just(UTC)))  # noqa: DTZ001
def test_a_nightly_window_follows_the_agencys_clock(now):
    crawler = Crawler(agency=Agency(), window_start=time(17), window_end=time(7, 30))
    local, opens = now.astimezone(crawler.agency.zone).time(), timetable.window_opens(crawler, now)
    assert (opens == now) is (local >= time(17) or local < time(7, 30))
    assert timedelta(0) < timetable.next_run(crawler, now) - now <= timedelta(hours=25)


def test_a_large_unpaced_crawl_is_shared_out_and_fetches_each_page_once(
    listed, twelve, monkeypatch
):
    monkeypatch.setattr(lane, "MIN_SHARED_PAGES", 12)
    server, crawler = listed(twelve)
    assert run(crawler).state == "finished"
    assert sorted(path for path in server.paths if path in twelve) == list(twelve)
