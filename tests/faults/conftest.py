"""One running service for each file of tests, and websites slow enough to be interrupted."""

import itertools

import pytest

from tests.support.service import Install, eventually
from tests.support.web_server import page, sitemap

PAGES = 60
numbers = itertools.count()


class Website:
    """A site and crawler of their own, on a website of PAGES pages that all mention otters."""

    def __init__(self, install, serve, delay):
        paths = [f"/page-{number}" for number in range(PAGES)]
        pages = {path: page(f"Otter {path}") for path in paths}
        self.server = serve({"/sitemap.xml": sitemap(paths), **pages})
        self.urls = sorted(self.server.url + path for path in paths)
        self.install, self.handle = install, f"site{next(numbers)}"
        self.site = install.add_site(self.handle, self.server.url, delay)

    @property
    def fetches(self):
        return [request for request in self.server.log if request.path.startswith("/page-")]

    def crawl_a_part(self):
        self.install.run("crawl", self.handle)
        eventually(lambda: len(self.fetches) >= PAGES / 3)
        assert len(self.fetches) < PAGES

    def found(self):
        return sorted(self.install.found(self.site, "otter"))

    def reports(self):
        """The rows of each report that was mailed."""
        return self.install.reports(f"{self.handle}@example.gov")

    def assert_undisturbed(self):
        self.install.run("status", "--wait")
        assert self.reports() == [[(url, "indexed") for url in self.urls]]
        assert self.found() == self.urls


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    with Install(tmp_path_factory.mktemp("faults") / "data") as install:
        yield install.up()


@pytest.fixture
def website(install, serve):
    return Website(install, serve, delay=0.1)


@pytest.fixture
def crawled(install, serve):
    website = Website(install, serve, delay=0)
    install.report(website.handle)
    return website
