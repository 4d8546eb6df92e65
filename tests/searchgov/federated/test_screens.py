"""The Admin Center's screens for keys, Sources and Types."""

import re

import pytest

from indexing.models import Record
from tenants.models import ApiKey, Role, Source
from tests.searchgov.federated.conftest import Job
from tests.support import build

KEYS, SOURCES = "/admin/tenants/apikey/", "/admin/tenants/source/"


@pytest.fixture
def staff(client, owner):
    client.force_login(owner)
    return client


def act(staff, screen, action, rows, **more):
    chosen = [row.pk for row in rows]
    return staff.post(screen, {"action": action, "_selected_action": chosen, **more}, follow=True)


def test_a_key_is_shown_once_keeps_its_rights_and_can_be_revoked(staff, agency, job):
    shown = staff.post(f"{KEYS}add/", {"agency": agency.pk, "name": "New", "source": job.source.pk})
    secret = re.search(r"sgk_\w+", shown.text)[0]
    key, job.authorization = ApiKey.objects.get(name="New"), f"Bearer {secret}"
    assert "no-store" in shown["Cache-Control"]
    assert secret not in staff.get(KEYS).text + staff.get(f"{KEYS}{key.pk}/change/").text

    staff.post(f"{KEYS}{key.pk}/change/", {"name": "Renamed", "can_write": "on", "source": ""})
    assert ApiKey.objects.get(name="Renamed").source == job.source
    assert job.post("a").status_code == 403
    act(staff, KEYS, "revoke", [key])
    assert job.call("GET", "records").status_code == 401


def test_an_editor_cannot_issue_a_key(client, agency):
    client.force_login(build.member(agency, Role.EDITOR))
    assert client.post(f"{KEYS}add/", {"agency": agency.pk, "name": "Mine"}).status_code == 403


def test_renaming_to_a_taken_name_is_explained(staff, job, crawler):
    reply = staff.post(f"{SOURCES}{job.source.pk}/change/", {"name": "Website"})
    assert "already" in reply.text


def test_deleting_says_what_would_go_and_names_a_crawler_in_the_way(staff, job, crawler):
    job.push("a")
    reply = staff.post(f"{SOURCES}{crawler.source_id}/delete/", {"post": "yes"})
    assert f"The crawler “{crawler}”" in reply.text
    assert "1 pushed record" in staff.get(f"{SOURCES}{job.source.pk}/delete/").text
    act(staff, SOURCES, "delete_selected", [job.source], post="yes")
    assert (Record.objects.count(), list(Source.objects.all())) == (0, [crawler.source])


def test_merging_asks_which_stays_and_explains_a_refusal(staff, agency, job):
    blog = Job(agency, "Blog", limited=True)
    job.push("a")
    both, keep = [job.source, blog.source], {"confirmed": "yes", "keep": blog.source.pk}
    assert "Which one stays?" in act(staff, SOURCES, "merge", both).text
    assert "Revoke it first" in act(staff, SOURCES, "merge", both, **keep).text
    act(staff, KEYS, "revoke", [blog.key])
    assert "Merged" in act(staff, SOURCES, "merge", both, **keep).text
    assert Record.objects.get().page.source == Source.objects.get() == blog.source
