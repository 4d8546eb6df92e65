"""Invitations, roles and removals, on the screens and by command."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import F
from django.test import Client

from indexing.models import OutgoingMail
from searchgov.workflows import people
from tenants.models import AuditEntry, Membership, Role, User
from tests.support import build
from tests.support.accounts import (
    choose_password,
    give_app,
    give_password,
    is_in,
    mailed_link,
    signed_in,
)

MEMBERS = "/admin/tenants/membership/"


@pytest.fixture
def browser(owner):
    return signed_in(owner)


@pytest.fixture
def deputy(agency):
    return join(agency, User.objects.for_email("deputy@example.gov"), Role.ADMIN).user


def join(agency, user, role):
    return agency.memberships.create(user=user, role=role)


def invite(browser, agency, email):
    asked = {"agency": agency.pk, "email": email, "role": Role.EDITOR}
    return browser.post(f"{MEMBERS}add/", asked, follow=True)


def act(browser, action, membership):
    return browser.post(MEMBERS, {"action": action, "_selected_action": membership.pk}, follow=True)


def trail(agency):
    return list(
        AuditEntry.objects.filter(agency=agency).order_by("pk").values_list("change", flat=True)
    )


def test_an_invitation_leads_to_a_password_and_into_the_agency(browser, client, agency):
    assert "Invited" in invite(browser, agency, "New@Example.gov").text
    act(browser, "invite_again", agency.memberships.get(is_invited=True))
    assert OutgoingMail.objects.count() == 2

    choose_password(client, mailed_link("new@example.gov"))

    assert "Parks" in client.get("/admin/tenants/agency/").text
    assert not agency.memberships.filter(is_invited=True)
    assert trail(agency) == ["Invited as editor."] * 2
    assert "already a member" in invite(browser, agency, "NEW@example.gov").text


def test_an_agency_sends_only_so_many_invitations_in_a_day(browser, agency, stranger, monkeypatch):
    monkeypatch.setattr(people, "MAX_INVITATIONS_A_DAY", 2)
    invite(browser, agency, "first@example.gov")
    people.remove(people.find_member(agency, "first@example.gov"), "test")
    invite(browser, agency, "second@example.gov")

    assert "at most 2 invitations" in invite(browser, agency, "third@example.gov").text
    second = people.find_member(agency, "second@example.gov")
    assert "at most 2 invitations" in act(browser, "invite_again", second).text
    with pytest.raises(CommandError, match="at most 2 invitations"):
        call_command("add_user", "third@example.gov", "--agency", "Parks")
    assert OutgoingMail.objects.count() == 2
    assert not User.objects.filter(email="third@example.gov")

    call_command("add_user", "third@example.gov", "--agency", "Roads")
    AuditEntry.objects.update(at=F("at") - timedelta(days=1))
    invite(browser, agency, "third@example.gov")
    assert OutgoingMail.objects.filter(to="third@example.gov").count() == 2


def test_inviting_reveals_nothing_of_an_account_at_another_agency(browser, agency, stranger):
    stranger.name = "Known elsewhere"
    give_password(stranger)
    give_app(stranger)

    def seen_on_inviting(email):
        pages = [invite(browser, agency, email)]
        membership = agency.memberships.get(user__email=email)
        pages += [browser.get(f"{MEMBERS}{membership.pk}/change/")]
        pages += [act(browser, "reset_second_factor", membership)]
        text = "".join(page.text.partition("<main")[2] for page in pages)
        people.remove(membership, "test")
        return re.sub(r'value="\w{64}"|\d+', "", text.replace(email, ""))

    assert seen_on_inviting(stranger.email) == seen_on_inviting("new@example.gov")
    assert mailed_link(stranger).endswith("/admin/")


@pytest.mark.parametrize("task", ["change", "delete"])
def test_the_last_admin_cannot_step_down(browser, owner, deputy, task):
    User.objects.filter(pk=deputy.pk).update(is_active=False)
    refused = browser.post(f"{MEMBERS}{owner.memberships.get().pk}/{task}/", {"role": Role.EDITOR})
    assert "is the last admin" in refused.text
    assert owner.memberships.get().role == Role.ADMIN


@pytest.mark.parametrize(("task", "done"), [("change", "Made editor."), ("delete", "Removed.")])
def test_a_crawlers_owner_needs_an_admin_as_successor(
    browser, crawler, deputy, stranger, task, done
):
    owner, agency = crawler.owner, crawler.agency
    url = f"{MEMBERS}{owner.memberships.get().pk}/{task}/"
    assert deputy.email in browser.get(url).text
    for unfit in ("", owner.pk, stranger.pk, build.member(agency, Role.EDITOR).pk):
        assert browser.post(url, {"role": Role.EDITOR, "successor": unfit}).status_code == 200
    assert trail(agency) == []

    assert browser.post(url, {"role": Role.EDITOR, "successor": deputy.pk}).status_code == 302

    assert deputy.crawlers.get() == crawler
    assert trail(agency) == [f"Handed from {owner} to {deputy}.", done]


@pytest.mark.django_db(transaction=True)
def test_two_admins_cannot_both_leave_at_once(agency, owner, deputy):
    together = threading.Barrier(2)

    def leave(membership):
        together.wait()
        with suppress(ValidationError), closing(connection):
            people.remove(membership, "test")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(leave, list(agency.memberships.all())))
    assert agency.memberships.count() == 1


def test_an_editor_cannot_invite_or_promote(agency):
    editor = build.member(agency, Role.EDITOR)
    browser = signed_in(editor)
    assert invite(browser, agency, "new@example.gov").status_code == 403
    own = f"{MEMBERS}{editor.memberships.get().pk}/change/"
    assert browser.post(own, {"role": Role.ADMIN}).status_code == 403


def test_an_admin_resets_two_step_sign_in_only_for_the_agencys_own_people(
    browser, agency, owner, deputy, stranger
):
    operator = User.objects.create(email="operator@example.gov", is_operator=True)
    join(agency, stranger, Role.VIEWER)
    join(agency, operator, Role.VIEWER)
    for membership in agency.memberships.all():
        give_app(membership.user)
        act(browser, "reset_second_factor", membership)
    assert list(User.objects.filter(authenticator=None)) == [deputy]


def test_accounts_are_for_operators_and_the_libraries_screens_for_nobody(browser, owner):
    assert browser.get(f"/admin/tenants/user/{owner.pk}/change/").status_code == 403
    for path in ("auth/group/", "mfa/authenticator/", "django_q/schedule/"):
        assert browser.get(f"/admin/{path}").status_code == 404


def test_an_operator_can_block_others_but_not_themselves(browser, owner, agency):
    call_command("add_user", "operator@example.gov", "--operator")
    operator = Client()
    choose_password(operator, mailed_link("operator@example.gov"))
    for user in User.objects.all():
        operator.post(f"/admin/tenants/user/{user.pk}/change/", {})
    assert (is_in(operator), is_in(browser)) == (True, False)
    assert trail(agency) == ["Blocked."]


def test_add_user_invites_and_changes_roles(agency):
    call_command("add_user", "new@example.gov", "--agency", "parks")
    with pytest.raises(CommandError, match="already a member"):
        call_command("add_user", "new@example.gov", "--agency", "Parks")
    call_command("add_user", "new@example.gov", "--agency", "Parks", "--role", "Admin")
    assert trail(agency) == ["Invited as editor.", "Made admin."]

    for email, name, cause in [("new", "Parks", "valid email"), ("a@b.gov", "Zoo", "no agency")]:
        with pytest.raises(CommandError, match=cause):
            call_command("add_user", email, "--agency", name)


def test_remove_user_keeps_the_same_rules_and_can_be_tried_first(crawler, owner, deputy, stranger):
    elsewhere = join(stranger.memberships.get().agency, owner, Role.VIEWER)
    with pytest.raises(CommandError, match=f"Choose a successor.*{deputy}"):
        call_command("remove_user", owner.email)
    leave = ["remove_user", owner.email, "--successor", deputy.email]
    assert "Handed the crawler" in call_command(*leave, "--dry-run")
    assert (owner.memberships.count(), AuditEntry.objects.count()) == (2, 0)

    call_command(*leave, "--agency", "Parks")
    assert list(Membership.objects.filter(user=owner)) == [elsewhere]

    call_command("remove_user", owner.email)
    assert not User.objects.filter(email=owner.email)


@pytest.mark.parametrize("task", ["change", "delete"])
def test_an_unanswered_invitation_does_not_free_the_last_admin(browser, agency, owner, task):
    people.invite(agency, "mistyped@example.gov", Role.ADMIN, owner)
    url = f"{MEMBERS}{owner.memberships.get().pk}/{task}/"
    assert "has signed in" in browser.post(url, {"role": Role.VIEWER}, follow=True).text
    assert owner.memberships.get().role == Role.ADMIN
