"""Nothing vanishes by accident."""

import uuid

import pytest
from django.core.exceptions import ValidationError

from indexing.crawl import holds
from indexing.fetch import http
from indexing.models import Content, OutgoingMail
from tests.support.crawling import outcomes, run, served
from tests.support.web_server import Reply, page, redirect, sitemap

DISASTERS = {
    "not found": lambda asked: Reply(status=404),
    "blank": lambda asked: Reply("<title>Site</title><main></main>"),
    "one notice": lambda asked: page("Denied", f"Blocked. Request {uuid.uuid4()} to {asked.path}"),
    "one redirect": lambda asked: redirect("/", 302),
    "noindex": lambda asked: page("Staging", head='<meta name="robots" content="noindex">'),
}


def texts(crawler):
    return dict(Content.objects.filter(page__crawler=crawler).values_list("page__url", "body"))


@pytest.mark.parametrize("disaster", DISASTERS)
def test_a_disaster_is_held_and_the_old_results_keep_serving(listed, twelve, disaster):
    server, crawler = listed(twelve)
    run(crawler)
    before = texts(crawler)
    server.replies |= dict.fromkeys(twelve, DISASTERS[disaster])
    crawl = run(crawler, everything=True)
    assert crawl.state == "held"
    assert texts(crawler).items() >= before.items()
    assert outcomes(crawl)["/ant"] == "skipped held"
    assert "12 changes need your approval" in OutgoingMail.objects.last().subject
    server.replies |= twelve
    assert run(crawler).state == "finished"
    assert texts(crawler).items() >= before.items()


@pytest.fixture
def held(listed, twelve):
    server, crawler = listed(twelve)
    run(crawler)
    server.replies["/sitemap.xml"] = sitemap(["/ant"])
    return run(crawler)


def test_approving_applies_the_held_changes_once(held):
    assert len(served(held.crawler)) == 12
    holds.approve(held, "a test")
    assert list(served(held.crawler)) == ["/ant"]
    assert outcomes(held)["/bee"] == "removed left_sitemap"
    with pytest.raises(ValidationError, match="no held changes"):
        holds.reject(held, "a test")


def test_rejecting_keeps_the_pages_and_the_next_run_asks_again(held):
    holds.reject(held, "a test")
    assert outcomes(held)["/bee"] == "skipped kept"
    assert run(held.crawler).state == "held"
    assert len(served(held.crawler)) == 12


def test_fewer_than_ten_losses_need_no_approval(listed, twelve):
    server, crawler = listed(twelve)
    run(crawler)
    server.replies |= dict.fromkeys(list(twelve)[:9], Reply(status=404))
    assert run(crawler, everything=True).state == "finished"
    assert len(served(crawler)) == 3


def test_a_small_share_of_a_sitemap_may_leave_although_no_other_page_was_due(listed, twelve):
    staying = {f"/{n}": page(f"Page {n}") for n in range(40)}
    server, crawler = listed(twelve | staying)
    run(crawler)
    server.replies["/sitemap.xml"] = sitemap(staying)
    assert run(crawler).state == "finished"
    assert set(served(crawler)) == set(staying)


def test_pages_that_moved_or_were_rewritten_are_not_lost(listed, twelve):
    server, crawler = listed(twelve)
    run(crawler)
    server.replies |= {path: page(f"New {path}", f"Rewritten {path[1:]}") for path in twelve}
    assert run(crawler, everything=True).state == "finished"
    assert served(crawler)["/ant"] == "New /ant"
    server.replies |= {f"/zoo{path}": reply for path, reply in twelve.items()}
    server.replies |= {path: redirect(f"/zoo{path}") for path in twelve}
    assert run(crawler, everything=True).state == "finished"
    assert set(served(crawler)) == {f"/zoo{path}" for path in twelve}


def test_a_firewall_challenge_marks_even_a_small_crawl_blocked(linked, settings):
    settings.OUTBOUND_ADDRESSES = ["192.0.2.7"]
    server, crawler = linked({"/": page("Home", links=["/a"]), "/a": page("A")})
    run(crawler)
    server.replies = {
        "*": Reply('<meta name="robots" content="noindex"><script src="/c"></script>')
    }
    crawl = run(crawler, everything=True)
    assert crawl.is_blocked and len(served(crawler)) == 2
    text = OutgoingMail.objects.last().text
    assert http.USER_AGENT in text and "192.0.2.7" in text and "User-agent: searchgov" in text


@pytest.mark.parametrize("failure", [Reply(status=500), Reply(status=403), lambda asked: None])
def test_a_failing_hub_costs_no_page(linked, twelve, failure):
    replies = {"/": page("Home", links=["/hub"]), "/hub": page("Hub", links=twelve), **twelve}
    server, crawler = linked(replies)
    run(crawler)
    server.replies["/hub"] = failure
    assert outcomes(run(crawler, everything=True))["/hub"].startswith("failed")
    assert len(served(crawler)) == 14
    server.replies["/hub"] = page("Hub", links=twelve)
    assert outcomes(run(crawler)) == {"/": "unchanged", "/hub": "unchanged"}


def test_a_host_that_is_down_is_left_alone_and_keeps_its_pages(listed, twelve):
    server, crawler = listed(twelve)
    run(crawler)
    server.replies |= dict.fromkeys(["/", *twelve], Reply(status=503))
    crawl = run(crawler, everything=True)
    assert crawl.state == "failed" and len(served(crawler)) == 12


def test_one_busy_folder_does_not_cost_the_rest(listed, twelve):
    _, crawler = listed(dict.fromkeys(twelve, Reply(status=503)) | {"/zebra": page("Zebra")})
    run(crawler)
    assert list(served(crawler)) == ["/zebra"]


def test_unavailable_robots_hold_the_crawl_off_and_delete_nothing(listed):
    server, crawler = listed({"/a": page("A")})
    run(crawler)
    server.replies["/robots.txt"] = Reply(status=503)
    server.log.clear()
    crawl = run(crawler, everything=True)
    assert crawl.state == "failed" and "robots.txt" in crawl.problem
    assert set(server.paths) == {"/robots.txt"} and served(crawler) == {"/a": "A"}
    server.replies["/robots.txt"] = Reply("User-agent: *\nDisallow: /a")
    assert outcomes(run(crawler, everything=True)) == {"/a": "removed robots"}
