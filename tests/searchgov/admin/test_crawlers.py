import lxml.html
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from indexing.crawl import control
from indexing.models import Content, Crawl, Crawler, Page
from searchgov.admin.crawler_tasks import set_up, url_list
from searchgov.admin.tasks import admin_url
from searchgov.workflows.relaunch import clone
from tenants.models import ApiKey, Role, User
from tests.support import build
from tests.support.accounts import signed_in
from tests.support.admin_forms import submit, text_of
from tests.support.crawling import finish, run, served
from tests.support.web_server import page, sitemap

PATHS = [f"/news/{number}" for number in range(12)]


@pytest.fixture
def server(serve):
    return serve({"/sitemap.xml": sitemap(PATHS), **{path: page(path) for path in PATHS}})


@pytest.fixture
def crawler(agency, owner, server):
    return build.crawler(agency, f"{server.url}/")


@pytest.fixture
def client(owner):
    return signed_in(owner)


def press(client, row, task, **data):
    return text_of(client.post(admin_url(row, task), data, follow=True))


def test_a_rule_that_drops_pages_is_saved_only_after_they_are_shown(client, crawler, server):
    run(crawler)
    url = admin_url(crawler, "change")
    warning = submit(client, url, deny_patterns="/news/1")
    assert "remove 3 of the 12 pages" in text_of(warning)
    assert f"{server.url}/news/11" in warning.text
    assert Crawler.objects.get().deny_patterns == ""

    form = lxml.html.fromstring(warning.text).xpath("//*[@id='content']//form")[0]
    assert client.post(url, dict(form.form_values())).status_code == 302
    assert Crawler.objects.get().deny_patterns == "/news/1"


def test_a_rule_that_drops_nothing_is_saved_at_once(client, crawler):
    run(crawler)
    submit(client, admin_url(crawler, "change"), deny_patterns="/print/")
    assert Crawler.objects.get().deny_patterns == "/print/"


def test_a_changed_website_must_be_proved_again(client, crawler, serve):
    control.vouch(crawler.websites.get(), "support")
    other = serve({"/": page("Home")})
    change = {"websites-0-url": other.url}
    submit(client, admin_url(crawler, "change"), **change)
    assert not crawler.websites.get().is_verified
    assert "found no verification tag" in press(client, crawler, "verify")

    other.replies["/"] = page("Home", head=crawler.verification_tag)
    submit(client, admin_url(crawler, "change"), _verify="")
    assert crawler.websites.get().is_verified


def test_staging_pages_cannot_be_shown_on_a_site_that_has_a_sandbox(client, crawler, site):
    sandbox, url = clone(site, "parks-new", "someone"), admin_url(crawler, "change")
    assert "is live" in text_of(submit(client, url, is_preview="on", preview_sites=site.pk))
    submit(client, url, is_preview="on", preview_sites=sandbox.pk)
    assert list(crawler.preview_sites.all()) == [sandbox]


def test_only_an_operator_vouches(client, agency):
    crawler = build.crawler(agency, "https://www.example.gov/", vouched=False)
    url, data = admin_url(crawler, "vouch"), {"website": "https://www.example.gov/"}
    assert client.post(url, data).status_code == 403
    assert not crawler.websites.get().is_verified
    signed_in(User.objects.create(email="it@example.gov", is_operator=True)).post(url, data)
    assert crawler.websites.get().is_vouched


def test_an_editor_reindexes_but_changes_no_setting(agency, crawler):
    editor = signed_in(build.member(agency, Role.EDITOR))
    assert "Waiting to start" in press(editor, crawler, "crawl_now", everything="")
    assert crawler.crawls.get().extent == Crawl.Extent.ALL
    assert editor.post(admin_url(crawler, "change"), {"name": "Mine"}).status_code == 403
    assert editor.post(admin_url(crawler, "pause")).status_code == 404


def test_pause_resume_and_cancel(client, crawler):
    press(client, crawler, "pause")
    assert "is paused. Resume it first" in press(client, crawler, "crawl_now")
    press(client, crawler, "resume")
    client.get(admin_url(crawler, "crawl_now"))
    assert not crawler.crawls.exists()
    press(client, crawler, "crawl_now")
    press(client, crawler, "cancel")
    assert crawler.crawls.get().state == Crawl.State.CANCELLED


@pytest.mark.parametrize(("decision", "left"), [("approve", 1), ("reject", 12)])
def test_held_changes_are_decided_in_one_click(client, crawler, server, decision, left):
    run(crawler)
    server.replies["/sitemap.xml"] = sitemap(PATHS[:1])
    crawl = run(crawler)
    assert "changes are held" in text_of(client.get("/admin/"))
    assert "11 changes are held" in text_of(client.get(f"/admin/indexing/crawl/{crawl.pk}/change/"))
    press(client, crawl, decision)
    assert len(served(crawler)) == left
    assert "no held changes" in press(client, crawl, decision)


def test_a_report_filters_its_rows_and_downloads(client, crawler, server):
    del server.replies["/news/3"]
    crawl = control.start(crawler, "someone")
    assert client.get(admin_url(crawl, "live_progress")).status_code == 200
    finish(crawl)
    assert client.get(admin_url(crawl, "live_progress")).status_code == 204
    rows = client.get(admin_url(crawl, "change", rows="reason-not_found")).context["rows"]
    assert [visit.url for visit in rows] == [f"{server.url}/news/3"]
    assert len(client.get(admin_url(crawl, "report")).getvalue().splitlines()) == 13


def upload(client, crawler, text, **data):
    return press(client, crawler, "add_addresses", file=SimpleUploadedFile("a.csv", text), **data)


def test_pasted_and_uploaded_addresses_are_indexed(client, crawler, server):
    table = f"\ufeffTitle;URL\r\nOne;{server.url}/news/1\r\n\r\n".encode()
    upload(client, crawler, table, addresses=" /news/2 ")
    finish(crawler.crawls.get())
    assert set(served(crawler)) == {"/news/1", "/news/2"}


def test_a_list_with_bad_lines_adds_nothing_unless_told_to_skip_them(client, crawler):
    lines = b"/news/1\nsee the website\nhttps://elsewhere.gov/a"
    refusal = upload(client, crawler, lines)
    assert "Line 2" in refusal
    assert "elsewhere.gov/a: It is outside" in refusal
    assert not Page.objects.exists()
    assert "Lines skipped: 2" in upload(client, crawler, lines, skip_problems="on")
    assert Page.objects.count() == 1


def test_a_list_just_past_a_limit_is_refused(client, crawler, monkeypatch):
    assert "is over 20 MB" in upload(client, crawler, b"a" * (url_list.MAX_FILE_BYTES + 1))
    monkeypatch.setattr(control, "MAX_LISTED_URLS", 2)
    assert "over 2 addresses" in upload(client, crawler, b"/a\n/b\n/c")
    assert not Page.objects.exists()


def test_deleting_a_crawler_says_how_many_pages_go(client, crawler):
    run(crawler)
    assert "Pages: 12" in text_of(client.get(admin_url(crawler, "delete")))
    client.post(admin_url(crawler, "delete"), {"post": "yes"})
    assert not Content.objects.exists()


def test_a_proof_ends_when_the_address_changes_by_any_means(crawler):
    website = crawler.websites.get()
    control.vouch(website, "support")
    website.url = "https://other.example.gov/"
    website.save()
    assert not crawler.websites.get().is_verified


def test_set_up_takes_a_known_source_in_any_letter_case(client, crawler):
    submit(client, admin_url(crawler, "set_up"), source="WEBSITE", type="page")
    assert (crawler.agency.source_set.count(), crawler.agency.type_set.count()) == (1, 1)
    assert crawler.crawls.exists()


@pytest.mark.parametrize("has_key", [False, True])
def test_set_up_drops_its_stand_in_source_unless_a_key_is_limited_to_it(client, crawler, has_key):
    agency, session = crawler.agency, client.session
    session[set_up.STAND_IN] = crawler.source_id
    session.save()
    if has_key:
        ApiKey(agency=agency, name="Sync", source=crawler.source).issue()
    submit(client, admin_url(crawler, "set_up"), source="Main website")
    assert (agency.source_set.count(), agency.keys.count()) == (1 + has_key, has_key)
