"""What ScopedAdmin adds to the stock admin, tried on screens of this test's own."""

from datetime import UTC, datetime

import pytest
from django import forms
from django.urls import path
from django.utils import timezone

from indexing.models import Crawler
from searchgov.accounts.admin_site import SignInSite
from searchgov.urls import urlpatterns as real_urls
from tenants.models import Agency, Alert, AuditEntry, Domain, Role, SearchSite, Source, Synonym
from tenants.scoped_admin import ScopedAdmin, ScopedInline
from tests.support import build
from tests.support.accounts import signed_in

pytestmark = pytest.mark.urls(__name__)


class Domains(ScopedInline):
    model = Domain


class PlainForm(forms.ModelForm):
    like = forms.ModelChoiceField(SearchSite.objects.all(), required=False)


screens = SignInSite(name="trial")
screens.register([Agency, Alert, Crawler, Source], ScopedAdmin)
screens.register(SearchSite, ScopedAdmin, fields=["name"], inlines=[Domains])
screens.register(
    Synonym, ScopedAdmin, form=PlainForm, list_display=["id", "words"], list_editable=["words"]
)
urlpatterns = [path("trial/", screens.urls), *real_urls]


@pytest.fixture
def browser(owner):
    return signed_in(owner)


@pytest.fixture
def roads(stranger):
    return build.site(stranger.memberships.get().agency, "roads")


def url(row, view="change"):
    return f"/trial/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/{view}/"


def formset(prefix, rows):
    data = {f"{prefix}-{n}-{key}": row[key] for n, row in enumerate(rows) for key in row}
    existing = sum("id" in row for row in rows)
    return data | {f"{prefix}-TOTAL_FORMS": len(rows), f"{prefix}-INITIAL_FORMS": existing}


def test_renaming_to_a_name_in_use_is_an_error_on_the_form(browser, agency):
    _, second = (Source.objects.create(agency=agency, name=name) for name in "AB")
    assert "already exists" in browser.post(url(second), {"name": "A"}).text


def test_two_spellings_of_one_domain_are_an_error_on_the_form(browser, site):
    rows = [{"id": site.domains.get().pk, "prefix": "www.example.gov"}]
    rows += [{"prefix": "https://WWW.example.gov/"}]
    refused = browser.post(url(site), {"name": "x", **formset("domains", rows)})
    assert "duplicate" in refused.text


def test_a_clash_that_only_the_database_sees_saves_nothing_and_says_so(browser, site):
    rows = formset("domains", [{"prefix": "www.example.gov"}])  # from a page that is out of date
    assert "Nothing was saved" in browser.post(url(site), {"name": "x", **rows}, follow=True).text
    assert SearchSite.objects.get().name == "parks"


def test_a_list_does_not_let_a_viewer_edit_because_they_edit_elsewhere(browser, owner, roads):
    roads.agency.memberships.create(user=owner, role=Role.VIEWER)
    row = roads.synonyms.create(words="car, auto")
    edited = formset("form", [{"id": row.pk, "words": "a, b"}])
    assert browser.post("/trial/tenants/synonym/", {"_save": "1", **edited}).status_code == 403
    assert roads.synonyms.get().words == "car, auto"


def test_a_form_that_knows_nothing_of_agencies_is_confined_too(browser, owner, site, roads):
    add = "/trial/tenants/synonym/add/"
    assert "roads" not in browser.get(add).text

    roads.agency.memberships.create(user=owner, role=Role.ADMIN)
    mixed = {"site": site.pk, "like": roads.pk, "words": "a, b"}
    assert "must belong to the same agency" in browser.post(add, mixed).text


def test_times_are_read_and_shown_in_the_zone_of_the_rows_agency(browser, owner, roads):
    Agency.objects.filter(name="Roads").update(time_zone="Pacific/Guam")
    roads.agency.memberships.create(user=owner, role=Role.EDITOR)
    alert = Alert.objects.create(site=roads, title="Closed", text="Storm")
    given = {"site": roads.pk, "title": "Closed", "text": "Storm"}

    browser.post(url(alert), given | {"starts_at_0": "2030-01-01", "starts_at_1": "12:00"})

    assert Alert.objects.get().starts_at == datetime(2030, 1, 1, 2, tzinfo=UTC)
    shown = browser.get(url(alert)).text
    assert 'value="12:00:00"' in shown and "Pacific/Guam" in shown
    assert timezone.get_current_timezone_name() == "UTC"  # for the next request


def test_deleting_says_how_much_will_go_and_what_stands_in_the_way(browser, crawler, site):
    assert f"Crawler: {crawler}" in browser.get(url(crawler.source, "delete")).context["protected"]

    whole = browser.get(url(crawler.agency, "delete")).context
    assert not whole["protected"]  # the crawler that needs the source goes too
    assert {("crawlers", 1), ("domains", 1)} <= set(whole["model_count"])


def test_changes_are_audited_and_the_trail_outlasts_the_agency(browser, owner, agency):
    source = Source.objects.create(agency=agency, name="A")
    for name in ("A", "B"):
        browser.post(url(source), {"name": name})
    browser.post(url(agency, "delete"), {"post": "yes"})

    assert list(AuditEntry.objects.values_list("actor", "subject", "change", "agency")) == [
        (owner.email, "Agency “Parks”", "Deleted.", None),
        (owner.email, "Source “B”", "Changed Name.", None),
    ]


@pytest.mark.parametrize("query", ["access_key__startswith=a", "agency__name=x", "name=%00"])
def test_a_list_refuses_filters_that_would_spell_out_secrets_or_crash(browser, query):
    assert browser.get(f"/trial/tenants/searchsite/?{query}").status_code == 400
