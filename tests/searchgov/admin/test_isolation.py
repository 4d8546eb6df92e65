"""No screen shows or changes another agency's rows, and a viewer changes nothing.

Nothing here lists screens: they come from the admin site, and rows from the models.
"""

import re
from copy import copy
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest
from django.contrib import admin
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction
from django.db.models import F
from django.test import Client, RequestFactory
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from indexing.models import Page
from tenants.models import Owned, Role, User
from tenants.scoped_admin import Scoped
from tests.support.accounts import signed_in
from tests.support.screens import MODELS, SCREENS, forms_on, links_on, routes, text_of
from tests.support.tenant import OWNED, Tenant
from tests.support.web_server import WebServer, page

pytestmark = pytest.mark.django_db
every_route = pytest.mark.parametrize("route", list(routes()), ids=str)
every_screen = pytest.mark.parametrize("model", SCREENS, ids=lambda model: model.__name__)
WRITE = re.compile(r'(?:INSERT INTO|UPDATE|DELETE FROM) "(\w+)"')
HARMLESS_TABLES = {"django_session", "indexing_host"}


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    server = WebServer({"*": page("Home")})
    with django_db_blocker.unblock(), transaction.atomic():
        victim, other = Tenant("victim", server.url), Tenant("other", server.url)
        other.member("divided", Role.ADMIN)
        operator = User.objects.create(email="operator@example.gov", is_operator=True)
        world = SimpleNamespace(victim=victim, other=other, filler=f"{server.url}/typed")
        world.owner, world.operator = Visitor(victim.admin, world), Visitor(operator, world)
        world.stranger = Visitor(other.admin, world, is_blind=True)
        world.viewer = Visitor(victim.member("viewer", Role.VIEWER), world)
        world.divided = Visitor(victim.member("divided", Role.VIEWER), world)
        world.intruders = [world.stranger, world.viewer, world.divided]
        world.before = rows_outside(other.agency)
        yield world
        transaction.set_rollback(True)
    server.stop()


class Visitor:
    def __init__(self, user, world, is_blind=False):
        self.user, self.world, self.is_blind = user, world, is_blind
        self.client = signed_in(user)

    def send(self, method, url, data=None, inspect=None):
        """Make a request, and undo what it did."""
        with transaction.atomic():
            with CaptureQueriesContext(connection) as queries:
                response = getattr(self.client, method.lower())(url, data)
            written = {found[1] for query in queries if (found := WRITE.match(query["sql"]))}
            if inspect:
                inspect(response, written - HARMLESS_TABLES)
            transaction.set_rollback(True)
        self.client.cookies.pop("messages", None)
        return response

    def attempt(self, method, url, data=None, may_write=False):
        """Fail if the request shows a stranger anything of the victim's, or changes it."""
        what = f"{self.user}: {method} {url} {data or ''}"

        def inspect(response, written):
            assert response.status_code < 500, what
            if self.is_blind:
                notices = [str(notice) for notice in response.wsgi_request._messages]
                seen = f"{text_of(response)} {response.headers} {notices}"
                assert not re.findall(r".{0,60}victim.{0,60}", seen, re.I), what
            if written:
                assert may_write, f"{what} wrote to {written}"
                assert rows_outside(self.world.other.agency) == self.world.before, what
                assert not list(ties_between_agencies()), what

        return self.send(method, url, data, inspect)


def rows_outside(agency):
    found = {}
    for model in OWNED:
        rows = model.objects.exclude(**{model.agency_path: agency.pk}).order_by("pk")
        names = [field.name for field in (*model._meta.concrete_fields, *model._meta.many_to_many)]
        found[model] = list(rows.values(*set(names) - {"revision"}))  # any takedown renews all
    return found


def ties_between_agencies():
    for model in OWNED:
        for field in (*model._meta.concrete_fields, *model._meta.many_to_many):
            if field.related_model in OWNED and not model.agency_path.startswith(field.name):
                theirs = F(f"{field.name}__{field.related_model.agency_path}")
                rows = model.objects.annotate(theirs=theirs).filter(theirs__isnull=False)
                yield from rows.exclude(theirs=F(model.agency_path))


def forged(world, text):
    """The text with the victim's ids in place of the other agency's."""
    for model, row in world.other.rows.items():
        text = text.replace(str(row.pk), str(world.victim.rows[model].pk))
    return text


def forgeries(world, data):
    """The form with each id replaced by the victim's in turn, and then with all of them."""
    every = {name: [forged(world, value) for value in values] for name, values in data.items()}
    differing = [name for name in data if every[name] != data[name]]
    yield from (data | {name: every[name]} for name in differing)
    if len(differing) > 1:
        yield every


def owners_forms(world, url):
    """What the victim's admin could send from this page, reworded so that it changes something."""
    for method, action, data in forms_on(world.owner.send("GET", url), world.filler):
        reworded = {name: [v.replace("victim", "forged") for v in data[name]] for name in data}
        yield method, urljoin(url, action), reworded


def address(model, view, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=args)


@every_screen
def test_a_screen_is_scoped_or_for_operators_alone(world, model):
    screen = SCREENS[model]
    if not issubclass(model, Owned):
        assert world.owner.send("GET", address(model, "changelist")).status_code == 403
        return
    for part in (screen, *(inline(model, admin.site) for inline in screen.inlines)):
        assert isinstance(part, Scoped)
        assert not part.raw_id_fields  # they name any row whose id is typed


@every_route
def test_a_route_works_for_those_who_may_use_it(world, route):
    url = route.url(world.victim)
    may_refuse = route.name.endswith(("_add", "_delete")) or route.is_for_operators
    for visitor in (world.owner, world.operator):
        response = visitor.send("GET", url)
        if response.status_code == 405:
            response = visitor.send("POST", url)
        assert response.status_code in (200, 302) or (may_refuse and response.status_code == 403)
    for method, action, data in owners_forms(world, url):
        response = world.owner.send(method, action, data)
        assert response.status_code in (200, 302)
        if route.name.endswith("_change") and action == url:  # or later refusals prove nothing
            assert response.status_code == 302 or not response.context_data.get("errors")
    assert Client().get(url).url.startswith("/admin/login/")


@every_route
def test_the_victims_addresses_show_a_stranger_nothing_and_let_no_intruder_write(world, route):
    url = route.url(world.victim)
    forms = list(owners_forms(world, url))
    for visitor in world.intruders:
        response = visitor.attempt("GET", url)
        if visitor.is_blind and route.names_a_row:
            assert response.status_code != 200
        # Where the address names no row, an intruder may well add one to their own agency.
        may_write = not route.names_a_row and visitor is not world.viewer
        for method, action, data in forms or [("POST", url, {"post": "yes"})]:
            visitor.attempt(method, action, data, may_write)


@every_route
def test_the_victims_ids_do_nothing_in_an_intruders_own_forms_and_links(world, route):
    url = route.url(world.other)
    own_page = world.stranger.attempt("GET", url)
    for method, action, data in forms_on(own_page, world.filler, ticks_rows=True):
        if route.names_a_row and method == "POST":  # to move the victim's row here
            world.divided.attempt(method, forged(world, urljoin(url, action)), data)
        for forgery in forgeries(world, data):
            for visitor in (world.stranger, world.divided):
                visitor.attempt(method, urljoin(url, action), forgery, may_write=True)
    for link in links_on(own_page):
        path, _, query = link.partition("?")
        if forged(world, query) != query and "_changelist_filters" not in query:
            world.stranger.attempt("GET", f"{path or url}?{forged(world, query)}")
    guesses = {name: world.victim.rows[model].pk for name, model in MODELS.items()}
    asked = {"url": world.victim.rows[Page].url, "query": "fees", "site": guesses["searchsite"]}
    world.stranger.attempt("GET", url, guesses | asked)


@every_screen
def test_filters_and_searches_find_nothing_of_the_victims(world, model):
    row, url = world.victim.rows[model], address(model, "changelist")
    queries = [{"q": "vict"}, {"_facets": "1", "all": ""}, {"pk__in": row.pk}]
    for field in model._meta.concrete_fields:
        if field.is_relation:
            queries.append({f"{field.name}__pk__exact": getattr(row, field.attname) or 0})
    for query in queries:
        world.stranger.attempt("GET", url, query)


@every_screen
def test_actions_leave_the_victims_rows_alone(world, model):
    request = RequestFactory().get("/")
    request.user = world.operator.user
    chosen = [world.victim.rows[model].pk, world.other.rows[model].pk]
    for action in SCREENS[model].get_actions(request):
        asked = {"action": action, "post": "yes", "_selected_action": chosen}
        assert world.owner.send("POST", address(model, "changelist"), asked).status_code < 500
        for visitor in world.intruders:
            for extent in ({}, {"select_across": "1"}):
                may_write = visitor is not world.viewer
                visitor.attempt("POST", address(model, "changelist"), asked | extent, may_write)


def test_autocomplete_suggests_nothing_of_the_victims(world):
    suggested = ""
    for model in OWNED:
        for field in (*model._meta.concrete_fields, *model._meta.many_to_many):
            if field.related_model in SCREENS:
                asked = {"app_label": model._meta.app_label, "model_name": model._meta.model_name}
                asked["field_name"] = field.name
                suggested += world.stranger.attempt("GET", "/admin/autocomplete/", asked).text
    assert "other agency" in suggested


def test_the_shortcut_to_a_rows_public_address_leads_nowhere(world):
    for model, row in world.victim.rows.items():
        url = f"/admin/r/{ContentType.objects.get_for_model(model).pk}/{row.pk}/"
        assert world.stranger.attempt("GET", url).status_code == 404


def test_lists_take_the_same_number_of_queries_however_long_they_are(world):
    def query_counts():
        counts = {}
        for route in routes():
            if not route.names_a_row:
                for visitor in (world.owner, world.operator):
                    with CaptureQueriesContext(connection) as queries:
                        visitor.client.get(route.url(tenant))
                    counts[route.name, visitor.user.email] = len(queries)
        return counts

    tenant = copy(world.victim)
    tenant.add_rows()
    before = query_counts()
    tenant.add_rows()
    assert {
        key: (before[key], now) for key, now in query_counts().items() if now > before[key]
    } == {}


@pytest.mark.parametrize("gate", ["visible", "may"])
def test_these_tests_would_notice_a_missing_check(world, monkeypatch, gate):
    wide_open = {"visible": lambda rows, *who: rows, "may": lambda *who: True}
    monkeypatch.setattr(f"tenants.scoped_admin.{gate}", wide_open[gate])
    name = f"tenants_synonym_{'changelist' if gate == 'visible' else 'delete'}"
    (route,) = (route for route in routes() if route.name == name)
    with pytest.raises(AssertionError, match=r"victim|wrote to"):
        test_the_victims_addresses_show_a_stranger_nothing_and_let_no_intruder_write(world, route)
