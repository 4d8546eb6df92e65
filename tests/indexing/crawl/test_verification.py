from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from indexing.models import OutgoingMail, Website
from indexing.verify.check import verify_now
from indexing.verify.coverage import proves
from tenants.addresses import address_of
from tests.support import build
from tests.support.crawling import outcomes, run, served
from tests.support.web_server import Reply, page, redirect, sitemap


def test_without_the_tag_nothing_is_crawled_and_the_owner_is_told_how_to_fix_it(listed):
    server, crawler = listed({"/a": page("A")}, vouched=False)
    crawl = run(crawler)
    assert crawl.state == "failed"
    assert server.paths == ["/robots.txt", "/"]
    sent = OutgoingMail.objects.get(to=crawler.owner.email)
    assert "found no verification tag" in sent.text and crawler.verification_tag in sent.text
    assert crawler.next_run_at <= timezone.now() + timedelta(hours=25)


def test_the_tag_is_checked_on_every_run_and_results_outlast_its_loss(listed):
    server, crawler = listed({"/a": page("A")}, vouched=False)
    others = '<meta name="searchgov-site-verification" content="another">'
    server.replies["/"] = page("Home", head=others + crawler.verification_tag)
    assert run(crawler).state == "finished"
    server.replies["/"] = page("Home", head=others)
    assert "not this crawler's" in run(crawler).problem
    assert served(crawler) == {"/a": "A"}


def test_a_tag_in_the_body_proves_nothing(listed):
    server, crawler = listed({"/a": page("A")}, vouched=False)
    server.replies["/"] = page("Home", crawler.verification_tag)
    website = crawler.websites.get()
    assert not verify_now(website)
    assert "Move it into the <head>" in website.problem


def test_one_agencys_tag_does_not_serve_another(listed, stranger):
    server, crawler = listed({"/a": page("A")}, vouched=False)
    server.replies["/"] = page("Home", head=crawler.verification_tag)
    theirs = build.crawler(stranger.memberships.get().agency, server.url, vouched=False)
    assert (run(crawler).state, run(theirs).state) == ("finished", "failed")


def test_a_tag_on_a_folder_proves_that_folder_only(agency, serve):
    paths = ["/team/a", "/teammates", "/team/%2e%2e/secret"]
    server = serve({"*": page("Any"), "/robots.txt": Reply(), "/sitemap.xml": sitemap(paths)})
    server.replies["/team/a"] = page("A")
    crawler = build.crawler(agency, f"{server.url}/team/", vouched=False)
    server.replies["/team/"] = page("Team", head=crawler.verification_tag)
    assert outcomes(run(crawler))["/teammates"] == "skipped out_of_scope"
    assert list(served(crawler)) == ["/team/a"]
    assert not [path for path in server.paths if "mates" in path or "secret" in path]


def test_a_tag_on_the_hosts_home_page_proves_its_folders(agency, serve):
    server = serve({"/news/a": page("A"), "/sitemap.xml": sitemap(["/news/a"])})
    crawler = build.crawler(agency, f"{server.url}/news", vouched=False)
    server.replies["/"] = page("Home", head=crawler.verification_tag)
    assert outcomes(run(crawler))["/news/a"] == "indexed"


def test_a_redirect_to_another_host_is_named_and_not_followed(listed, serve):
    server, crawler = listed({}, vouched=False)
    other = serve({"/": page("Other", head=crawler.verification_tag)})
    server.replies["/"] = redirect(f"{other.url}/")
    assert f"redirects to {other.url}/" in run(crawler).problem
    assert other.log == []


def test_the_tag_on_www_proves_the_bare_domain_that_redirects_there(agency, serve, example_dns):
    server = serve({"/a": page("A"), "/sitemap.xml": sitemap(["/a"])})
    bare, www = (f"http://{name}example.gov:{server.server_port}/" for name in ("", "www."))
    crawler = build.crawler(agency, bare, vouched=False)
    tagged = page("Home", head=crawler.verification_tag)
    server.replies["/"] = lambda asked: tagged if "www" in asked.headers["Host"] else redirect(www)
    assert run(crawler).verified_urls == [bare]


def test_one_failing_website_costs_the_others_nothing_and_keeps_its_pages(agency, serve):
    first, second = (serve({f"/{n}": page(n), "/sitemap.xml": sitemap([f"/{n}"])}) for n in "ab")
    crawler = build.crawler(agency, first.url, second.url, vouched=False)
    first.replies["/"] = second.replies["/"] = page("Home", head=crawler.verification_tag)
    run(crawler)
    second.replies["/"] = page("Home")
    crawl = run(crawler, everything=True)
    assert crawl.state == "finished" and second.host in crawl.problem
    assert second.paths.count("/b") == 1
    assert set(served(crawler)) == {"/a", "/b"}


def test_editing_a_vouched_address_ends_the_operators_word(crawler):
    website = crawler.websites.get()
    website.url = "https://www.other.gov/"
    assert not website.is_vouched


@pytest.mark.parametrize(
    ("home", "url", "expected"),
    [
        ("example.gov", "https://maps.example.gov/a", True),
        ("www.example.gov", "https://example.gov/", False),
        ("example.gov", "https://notexample.gov/", False),
        ("example.gov", "https://example.gov:8443/", False),
        ("example.gov/news", "https://www.example.gov/news/a", True),
        ("example.gov/news", "https://maps.example.gov/news/a", False),
        ("amazonaws.com", "https://bucket.s3.amazonaws.com/", False),
    ],
)
def test_what_a_home_page_proves(home, url, expected):
    assert proves(address_of(home), address_of(url)) is expected


@pytest.mark.parametrize("host", ["gov", "gov.uk", "github.io"])
def test_a_public_suffix_cannot_be_a_website(crawler, host):
    with pytest.raises(ValidationError, match="shared by many owners"):
        Website(crawler=crawler, url=f"https://{host}/").full_clean()
