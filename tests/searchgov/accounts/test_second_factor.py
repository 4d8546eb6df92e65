import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from django.core.management import CommandError, call_command
from django.test import Client

from searchgov.accounts.adapters import SIGNED_IN_AT
from searchgov.accounts.links import login_link, password_link
from tests.support.accounts import (
    app_code,
    choose_password,
    give_app,
    give_password,
    is_in,
    mailed_link,
    sign_in,
    signed_in,
)

CHALLENGE = "/accounts/2fa/authenticate/"
SET_UP = "/accounts/2fa/totp/activate/"
WAYS_IN = {
    "password": sign_in,
    "link": lambda client, user: client.get(login_link(user)),
    "reset": lambda client, user: choose_password(client, password_link(user)),
}
every_way_in = pytest.mark.parametrize("enter", WAYS_IN.values(), ids=WAYS_IN)


@pytest.fixture
def user(owner, agency):
    agency.requires_second_factor = True
    agency.save()
    give_password(owner)
    return owner


def set_up_app(client):
    secret = client.get(SET_UP).context["form"].secret
    return client.post(SET_UP, {"code": app_code(secret)})


@every_way_in
def test_every_way_in_asks_for_the_code(client, user, enter):
    give_app(user)
    assert enter(client, user).url == CHALLENGE
    client.post(CHALLENGE, {"code": "abcdef"})
    assert not is_in(client)

    client.post(CHALLENGE, {"code": app_code()})
    assert is_in(client)


@every_way_in
def test_where_it_is_required_nothing_opens_until_an_app_is_set_up(client, user, enter):
    enter(client, user)
    for path in ("/admin/", "/admin/tenants/searchsite/", "/admin/autocomplete/"):
        assert client.get(path).url == client.post(path).url == SET_UP

    assert set_up_app(client).url == "/accounts/2fa/recovery-codes/"
    assert is_in(client)


def test_someone_without_an_app_can_still_sign_out(user):
    assert signed_in(user).post("/admin/logout/").url == "/accounts/login/"


def test_setting_up_an_app_ends_sessions_that_were_opened_without_it(
    client, user, django_capture_on_commit_callbacks
):
    earlier = signed_in(user)
    sign_in(client, user)
    with django_capture_on_commit_callbacks(execute=True):
        set_up_app(client)
    assert earlier.get("/admin/").url.startswith("/admin/login/")


def test_an_old_session_must_prove_itself_before_turning_the_app_off(client, user):
    sign_in(client, user)
    set_up_app(client)
    session = client.session
    session[SIGNED_IN_AT] -= 301
    session.save()
    assert "reauthenticate" in client.post("/accounts/2fa/totp/deactivate/").url


@pytest.mark.parametrize("kind", ["app", "recovery"])
def test_a_code_works_once(user, kind):
    give_app(user)
    code = app_code() if kind == "app" else RecoveryCodes.activate(user).get_unused_codes()[0]
    clients = [Client(), Client()]
    for client in clients:
        sign_in(client, user)
        client.post(CHALLENGE, {"code": code})
    assert [is_in(client) for client in clients] == [True, False]


def test_guessing_codes_is_throttled_across_sign_ins(client, user):
    give_app(user)
    for _ in range(5):
        client.get(login_link(user))
        client.post(CHALLENGE, {"code": "abcdef"})
    assert "Too many failed" in client.post(CHALLENGE, {"code": app_code()}).text


def test_support_can_reset_it_which_signs_the_user_out_and_tells_them(user):
    give_app(user)
    client = signed_in(user)
    call_command("reset_second_factor", user.email, "--dry-run")
    assert is_in(client)

    call_command("reset_second_factor", user.email)

    assert client.get("/admin/").url.startswith("/admin/login/")
    assert mailed_link(user).endswith("/accounts/2fa/")
    with pytest.raises(CommandError, match="has not set up"):
        call_command("reset_second_factor", user.email)
