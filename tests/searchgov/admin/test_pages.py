import csv
import io

import pytest
from django.core.management import call_command

from indexing.models import Page
from searchgov.admin import pages as page_screen
from searchgov.admin.tasks import admin_url
from tenants.models import Role, Takedown
from tests.searchgov.workflows.test_diagnosis import found
from tests.support import build
from tests.support.accounts import signed_in
from tests.support.admin_forms import submit, text_of

HOST = "https://www.example.gov"
PAGES = {
    "/camping/fees": {"title": "=Fees <b>", "body": "Ten dollars a night."},
    "/camping/Rules.pdf": {"title": "Rules", "body": "No fires."},
    "/fees/camping": {"title": "Prices for niños (I-130)", "body": "Five dollars."},
}


@pytest.fixture
def pages(crawler, site):
    return build.indexed(crawler, PAGES)


@pytest.fixture
def client(agency):
    return signed_in(build.member(agency, Role.EDITOR))


def listed(client, **query):
    rows = client.get(admin_url(Page, "changelist", **query)).context["cl"].result_list
    return [page.url.removeprefix(HOST) for page in rows]


@pytest.mark.parametrize(
    ("typed", "paths"),
    [
        ("rul", ["/camping/Rules.pdf"]),
        ("Camping fees", ["/camping/fees", "/fees/camping"]),
        ("/camping/", ["/camping/fees", "/camping/Rules.pdf"]),
        ("http://WWW.example.gov/camping/fees/?utm_source=x", ["/camping/fees"]),
        ("price", ["/fees/camping"]),
        ("NIÑOS i-130", ["/fees/camping"]),
        ("rules.pdf & | ! ':*\\", ["/camping/Rules.pdf"]),
    ],
)
def test_pages_are_found_by_words_folders_and_addresses(client, pages, typed, paths):
    assert listed(client, q=typed) == paths


def test_the_list_stops_counting_but_the_export_has_every_match(client, pages, monkeypatch):
    monkeypatch.setattr(page_screen, "MAX_LISTED", 2)
    assert "These are the first 2" in text_of(client.get(admin_url(Page, "changelist")))
    Page.objects.filter(pk=pages[2].pk).update(status="failed", reason="timeout")
    assert listed(client, reason="timeout") == ["/fees/camping"]
    table = client.get(admin_url(Page, "export", status__exact="indexed")).getvalue()
    rows = csv.DictReader(io.StringIO(table.decode("utf-8-sig")))
    assert [row["title"] for row in rows] == ["'=Fees <b>", "Rules"]


def test_the_answer_shows_what_was_extracted_as_text(client, pages):
    shown = text_of(client.get(admin_url(Page, "why", url="example.gov/camping/fees")))
    assert all(text in shown for text in ["Showing.", "=Fees <b>", "Ten dollars a night."])
    assert "is not a web address" in text_of(client.get(admin_url(Page, "why", url="the fees")))


def test_an_editor_overrides_a_title_and_gives_it_back(client, pages):
    for typed, title in [(" Campground  fees ", "Campground fees"), ("", "=Fees <b>")]:
        client.post(admin_url(pages[0], "retitle"), {"title": typed})
        assert Page.objects.get(pk=pages[0].pk).content.title == title


def test_chosen_pages_are_reindexed(client, pages, crawler):
    chosen = {"action": "reindex", "_selected_action": [pages[0].pk]}
    client.post(admin_url(Page, "changelist"), chosen)
    assert [visit.page for visit in crawler.crawls.get().visits.all()] == pages[:1]


def test_a_takedown_records_who_and_why_and_can_be_undone(client, pages, agency):
    submit(client, admin_url(Takedown, "add", url=pages[1].url), reason="Out of date")
    takedown = Takedown.objects.get(agency=agency)
    assert found("parks", "fires") == []
    answer = text_of(client.get(admin_url(pages[1], "change")))
    assert "taken down by editor@parks.example.gov: Out of date" in answer
    client.post(admin_url(takedown, "undo"))
    assert found("parks", "fires") == [pages[1].url]


def test_staff_cannot_take_down_for_every_agency(client):
    submit(client, admin_url(Takedown, "add"), url=HOST, reason="Rival", agency="")
    assert not Takedown.objects.exists()


@pytest.mark.parametrize(
    ("typed", "is_prefix", "said"),
    [
        ("/faq#fees", False, "/faq, whatever follows the #"),
        ("/faq?entry=fees#top", True, "/faq and everything below it"),
    ],
)
def test_a_takedown_says_when_it_is_wider_than_its_address(client, typed, is_prefix, said):
    form = admin_url(Takedown, "add")
    assert "The part after # is ignored" in text_of(client.get(form))
    ticked = {"is_prefix": "on"} if is_prefix else {}
    done = submit(client, form, url=HOST + typed, reason="Wrong", **ticked)
    assert f"Taken down: {HOST}{said}." in text_of(client.get(done.url))
    asked = [HOST + typed, "--reason=Wrong", *["--prefix"] * is_prefix]
    assert call_command("takedown", *asked) == f"Took down {HOST}{said}."
