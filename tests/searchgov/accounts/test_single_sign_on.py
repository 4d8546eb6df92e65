"""OpenID Connect, against a small provider on loopback."""

import hashlib
import json
import runpy
import time
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from django.utils.http import urlsafe_base64_encode

from searchgov.accounts import settings as sign_in_settings
from tenants.models import User
from tests.support.accounts import PASSWORD, give_app, give_password, is_in
from tests.support.web_server import Handler, Reply

START = "/accounts/oidc/sso/login/"


def json_reply(body, status=200):
    return Reply(json.dumps(body), status, {"Content-Type": "application/json"})


class Provider:
    def __init__(self, serve):
        self.server = serve({})
        url = self.server.url
        endpoints = {
            f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token", "userinfo")
        }
        self.server.replies |= {
            "/.well-known/openid-configuration": json_reply(
                {"issuer": url, "jwks_uri": f"{url}/keys", **endpoints}
            ),
            "/token": self.token,
            "/userinfo": lambda request: json_reply(self.claims),
        }

    def token(self, request):
        sent = dict(parse_qsl(request.rfile.read(int(request.headers["Content-Length"])).decode()))
        proof = urlsafe_base64_encode(hashlib.sha256(sent["code_verifier"].encode()).digest())
        if (sent["client_secret"], proof) != ("s3cret", self.asked["code_challenge"]):
            return json_reply({"error": "invalid_grant"}, 400)
        return json_reply({"access_token": "a", "id_token": jwt.encode(self.claims, "k" * 32)})

    def sign_in(self, client, email, state=None, **claims):
        self.asked = dict(parse_qsl(urlsplit(client.get(START).url).query))
        self.claims = {"iss": self.server.url, "aud": "searchgov", "exp": time.time() + 60}
        self.claims |= {"sub": "1", "email": email, "email_verified": True} | claims
        answer = {"code": "c", "state": state or self.asked["state"]}
        return client.get(self.asked["redirect_uri"], answer)


@pytest.fixture
def provider(serve, settings, monkeypatch, db):
    monkeypatch.setattr(Handler, "do_POST", Handler.do_GET, raising=False)
    made = Provider(serve)
    monkeypatch.setenv("SEARCHGOV_OIDC_URL", f"{made.server.url}/")
    monkeypatch.setenv("SEARCHGOV_OIDC_CLIENT_SECRET", "s3cret")
    configured = runpy.run_path(sign_in_settings.__file__)
    settings.SOCIALACCOUNT_PROVIDERS = configured["SOCIALACCOUNT_PROVIDERS"]
    return made


def test_an_existing_user_signs_in_again_and_again_and_keeps_their_password(
    provider, client, owner
):
    give_password(owner)
    assert START in client.get("/accounts/login/").text
    for _ in range(2):
        assert provider.sign_in(client, owner.email.upper()).url == "/admin/"
        assert is_in(client)
        client.logout()
    assert User.objects.get().check_password(PASSWORD)


@pytest.mark.parametrize(
    "change",
    [
        {"email": "nobody@example.gov"},
        {"email_verified": False},
        {"email_verified": "false"},
        {"email_verified": None},
        {"aud": "another program"},
        {"iss": "https://elsewhere.example"},
        {"exp": 1},
        {"state": "made-up"},
    ],
    ids=str,
)
def test_anything_short_of_a_verified_known_address_is_refused(provider, client, owner, change):
    assert provider.sign_in(client, **{"email": owner.email} | change).url == "/accounts/login/"
    assert not is_in(client)
    assert User.objects.count() == 1


def test_an_identity_cannot_move_to_another_users_address(provider, client, owner, stranger):
    provider.sign_in(client, stranger.email)
    client.logout()
    provider.sign_in(client, owner.email)
    assert not is_in(client)


def test_it_does_not_replace_the_second_factor(provider, client, owner):
    give_app(owner)
    assert provider.sign_in(client, owner.email).url == "/accounts/2fa/authenticate/"


def test_a_blocked_user_stays_out(provider, client, owner):
    User.objects.update(is_active=False)
    assert provider.sign_in(client, owner.email).url == "/accounts/inactive/"


def test_a_provider_that_is_down_gets_a_plain_message(provider, client):
    provider.server.replies.clear()
    assert "did not complete" in client.get(START, follow=True).text
