"""The screens under a site, and the lists of what staff curate."""

from datetime import datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from ranking.models import QueryDay, SiteDay
from searchgov.admin.tasks import admin_url
from searchgov.workflows.relaunch import clone, go_live
from tenants.models import Alert, Role, SearchSite
from tests.support import build
from tests.support.admin_forms import submit, text_of
from tests.support.browser import assert_accessible

FEES, OLD = "https://www.example.gov/fees", "https://www.example.gov/old.pdf"
CSV = b"Title,URL,Description,StartDate\nPay <i>now</i>,https://a.gov/pay,How to pay,01/02/2027"


@pytest.fixture(autouse=True)
def signed_in(client, owner):
    client.force_login(owner)


@pytest.fixture
def busy(site, crawler):
    pages = {
        FEES: {"title": "Fees <script>", "body": "Entry fees"},
        OLD: {"title": "Prices", "body": "Old fees", "file_type": "pdf"},
    }
    build.indexed(crawler, pages)
    today = datetime.now(site.agency.zone).date()
    SiteDay.objects.create(site=site, day=today, searches=10, no_results=2, clicks=4)
    QueryDay.objects.create(site=site, day=today, query="fees", searches=8, clicks=4)
    QueryDay.objects.create(site=site, day=today, query="=niño & co", searches=2, no_results=2)
    return site


def curate(site):
    site.best_bets.create(title="Pay", url=FEES, description="Fees")
    site.synonyms.create(words="car, auto")
    site.routed_queries.create(keywords="jobs", url=FEES)
    site.collections.create(name="Forms", prefixes="www.example.gov/forms")
    site.blocked_suggestions.create(phrase="rude")
    site.saved_checks.create(query="fees", url=FEES)
    Alert.objects.create(site=site, title="Closed", text="Snow")


def test_the_preview_says_why_a_page_is_not_higher_and_logs_nothing(client, busy):
    response = client.get(admin_url(busy, "preview", query="fees", url=OLD))
    assert "It is result 2." in text_of(response)
    assert "web pages are preferred" in text_of(response)
    assert "&lt;script&gt;" in response.text
    assert SiteDay.objects.get().searches == 10


def test_the_preview_says_why_a_page_is_not_on_the_site_at_all(client, busy):
    busy.domains.create(prefix=OLD, is_excluded=True)
    response = client.get(admin_url(busy, "preview", query="fees", url=OLD))
    assert "Domain" in response.context["standing"].sentence


def test_an_alerts_times_are_in_the_agencys_zone(client, site):
    submit(client, admin_url(Alert, "add"), title="T", text="T", ends_at="2027-01-05T09:30")
    assert Alert.objects.get().ends_at.isoformat() == "2027-01-05T14:30:00+00:00"
    assert "2027-01-05T09:30" in client.get(admin_url(Alert.objects.get(), "change")).text


def test_an_import_is_previewed_and_then_confirmed(client, site):
    url = admin_url(site, "import_best_bets")
    unclear = client.post(url, {"file": SimpleUploadedFile("bets.csv", CSV)})
    assert "Row 2: StartDate: “01/02/2027” could be" in text_of(unclear)
    again = {"previewed": unclear.context["form"].cleaned_data["previewed"], "order": "day"}
    assert "From Feb. 1, 2027" in text_of(client.post(url, again))
    assert not site.best_bets.exists()
    client.post(url, again | {"confirm": "Import"})
    assert b"Pay now" in client.get(admin_url(site, "export_best_bets")).getvalue()


def test_a_search_in_analytics_is_one_click_from_a_best_bet(client, busy):
    response = client.get(admin_url(busy, "analytics"))
    assert "Click-through40%" in text_of(response)
    link = f"/bestbet/add/?site={busy.pk}&amp;keywords=%3Dni%C3%B1o%20%26%20co"
    assert link in response.text


def test_the_export_keeps_a_search_from_running_as_a_formula(client, busy):
    exported = client.get(admin_url(busy, "analytics_csv", list="no-results")).getvalue()
    assert exported.decode("utf-8-sig").splitlines()[1:] == ["'=niño & co,2,2,0,0"]


@pytest.mark.parametrize(
    ("first", "last", "said"),
    [
        ("2027-02-01", "2027-01-01", "ends before it starts"),
        ("2025-01-01", "2027-01-02", "at most two years"),
        ("soon", "", "valid date"),
        ("2020-01-01", "2020-12-31", "Nobody searched"),
    ],
)
def test_a_range_with_nothing_to_show_says_why(client, site, first, last, said):
    assert said in text_of(client.get(admin_url(site, "analytics", first=first, last=last)))


def test_the_monthly_mail_can_be_stopped(client, site):
    submit(client, admin_url(site, "analytics"))
    assert "You do not get a summary" in text_of(client.get(admin_url(site, "analytics")))


def test_a_relaunch_from_clone_to_going_back(client, busy):
    submit(client, admin_url(busy, "clone"))
    copy = SearchSite.objects.get(handle="parks-sandbox")
    copy.domains.create(prefix=OLD, is_excluded=True)
    assert "differ for 1 of 2" in text_of(client.get(admin_url(copy, "compare")))
    assert "old.pdf (left out)" in text_of(client.get(admin_url(copy, "go_live")))
    submit(client, admin_url(copy, "go_live"), confirm="Go")
    assert busy.domains.count() == 2
    version = {"version": busy.earlier_settings.get().pk}
    for _double_click in range(2):
        client.post(admin_url(busy, "go_back"), version)
    assert busy.domains.count() == 1


@pytest.mark.parametrize("task", ["clone", "go_live", "go_back"])
def test_relaunching_is_for_admins(client, agency, site, task):
    client.force_login(build.member(agency, Role.EDITOR))
    assert client.get(admin_url(clone(site, "trial", "tester"), task)).status_code == 404


def test_a_check_runs_as_it_is_saved(client, busy, owner):
    submit(client, reverse("admin:searchgov_savedcheck_add"), query="fees", url=OLD, top=1)
    check = busy.saved_checks.get()
    assert (check.position, check.is_passing, check.owner) == (2, False, owner)


@pytest.mark.parametrize(
    ("model", "fields", "said"),
    [
        ("bestbet", {"title": "T", "description": "D", "url": FEES.upper()}, "already has a best"),
        ("routedquery", {"keywords": "work, Jobs", "url": OLD}, "“Jobs” already goes to"),
        ("alert", {"title": "T", "text": "T"}, "already has an alert"),
        ("collection", {"name": "N", "prefixes": "a b"}, "is not a web address"),
        ("collection", {"name": "N", "prefixes": "a.gov", "number": 1}, "already exists"),
        ("synonym", {"words": "car"}, "at least two"),
    ],
)
def test_a_mistake_gets_a_plain_message(client, site, model, fields, said):
    curate(site)
    assert said in text_of(submit(client, reverse(f"admin:tenants_{model}_add"), **fields))


def test_screens_that_are_full_of_results_pass_axe(client, busy, live_server, tab):
    curate(busy)
    copy = clone(busy, "trial", "tester")
    copy.synonyms.all().delete()
    go_live(copy.sandbox, "tester")
    copy.domains.create(prefix=OLD, is_excluded=True)
    session = client.cookies["sessionid"].value
    tab.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    for path in [
        admin_url(busy, "preview", query="fees", url=OLD),
        *(admin_url(busy, task) for task in ["analytics", "go_back"]),
        admin_url(copy, "compare"),
        admin_url(busy, "import_best_bets"),
    ]:
        assert tab.goto(live_server.url + path).ok
        assert_accessible(tab)
    tab.set_input_files("#id_file", {"name": "b.csv", "mimeType": "text/csv", "buffer": CSV})
    tab.select_option("#id_order", "day")
    tab.click("text=Preview the import")
    tab.wait_for_selector("text=Ready to import")
    assert_accessible(tab)


def test_an_engine_outage_gets_a_plain_message(client, busy, settings, serve):
    settings.MEILISEARCH_URL = serve({}).url
    shown = text_of(client.get(admin_url(busy, "preview", query="fees"), follow=True))
    assert "The search engine is not answering" in shown
