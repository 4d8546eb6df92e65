import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from indexing.models import Page, RobotsFile
from ranking.profile import site_profile
from ranking.request import SearchRequest
from ranking.search import search
from searchgov.workflows.diagnosis import diagnose
from searchgov.workflows.live_check import live_check
from searchgov.workflows.relaunch import clone
from searchgov.workflows.takedowns import take_down, undo
from tenants.models import AuditEntry, Takedown
from tests.support import build
from tests.support.crawling import run
from tests.support.web_server import Reply, page, redirect, sitemap

FEES = "https://www.example.gov/Camping/fees/"


@pytest.fixture
def fees(crawler, site):
    return build.indexed(
        crawler, {FEES: {"title": "Fees", "body": "Ten dollars."}}, is_public=True
    )[0]


def found(handle, query="fees"):
    return [hit.url for hit in search(SearchRequest(site_profile(handle), query)).hits]


def test_each_cause_is_named_after_a_real_crawl(agency, owner, serve):
    replies = {
        "/robots.txt": Reply("User-agent: *\nDisallow: /private"),
        "/fees": page("Fees"),
        "/fees-again": page("Fees"),
        "/draft": page("Draft", head='<meta name="robots" content="noindex">'),
        "/es": page("Tarifas", "Las tarifas de los campamentos del parque.", lang="es"),
        "/old": redirect("/fees"),
        "/staff/a": page("Staff"),
    }
    server = serve(replies)
    replies["/sitemap.xml"] = sitemap([*list(replies)[1:], "/gone"])
    site = build.site(agency, "parks", server.host)
    site.domains.create(prefix=f"{server.host}/staff", is_excluded=True)
    run(build.crawler(agency, f"{server.url}/", deny_patterns="/print/"))

    expected = {
        "/fees": "showing",
        "/fees-again": "duplicate",
        "/draft": "noindex",
        "/es": "other_language",
        "/old": "redirected",
        "/staff/a": "left_out",
        "/gone": "not_found",
        "/private/a": "robots",
        "/print/a": "denied",
        "/new": "never_discovered",
    }
    assert {path: diagnose(server.url + path, site=site).code for path in expected} == expected
    assert f"{server.url}/fees," in diagnose(f"{server.url}/fees-again", agency).sentence
    assert diagnose("elsewhere.gov/a", site=site).code == "outside_domains"
    assert [visit.outcome for visit in diagnose(f"{server.url}/fees").history] == ["indexed"]


@pytest.mark.parametrize(
    "typed",
    [
        " example.gov/camping/FEES ",
        "http://WWW.example.gov:80/Camping/fees?utm_source=mail#top",
        "www.example.gov/Camping/fees/index.html",
        "www.example.gov/%43amping//fees",
    ],
)
def test_any_spelling_finds_the_page(fees, agency, typed):
    answer = diagnose(typed, agency)
    assert (answer.code, answer.page) == ("showing", fees)
    assert ("Title", "Fees") in answer.facts


def test_another_agency_learns_neither_history_nor_reasons(fees, agency, stranger):
    portal = build.site(stranger.memberships.get().agency, "portal", "example.gov")
    showing = diagnose(FEES, site=portal)
    assert (showing.code, showing.page, showing.facts) == ("showing", None, [])

    take_down(FEES, "Lawsuit", "someone", agency)
    assert "Lawsuit" in diagnose(FEES, agency).sentence
    hidden = diagnose(FEES, site=portal)
    assert (hidden.sentence, hidden.takedown) == (diagnose(f"{FEES}x", site=portal).sentence, None)


def test_an_operators_reason_is_not_shown_to_agencies(fees, agency):
    take_down(FEES, "Court order", "support")
    answer = diagnose(FEES, agency)
    assert (answer.code, answer.takedown) == ("taken_down", None)
    assert "Court" not in answer.sentence


def test_a_takedown_acts_at_once_and_one_undo_ends_it(fees, agency):
    assert found("parks") == [FEES]
    take_down("www.example.gov/camping", "Wrong", "someone", agency, is_prefix=True)
    again = take_down("http://www.example.gov/camping/", "Wrong", "someone", agency, is_prefix=True)
    assert found("parks") == []
    undo(again, "someone")
    assert found("parks") == [FEES]
    assert AuditEntry.objects.filter(agency=agency).first().change == "Undone."


@pytest.mark.parametrize(("url", "reason"), [("not a url", "Wrong"), (FEES, " ")])
def test_a_takedown_needs_an_address_and_a_reason(agency, url, reason):
    with pytest.raises(ValidationError):
        take_down(url, reason, "someone", agency)
    assert not Takedown.objects.exists()


@pytest.mark.parametrize(("honours", "word"), [(True, "Works"), (False, "Ignored")])
def test_the_live_check_tries_if_modified_since(agency, owner, serve, honours, word):
    def dated(request):
        if honours and request.headers["If-Modified-Since"]:
            return Reply(status=304)
        headers = {"Content-Type": "text/html", "Last-Modified": "Mon, 05 Jan 2026 10:00:00 GMT"}
        return Reply(page("Fees").body, headers=headers)

    server = serve({"/fees": dated}, validators=False)
    build.crawler(agency, f"{server.url}/")
    facts = dict(live_check(diagnose(f"{server.url}/fees", agency)))
    assert facts["If-Modified-Since"].startswith(word)
    assert facts["Title"] == "Fees"


def test_the_live_check_requests_nothing_outside_verified_websites(agency, owner, serve):
    unproved, elsewhere = serve({}), serve({})
    ours = serve({"/docs/away": redirect(elsewhere.url)})
    build.crawler(agency, f"{ours.url}/docs/")
    build.crawler(agency, f"{unproved.url}/", vouched=False)
    for url in (unproved.url, elsewhere.url, f"{ours.url}/other"):
        with pytest.raises(ValidationError, match="verified websites"):
            live_check(diagnose(url, agency))
    assert "redirects to" in live_check(diagnose(f"{ours.url}/docs/away", agency))[0][1]
    assert unproved.log == elsewhere.log == []


def test_an_unproved_website_reveals_nothing_of_its_robots_file(agency, crawler, site):
    crawler.websites.create(url="https://intranet.example.gov/")
    site.domains.create(prefix="intranet.example.gov")
    RobotsFile.objects.create(
        origin="https://intranet.example.gov",
        body=b"User-agent: *\nDisallow: /secret",
        fetched_at=timezone.now(),
    )
    for path in ("secret", "other"):
        assert diagnose(f"intranet.example.gov/{path}", agency).code == "not_verified"


def test_a_page_that_only_a_sandbox_shows_is_not_showing(fees, agency, site):
    clone(site, "trial", "someone")
    site.domains.create(prefix="www.example.gov/camping", is_excluded=True)
    answer = diagnose(FEES, agency)
    assert (answer.code, answer.site) == ("left_out", site)


def test_a_takedown_outlasts_a_recrawl_that_finds_new_text(agency, owner, serve):
    server = serve({"/sitemap.xml": sitemap(["/fees"]), "/fees": page("Fees")})
    build.site(agency, "parks", server.host)
    crawler = build.crawler(agency, f"{server.url}/")
    run(crawler)
    takedown = take_down(f"{server.url}/fees", "Wrong", "someone", agency)
    server.replies["/fees"] = page("New fees")
    run(crawler, everything=True)
    assert found("parks") == []
    undo(takedown, "someone")
    assert found("parks", "new") == [f"{server.url}/fees"]


def test_records_at_parts_of_one_page_are_answered_for_one_by_one(agency, site, crawler):
    urls = [f"{FEES}#{part}" for part in ("adults", "staff", "children")]
    build.indexed(crawler, {url: {"title": url} for url in urls})
    Page.objects.update(crawler=None)
    Page.objects.filter(url=urls[1]).update(user_segment="staff")
    site.pushed_sources.add(crawler.source)
    answers = [diagnose(url, agency) for url in urls]
    assert [answer.page.url for answer in answers] == urls
    assert [answer.code for answer in answers] == ["showing", "restricted", "showing"]
