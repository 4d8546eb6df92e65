import pytest

from ranking.profile import site_profile
from ranking.request import SearchRequest
from ranking.search import search
from tests.support import build


@pytest.fixture
def index(crawler):
    """`index({"/fees": {"title": "Fees"}})` makes pages searchable on the `site`."""
    return lambda pages, **page_fields: build.indexed(crawler, pages, **page_fields)


@pytest.fixture
def ask(site):
    def run(query, handle=site.handle, **options):
        return search(SearchRequest(site_profile(handle), query, **options))

    return run


@pytest.fixture
def paths(ask):
    """The results' addresses in order, without the usual host."""

    def run(query, **options):
        hits = ask(query, **options).hits
        return [hit.url.removeprefix("https://www.example.gov") for hit in hits]

    return run
