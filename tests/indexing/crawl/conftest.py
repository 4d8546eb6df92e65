import socket

import pytest

from indexing.crawl import lane
from indexing.fetch import pace
from tests.support import build
from tests.support.web_server import page, sitemap


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(lane, "RETRY_SECONDS", 0)
    monkeypatch.setattr(pace, "FIRST_SLOWDOWN", 0.01)
    monkeypatch.setattr(pace, "MAX_SLOWDOWN", 0.02)


@pytest.fixture
def listed(agency, serve):
    """A server whose sitemap lists these pages, and a sitemap-only crawler of it."""

    def make(pages, validators=True, **settings):
        replies = {"/": page("Home"), "/sitemap.xml": sitemap(pages), **pages}
        server = serve(replies, validators=validators)
        return server, build.crawler(agency, f"{server.url}/", **settings)

    return make


@pytest.fixture
def linked(agency, serve):
    """A server with no sitemap, and a crawler that follows its links."""

    def make(replies, **settings):
        server = serve(replies)
        return server, build.crawler(agency, f"{server.url}/", follow_links=True, **settings)

    return make


@pytest.fixture
def twelve():
    words = "ant bee cat dog eel fox gnu hen ibis jay kiwi lark"
    return {f"/{word}": page(word.title(), f"The {word} lives here.") for word in words.split()}


@pytest.fixture
def example_dns(monkeypatch):
    """Every name under example.gov leads to loopback."""
    resolve = socket.getaddrinfo

    def loopback(host, *args, **options):
        return resolve("127.0.0.1" if host.endswith("example.gov") else host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback)
