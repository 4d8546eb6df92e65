import pytest
from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from indexing.models import OutgoingMail
from searchgov.accounts.links import login_link
from tenants.models import AuditEntry, Role
from tests.support import build
from tests.support.accounts import (
    PASSWORD,
    choose_password,
    give_password,
    is_in,
    mailed_link,
    sign_in,
    signed_in,
)


@pytest.fixture
def user(owner):
    give_password(owner)
    return owner


def test_a_password_signs_in_whatever_the_case_of_the_address(client, user):
    assert sign_in(client, user.email.upper()).url == "/admin/"
    assert is_in(client)


def test_the_admins_own_login_takes_no_password(client, user):
    sent = client.post("/admin/login/?next=/admin/x/", {"username": user, "password": PASSWORD})
    assert sent.url == "/accounts/login/?next=%2Fadmin%2Fx%2F"
    assert not is_in(client)


def test_signing_in_never_leads_to_another_website(client, user):
    given = {"login": user, "password": PASSWORD, "next": "https://elsewhere.example/"}
    assert client.post("/accounts/login/", given).url == "/admin/"


def test_the_admins_own_password_page_changes_nothing(user):
    new = {"old_password": PASSWORD, "new_password1": "x" * 20, "new_password2": "x" * 20}
    assert signed_in(user).post("/admin/password_change/", new).url == "/accounts/password/change/"
    user.refresh_from_db()
    assert user.check_password(PASSWORD)


@pytest.mark.parametrize("path", ["signup/", "email/", "3rdparty/signup/", "oidc/sso/login/"])
def test_nobody_can_sign_up_or_change_their_address(user, path):
    assert signed_in(user).get(f"/accounts/{path}").status_code == 404


def test_five_wrong_passwords_lock_that_account_from_every_address(client, user):
    for number in range(5):
        sign_in(Client(), user, "wrong", REMOTE_ADDR=f"192.0.2.{number}")

    assert "Too many failed" in sign_in(client, user).text
    with connection.cursor() as cursor:  # where every process sees them
        cursor.execute("SELECT count(*) FROM sign_in_attempts")
        assert cursor.fetchone()[0]
    client.get(login_link(user))
    assert is_in(client)


def test_colleagues_behind_the_same_address_are_not_locked_out(client, user):
    for number in range(40):
        sign_in(Client(), f"colleague{number % 8}@example.gov", "wrong")
    sign_in(client, user)
    assert is_in(client)


def test_one_address_cannot_try_a_password_on_endless_accounts(client, user):
    for number in range(100):
        sign_in(client, f"guess{number}@example.gov", "wrong")
    assert "Too many failed" in sign_in(client, user).text


def test_a_reset_link_works_once_and_ends_other_sessions(client, user):
    elsewhere = signed_in(user)
    client.post("/accounts/password/reset/", {"email": user.email}, HTTP_HOST="localhost:1")
    link = mailed_link(user)
    assert link.startswith(f"{settings.PUBLIC_URL}/")

    assert "too short" in choose_password(client, link, "short").text
    assert choose_password(client, link, "quite another phrase").url == "/admin/"

    assert (is_in(client), is_in(elsewhere)) == (True, False)
    assert "expired or was used" in Client().get(link).text
    assert AuditEntry.objects.filter(change="Chose a new password.").count() == 1


def test_a_reset_does_not_tell_who_has_an_account(client, user):
    known, unknown = (
        client.post("/accounts/password/reset/", {"email": email}).url
        for email in (user.email, "nobody@example.gov")
    )
    assert known == unknown
    assert [mail.to for mail in OutgoingMail.objects.all()] == [user.email]


def test_someone_who_came_by_link_can_choose_a_first_password(client, agency):
    user = build.member(agency, Role.VIEWER)
    client.get(login_link(user))
    form = client.get("/accounts/password/change/").url
    client.post(form, {"password1": PASSWORD, "password2": PASSWORD})
    assert sign_in(Client(), user).url == "/admin/"


def test_signing_out_leads_to_the_sign_in_page(user):
    client = signed_in(user)
    assert client.post("/admin/logout/").url == "/accounts/login/"
    assert not is_in(client)


@pytest.mark.parametrize("path", ["/search", "/sayt", "/api/v2/search/i14y"])
def test_searches_touch_no_session_even_for_someone_signed_in(user, site, path):
    client = signed_in(user)
    asked = {"affiliate": site.handle, "name": site.handle, "access_key": site.access_key}
    with CaptureQueriesContext(connection) as queries:
        response = client.get(path, asked | {"query": "fees", "q": "fees"})

    assert response.status_code == 200
    assert not response.cookies
    assert "Cookie" not in response.get("Vary", "")
    for table in ("django_session", "tenants_user", "sign_in_attempts"):
        assert not [query for query in queries if table in query["sql"]]
