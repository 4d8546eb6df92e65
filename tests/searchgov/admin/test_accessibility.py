"""axe-core on every admin screen and sign-in page."""

from urllib.parse import urlsplit

import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from axe_playwright_python.sync_playwright import Axe
from django.contrib.staticfiles import finders
from django.test import Client

from searchgov.accounts.links import password_link
from tenants.models import User
from tests.support.accounts import give_app, give_password, sign_in, signed_in
from tests.support.screens import main_of, routes
from tests.support.tenant import Tenant
from tests.support.web_server import page


@pytest.fixture
def violations(tab, db):
    """Checks a response in the browser. No server runs, so the rows need not be committed."""
    shown = {}

    def answer(route):
        path = urlsplit(route.request.url).path
        if path.startswith("/static/"):
            route.fulfill(path=finders.find(path.removeprefix("/static/")))
        else:
            route.fulfill(**shown.get(path, {"status": 404}))

    def show(path, response):
        shown[path] = {"body": response.content, "content_type": response["Content-Type"]}

    def check(response):
        path = response.request["PATH_INFO"]
        show(path, response)
        tab.goto(f"http://localhost{path}")
        found = Axe().run(tab, options={"resultTypes": ["violations"]}).response["violations"]
        return [f"{path} {each['id']}: {each['nodes'][0]['html'][:150]}" for each in found]

    show("/admin/jsi18n/", signed_in(User.objects.for_email("a@example.gov")).get("/admin/jsi18n/"))
    tab.route("**/*", answer)
    return check


def test_every_admin_screen_is_accessible(violations, serve):
    tenant = Tenant("parks", serve({"*": page("Home")}).url)
    owner = signed_in(tenant.admin)
    operator = signed_in(User.objects.create(email="operator@example.gov", is_operator=True))
    found, seen = [], set()
    for route in routes():
        response = (operator if route.is_for_operators else owner).get(route.url(tenant))
        if not main_of(response):
            continue
        # An add form is its change form emptied, and the other two vary only in their words.
        is_alike = route.name.endswith(("_add", "_delete", "_history"))
        look = (route.name.rpartition("_")[2], response.templates[0].name) if is_alike else route
        if look not in seen:
            seen.add(look)
            found += violations(response)
    assert not found, "\n".join(found)


def test_every_sign_in_page_is_accessible(violations, owner):
    give_password(owner)
    outside, inside = Client(), Client()
    sign_in(inside, owner)
    pages = [
        sign_in(outside, owner, "wrong"),
        outside.get("/accounts/password/reset/"),
        outside.get(password_link(owner), follow=True),
        *(inside.get(f"/accounts/{path}/") for path in ("password/change", "2fa/totp/activate")),
    ]
    give_app(owner)
    RecoveryCodes.activate(owner)
    pages += [inside.get(f"/accounts/{path}/") for path in ("2fa", "2fa/recovery-codes")]
    pages += [sign_in(outside, owner, follow=True)]

    assert {response.status_code for response in pages} == {200}
    found = [violation for response in pages for violation in violations(response)]
    assert not found, "\n".join(found)
