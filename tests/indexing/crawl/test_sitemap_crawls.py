import gzip

import pytest

from indexing.crawl import control, ending, errands, frontier
from indexing.models import OutgoingMail
from tests.support import build
from tests.support.crawling import finish, outcomes, report, run, served
from tests.support.web_server import Reply, index_of, page, redirect, sitemap


def test_every_listed_address_gets_a_row_that_says_what_happened(listed):
    pages = {
        "/Forms/A?b=1&a=2": page("Form"),
        "/gone": Reply(status=410),
        "/hidden": page("Hidden", head='<meta name="robots" content="noindex">'),
        "/header": Reply(page("Header").body, headers={"X-Robots-Tag": "noindex"}),
        "/broken": Reply(status=500),
        "/login": Reply(status=401),
        "/logo": Reply(b"\x89PNG\r\n\x1a\n\0\0", headers={"Content-Type": "image/png"}),
        "/bare": Reply("<p>No title and no language"),
    }
    _, crawler = listed(pages)
    crawl = run(crawler)
    assert outcomes(crawl) == {
        "/Forms/A?b=1&a=2": "indexed",
        "/gone": "failed not_found",
        "/hidden": "skipped noindex",
        "/header": "skipped noindex",
        "/broken": "failed server_error",
        "/login": "failed forbidden",
        "/logo": "skipped unsupported_type",
        "/bare": "indexed",
    }
    assert all(row["detail"] and row["http_status"] for row in report(crawl).values())


def test_sitemaps_are_found_through_robots_relative_addresses_and_indexes(listed):
    server, crawler = listed({"/a": page("A")})
    server.replies |= {
        "/robots.txt": Reply("\ufeffSitemap: /old.xml"),
        "/old.xml": redirect("/maps/index.xml"),
        "/maps/index.xml": index_of("part1.xml", "index.xml"),
        "/maps/part1.xml": server.replies.pop("/sitemap.xml"),
    }
    assert outcomes(run(crawler)) == {"/a": "indexed"}


@pytest.mark.parametrize(("zips", "headers"), [(0, {}), (1, {}), (2, {"Content-Encoding": "gzip"})])
def test_a_sitemap_reads_the_same_however_it_is_zipped(listed, zips, headers):
    server, crawler = listed({"/a": page("A")})
    body = server.replies.pop("/sitemap.xml").body.encode()
    for _ in range(zips):
        body = gzip.compress(body)
    server.replies["/sitemap.xml.gz"] = Reply(body, headers=headers)
    assert outcomes(run(crawler)) == {"/a": "indexed"}


def test_crawlers_share_a_host_with_a_sitemap_each(agency, serve):
    server = serve({f"/{n}": page(n) for n in "ab"} | {f"/{n}.xml": sitemap([n]) for n in "ab"})
    for name in "ab":
        crawler = build.crawler(agency, server.url, sitemap_urls=f"{server.url}/{name}.xml")
        assert outcomes(run(crawler)) == {f"/{name}": "indexed"}


def test_sitemaps_nested_past_the_limit_are_refused(listed):
    server, crawler = listed({"/a": page("A")})
    server.replies["/sitemap.xml"] = index_of("/1.xml")
    server.replies |= {f"/{n}.xml": index_of(f"/{n + 1}.xml") for n in range(1, 9)}
    assert "nested" in run(crawler).problem
    assert f"/{errands.MAX_SITEMAP_NESTING}.xml" not in server.paths


def test_a_web_page_in_place_of_the_sitemap_is_reported_and_removes_nothing(listed):
    server, crawler = listed({"/a": page("A")})
    run(crawler)
    server.replies["/sitemap.xml"] = redirect("/", 302)
    crawl = run(crawler)
    assert crawl.state == "failed" and "not a sitemap" in crawl.problem
    assert "follow links" in OutgoingMail.objects.last().text
    crawler.follow_links = True
    crawler.save()
    crawl = run(crawler)
    assert crawl.state == "finished" and "not a sitemap" in crawl.notes[0]
    assert set(served(crawler)) == {"/", "/a"}


def test_a_page_that_leaves_the_sitemap_leaves_the_results_until_it_is_back(listed):
    server, crawler = listed({"/a": page("A"), "/b": page("B")})
    run(crawler)
    server.replies["/sitemap.xml"] = sitemap(["/a"])
    assert outcomes(run(crawler)) == {"/b": "removed left_sitemap"}
    assert outcomes(run(crawler, everything=True)) == {"/a": "unchanged"}
    server.replies["/sitemap.xml"] = sitemap(["/a", "/b"])
    assert outcomes(run(crawler)) == {"/b": "indexed"}


def test_retired_pages_are_checked_once_more_and_only_the_new_address_remains(listed):
    server, crawler = listed({"/a": page("A"), "/old": page("Old"), "/gone": page("Gone")})
    run(crawler)
    server.replies |= {"/sitemap.xml": sitemap(["/a"]), "/old": redirect("/new")}
    server.replies |= {"/new": page("New"), "/gone": Reply(status=404)}
    run(crawler)
    assert set(served(crawler)) == {"/a", "/new"}


@pytest.mark.parametrize(
    "second",
    [
        Reply("<urlset><url><loc>/a</loc></url><url><lo"),
        Reply("<rss><channel><item><link>/a</link></item></channel></rss>"),
        index_of("/part.xml", "/missing.xml"),
    ],
    ids=["cut short", "a feed", "one part missing"],
)
def test_what_is_not_a_whole_list_removes_nothing(listed, second):
    server, crawler = listed({"/a": page("A"), "/b": page("B")})
    run(crawler)
    server.replies |= {"/sitemap.xml": second, "/part.xml": sitemap(["/a"])}
    assert run(crawler).state == "finished"
    assert set(served(crawler)) == {"/a", "/b"}


def test_a_listed_address_is_fetched_now_and_outlasts_the_sitemap(listed, serve):
    server, crawler = listed({"/a": page("A")})
    server.replies["/extra"], other = page("Extra"), serve({})
    crawl = control.index_urls(crawler, [f"{server.url}/extra#top", f"{other.url}/x"], "a test")
    assert outcomes(finish(crawl)) == {"/extra": "indexed", "/x": "skipped out_of_scope"}
    run(crawler)
    assert set(served(crawler)) == {"/a", "/extra"} and other.log == []


@pytest.mark.parametrize("is_large", [False, True])
def test_copies_are_indexed_with_a_reason(listed, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr(frontier, "BATCH", 1)
        monkeypatch.setattr(ending, "FEW_VISITS", 1)
    _, crawler = listed(dict.fromkeys(["/fees/", "/fees", "/old/fees"], page("Fees")))
    assert outcomes(run(crawler)) == {
        "/fees": "indexed",
        "/fees/": "indexed duplicate",
        "/old/fees": "indexed duplicate",
    }
