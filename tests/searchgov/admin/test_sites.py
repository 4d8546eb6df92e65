import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from searchgov.admin.tasks import admin_url
from tenants.models import AuditEntry, Role, SearchSite
from tests.support import build
from tests.support.admin_forms import submit, text_of

ADD = "admin:tenants_searchsite_add"


@pytest.fixture(autouse=True)
def signed_in(client, owner):
    client.force_login(owner)


def test_an_admin_adds_a_site_with_a_domain(client):
    domain = {"domains-0-prefix": "HTTPS://Trails.Example.gov/Maps/"}
    submit(client, reverse(ADD), name="Trails", handle="trails", **domain)
    assert SearchSite.objects.get(handle="trails").domains.get().prefix == "trails.example.gov/maps"


def test_an_admin_of_one_agency_cannot_add_a_site_where_they_only_edit(client, owner):
    roads = build.agency("Roads")
    roads.memberships.create(user=owner, role=Role.EDITOR)
    submit(client, reverse(ADD), name="Roads", handle="roads", agency=roads.pk)
    assert not roads.sites.exists()


def test_an_editor_curates_but_cannot_change_the_handle(client, agency, site):
    client.force_login(build.member(agency, Role.EDITOR))
    submit(client, admin_url(site, "change"), title_weight=3, handle="other")
    site.refresh_from_db()
    assert (site.title_weight, site.handle) == (3, "parks")


@pytest.mark.parametrize("task", ["delete", "rotate_key"])
def test_an_editor_is_kept_from_the_tasks_of_admins(client, agency, site, task):
    client.force_login(build.member(agency, Role.EDITOR))
    assert client.post(admin_url(site, task), {"post": "yes"}).status_code in (403, 404)


def test_a_logo_stays_until_it_is_removed(client, site):
    picture = io.BytesIO()
    Image.new("RGB", (9, 9)).save(picture, "GIF")
    url = admin_url(site, "change")
    submit(client, url, new_logo=SimpleUploadedFile("logo.gif", picture.getvalue()))
    submit(client, url, name="Renamed")
    assert bytes(SearchSite.objects.get(name="Renamed").logo).startswith(b"\x89PNG")
    submit(client, url, remove_logo="on")
    assert not SearchSite.objects.get().logo


def test_replacing_the_key_is_audited_without_the_key(client, site):
    submit(client, admin_url(site, "rotate_key"))
    key = SearchSite.objects.get().access_key
    assert key != site.access_key
    assert key in text_of(client.get(admin_url(site, "search_box")))
    assert AuditEntry.objects.get().change == "Replaced the access key."


def test_a_key_from_elsewhere_can_be_kept(client, site):
    submit(client, admin_url(site, "rotate_key"), key=" aGVsbG8gdGhlcmUgd29ybGQ= ")
    assert SearchSite.objects.get().access_key == "aGVsbG8gdGhlcmUgd29ybGQ="


def test_deleting_says_what_will_go(client, site):
    site.synonyms.create(words="car, auto")
    warning = text_of(client.get(admin_url(site, "delete")))
    assert "Synonyms: 1" in warning
    assert "“parks” stop working" in warning
    submit(client, admin_url(site, "delete"))
    assert not SearchSite.objects.exists()


def test_two_spellings_of_one_domain_get_a_message(client, site):
    response = submit(client, admin_url(site, "change"), **{"domains-1-prefix": "WWW.example.gov/"})
    assert "duplicate" in text_of(response)
