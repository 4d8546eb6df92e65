"""Sequences of runs, and sites that misbehave, over the life of a crawler."""

import time

import pytest

from indexing.crawl import control, stages, worker
from indexing.models import OutgoingMail
from tests.support import build
from tests.support.crawling import finish, outcomes, run, served
from tests.support.web_server import Reply, page, redirect, sitemap

CHALLENGE = Reply('<meta name="robots" content="noindex"><script src="/c"></script>')


def finish_in_slices(crawl, at_most=40):
    for _ in range(at_most):
        if not finish(crawl).is_running:
            break
    return crawl


@pytest.mark.parametrize("way", ["links", "sitemap", "tag"])
def test_a_firewall_challenge_is_named_at_whichever_stage_meets_it(listed, way):
    server, crawler = listed({"/a": page("A")}, follow_links=way == "links", vouched=way != "tag")
    server.replies["/"] = page("Home", head=crawler.verification_tag)
    run(crawler)
    before = served(crawler)
    server.replies = {"*": CHALLENGE}
    assert run(crawler).is_blocked and served(crawler) == before
    assert "User-agent: searchgov" in OutgoingMail.objects.last().text


def test_retrying_a_few_private_pages_is_no_block(listed, twelve):
    _, crawler = listed(twelve | {f"/staff/{n}": Reply(status=403) for n in range(3)})
    assert [run(crawler).state, run(crawler).state] == ["finished", "finished"]


def test_a_broken_folder_costs_nothing_while_the_home_page_is_asked(listed, twelve):
    broken = {f"/a{n}": lambda asked: None for n in range(8)}
    server, crawler = listed(broken | twelve)
    server.replies["/"] = lambda asked: time.sleep(0.2) or page("Home")
    run(crawler)
    assert set(served(crawler)) == set(twelve)


def test_a_host_that_fails_slowly_is_left_alone_too(listed, monkeypatch):
    def slow_failure(asked):
        time.sleep(0.1)

    server, crawler = listed({f"/{n}": slow_failure for n in range(10)}, delay=0.01)
    server.replies["/"] = slow_failure
    monkeypatch.setattr(worker, "SLICE_SECONDS", 0.3)
    crawl = finish_in_slices(control.start(crawler, "a test"), 100)
    assert crawl.state == "failed" and "failed host_unavailable" in outcomes(crawl).values()


def test_a_search_for_sitemaps_that_outlasts_a_slice_is_finished(linked, monkeypatch):
    _, crawler = linked({"/": page("Home")}, delay=0.1)
    monkeypatch.setattr(worker, "SLICE_SECONDS", 0.25)
    assert finish_in_slices(control.start(crawler, "a test"), 15).state == "finished"


def test_a_run_that_cannot_go_on_fails_alone(listed, monkeypatch):
    (_, broken), (_, sound) = listed({"/a": page("A")}), listed({"/a": page("A")})
    plan = stages.plan_pages
    monkeypatch.setattr(stages, "plan_pages", lambda run: plan(run if run.crawler == sound else 0))
    crawl = control.start(broken, "a test")
    assert run(sound).state == "finished"
    assert finish(crawl).state == "failed" and "our side" in crawl.problem


def test_a_crawler_may_be_deleted_while_it_fetches(listed, twelve, monkeypatch):
    (_, doomed), (_, other) = listed(twelve), listed(twelve)
    tend = worker.Slice._tend

    def delete_first(self):
        if doomed.pk and doomed.crawls.filter(state="fetching"):
            doomed.delete()
        return tend(self)

    monkeypatch.setattr(worker.Slice, "_tend", delete_first)
    control.start(doomed, "a test")
    assert run(other).state == "finished" and doomed.pk is None


@pytest.mark.parametrize("old_address", ["two redirects", "dead"])
def test_pages_that_turn_up_at_a_new_address_are_not_lost(listed, twelve, old_address):
    server, crawler = listed(twelve)
    run(crawler)
    moved = {f"/zoo{path}/": reply for path, reply in twelve.items()}
    server.replies = {"/sitemap.xml": sitemap(moved), **moved}
    if old_address == "two redirects":
        server.replies |= {path: redirect(f"/zoo{path}") for path in twelve}
        server.replies |= {path[:-1]: redirect(path) for path in moved}
        server.replies |= {path: page(f"New {path}") for path in moved}
    assert run(crawler).state == "finished" and set(served(crawler)) == set(moved)


def test_pages_reduced_to_their_template_are_held(listed, twelve):
    template = "The state zoo is open every day of the year. Call us or write to the keeper."
    server, crawler = listed({path: page(path, f"{template} Meet a {path}") for path in twelve})
    run(crawler)
    server.replies |= dict.fromkeys(twelve, page("Zoo", template))
    assert run(crawler, everything=True).state == "held"


def test_rewriting_pages_that_were_copies_already_needs_no_approval(listed, twelve):
    server, crawler = listed(twelve | {f"{path}/": reply for path, reply in twelve.items()})
    run(crawler)
    for path in twelve:
        server.replies[path] = server.replies[f"{path}/"] = page("New", f"Now {path[1:]}s")
    assert run(crawler, everything=True).state == "finished"


def test_a_page_stays_when_the_sitemap_lists_an_address_that_redirects_to_it(listed):
    server, crawler = listed({"/a/": page("A")})
    run(crawler)
    server.replies |= {"/sitemap.xml": sitemap(["/a"]), "/a": redirect("/a/")}
    for _ in range(2):
        run(crawler)
        assert served(crawler) == {"/a/": "A"}


def test_a_page_that_left_the_sitemap_goes_even_if_it_is_now_private(listed):
    server, crawler = listed({"/a": page("A"), "/b": page("B")})
    run(crawler)
    server.replies |= {"/sitemap.xml": sitemap(["/a"]), "/b": Reply(status=403)}
    assert outcomes(run(crawler)) == {"/b": "removed left_sitemap"}
    server.replies["/b"], crawler.start_urls = page("B"), f"{server.url}/b"
    crawler.save()
    assert outcomes(run(crawler)) == {"/b": "indexed"}


def test_a_page_that_left_the_sitemap_before_its_first_fetch_is_not_indexed(listed):
    server, crawler = listed({"/a": page("A"), "/b": Reply(status=500)})
    run(crawler)
    crawler.pages.update(next_visit_at=None)  # as a cancelled run leaves them
    server.replies |= {"/sitemap.xml": sitemap(["/a"]), "/b": page("B")}
    run(crawler)
    assert served(crawler) == {"/a": "A"}


def test_a_stand_in_for_a_failing_sitemap_removes_nothing(listed):
    server, crawler = listed({"/a": page("A"), "/b": page("B")})
    run(crawler)
    server.replies |= {"/sitemap.xml": Reply(status=500), "/sitemap_index.xml": sitemap(["/a"])}
    run(crawler)
    assert set(served(crawler)) == {"/a", "/b"}


def test_one_websites_sitemap_says_nothing_of_a_website_that_lost_its_own(agency, serve):
    first, second = (serve({f"/{n}": page(n), "/sitemap.xml": sitemap([f"/{n}"])}) for n in "ab")
    crawler = build.crawler(agency, first.url, second.url)
    run(crawler)
    del second.replies["/sitemap.xml"]
    run(crawler)
    assert set(served(crawler)) == {"/a", "/b"}


def test_turning_links_off_leaves_the_sitemaps_pages(listed):
    server, crawler = listed({"/a": page("A", links=["/b"])}, follow_links=True)
    server.replies["/b"] = page("B")
    run(crawler)
    crawler.follow_links = False
    crawler.save()
    assert outcomes(run(crawler))["/b"] == "removed left_sitemap"


def test_links_on_a_page_that_staff_reindexed_are_followed_by_the_next_run(linked):
    server, crawler = linked({"/": page("Home"), "/new": page("New")})
    run(crawler)
    server.replies["/"] = page("Home", links=["/new"])
    assert list(outcomes(finish(control.index_urls(crawler, [server.url], "a test")))) == ["/"]
    assert outcomes(run(crawler))["/new"] == "indexed"


@pytest.mark.parametrize(
    "home", [page("Wait", head='<meta http-equiv="refresh" content="0;/en/">'), redirect("/en")]
)
def test_the_page_that_a_start_page_leads_to_is_fetched_on_every_run(linked, home):
    server, crawler = linked({"/": home, "/en": redirect("/en/"), "/en/": page("Home")})
    run(crawler)
    server.replies |= {"/en/": page("Home", links=["/news"]), "/news": page("News")}
    assert outcomes(run(crawler))["/news"] == "indexed"


def test_a_page_comes_within_the_depth_limit_when_a_shorter_way_is_found(linked):
    pages = {"/": page("Home", links=["/a"]), "/a": page("A", links=["/b"])}
    server, crawler = linked(pages | {"/b": page("B")}, max_depth=1)
    run(crawler)
    server.replies["/"] = page("Home", links=["/a", "/b"])
    assert outcomes(run(crawler))["/b"] == "indexed"


def test_depth_is_the_shortest_way_even_if_that_is_read_last(linked):
    pages = {"/": page("Home", links=["/a", "/slow"]), "/a": page("A", links=["/b"])}
    pages |= {"/b": page("B", links=["/c"]), "/c": page("C"), "/slow": redirect("/1")}
    pages |= {"/1": redirect("/2"), "/2": redirect("/3"), "/3": page("Slow", links=["/c"])}
    _, crawler = linked(pages, max_depth=2)
    assert outcomes(run(crawler))["/c"] == "indexed"


@pytest.mark.parametrize(("title", "is_indexed"), [("Page not found", False), ("Welcome", True)])
def test_where_unknown_paths_redirect_to_is_left_out_if_it_says_not_found(
    linked, title, is_indexed
):
    replies = {"/": page("Home", links=["/typo"]), "/robots.txt": Reply(), "/end": page(title)}
    _, crawler = linked(replies | {"*": redirect("/end", 302)})
    run(crawler)
    assert ("/end" in served(crawler)) is is_indexed


def test_a_home_page_behind_a_redirect_may_answer_for_every_unknown_path(linked):
    home = page("Home", links=["/a"])
    _, crawler = linked({"/": redirect("/en/"), "/a": page("A"), "*": home})
    run(crawler)
    assert set(served(crawler)) == {"/en/", "/a"}


def test_a_changed_query_policy_drops_the_addresses_that_it_no_longer_makes(linked):
    _, crawler = linked({"/": page("Home", links=["/p?a=1"]), "/p?a=1": page("P"), "/p": page("P")})
    run(crawler)
    crawler.query_policy = "ignore"
    crawler.save()
    assert outcomes(run(crawler))["/p?a=1"] == "removed parameters"
    assert set(served(crawler)) == {"/", "/p"}
