"""Real PostgreSQL and Meilisearch for the whole run, and the standing cast."""

import os
import shutil

import hypothesis
import pytest
from django.conf import settings
from django.contrib import admin
from django.db import connection

from indexing.index import rebuild
from indexing.index.documents import PAGES
from searchgov.embedded.data_folder import DataFolder
from searchgov.embedded.stores import start_stores
from searchgov.embedded.supervisor import Supervisor
from tenants.models import Role
from tests.support import build
from tests.support.web_server import WebServer

admin.autodiscover()
pytest_plugins = ["tests.support.browser"]

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
# Playwright keeps an event loop in the main thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"


def pytest_unconfigure():
    shutil.rmtree(settings.DATA_DIR, ignore_errors=True)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_blocker):
    """Starts the stores when the first test needs them. No id is ever used twice in a run,
    so what earlier tests left in the engine matches no later test's agency."""
    with Supervisor(DataFolder()) as supervisor:
        start_stores(supervisor)
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute("ALTER SYSTEM SET fsync = off")
            cursor.execute("SELECT pg_reload_conf()")
        connection.close()
        rebuild.create_empty(PAGES)
        yield


@pytest.fixture
def agency(db):
    return build.agency("Parks")


@pytest.fixture
def owner(agency):
    return build.member(agency, Role.ADMIN)


@pytest.fixture
def stranger(db):
    """An admin of another agency."""
    return build.member(build.agency("Roads"), Role.ADMIN)


@pytest.fixture
def site(agency):
    return build.site(agency, "parks", "www.example.gov")


@pytest.fixture
def crawler(agency, owner):
    return build.crawler(agency, "https://www.example.gov/")


@pytest.fixture
def serve():
    """Starts web servers on loopback: `serve({"/": page("Home")})`."""
    servers = []

    def start(replies, **options):
        servers.append(WebServer(replies, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
