"""Admin screens and sign-in pages in a browser: axe-core on all, and the width of a list."""

from mimetypes import guess_type
from pathlib import Path

import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from axe_playwright_python.sync_playwright import Axe
from django.contrib.staticfiles import finders
from django.http import HttpResponse
from django.test import Client
from django.utils import timezone

from searchgov.accounts.links import password_link
from tenants.models import User
from tests.support import build
from tests.support.accounts import give_app, give_password, sign_in, signed_in
from tests.support.screens import main_of, routes
from tests.support.tenant import Tenant
from tests.support.web_server import Reply, page


@pytest.fixture
def display(tab, serve, db):
    """Opens a response in the browser. Only copies are served, so rows need not be committed."""

    def show(response):
        headers = {"Content-Type": response["Content-Type"], "Cache-Control": "max-age=600"}
        return Reply(response.getvalue(), response.status_code, headers)

    def static_file(request):
        path = finders.find(request.path.partition("/static/")[2] or "none")
        kind = {"Content-Type": guess_type(path or "")[0], "Cache-Control": "max-age=600"}
        return Reply(Path(path).read_bytes(), headers=kind) if path else Reply(status=404)

    def open_copy(response):
        copy = f"/{len(server.replies)}{response.request['PATH_INFO']}"
        server.replies[copy] = show(response)
        tab.goto(server.url + copy)

    scripts = signed_in(User.objects.for_email("a@example.gov")).get("/admin/jsi18n/")
    axe = HttpResponse(Axe().axe_script, "text/javascript")
    server = serve({"*": static_file, "/admin/jsi18n/": show(scripts), "/axe.js": show(axe)})
    return open_copy


@pytest.fixture
def violations(tab, display):
    def check(response):
        display(response)
        tab.add_script_tag(url="/axe.js")  # by address, so that it is compiled only once
        found = tab.evaluate("axe.run({resultTypes: ['violations']}).then(all => all.violations)")
        path = response.request["PATH_INFO"]
        return [f"{path} {each['id']}: {each['nodes'][0]['html'][:150]}" for each in found]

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


@pytest.mark.parametrize("width", [1100, 1200, 1440])
def test_the_list_of_pages_needs_no_sideways_scrolling(tab, display, owner, crawler, width):
    pages = {
        f"/files/{'annual_report_' * 8}.pdf": {"title": "Annual_report_of_the_inspector_general"},
        "/fees": {"title": "Fees for camping, boating and fishing | Department of Parks"},
    }
    build.indexed(crawler, pages, reason="needs_javascript", fetched_at=timezone.now())
    tab.set_viewport_size({"width": width, "height": 900})
    display(signed_in(owner).get("/admin/indexing/page/"))
    boxes = tab.locator("html, #content-start, .results")
    assert boxes.evaluate_all("all => all.map(box => box.scrollWidth - box.clientWidth)") == [0] * 3
