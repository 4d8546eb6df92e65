from datetime import UTC, datetime, timedelta

import pytest

from searchgov.public import clients
from tests.support import build

HOME = "https://www.example.gov"
LONG_AGO = datetime(2020, 3, 4, tzinfo=UTC)


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    clients._counts.cache_clear()


@pytest.fixture
def pages(agency, crawler):
    """Five English pages about permits, from two sources, and one in Spanish."""
    lately = datetime.now(UTC) - timedelta(days=2)
    pdf = {"file_type": "pdf", "mime_type": "application/pdf"}
    build.indexed(
        crawler,
        {
            "/permits": {
                "title": "Camping permits",
                "body": "Apply for a permit to camp in the back country.",
                "published": LONG_AGO,
                "updated": LONG_AGO,
                "keywords": ["Camping"],
                "image_url": f"{HOME}/tent.png",
            },
            "/news/fishing": {"title": "Fishing", "body": "New permit rules.", "updated": lately},
            "/newsletter": {"title": "Newsletter", "body": "Parking permit prices rise."},
            "/forms/boat.pdf": {"title": "Boat form", "body": "A permit for a boat.", **pdf},
            "/es/permisos": {"title": "Permisos", "body": "Pida un permiso.", "language": "es"},
        },
    )
    library = build.crawler(agency, source="Library, main", type="Report")
    report = {"title": "Boat survey", "body": "Permit numbers.", "updated": lately, **pdf}
    build.indexed(library, {"https://docs.example.gov/survey.pdf": report})


@pytest.fixture
def site(agency, pages):
    return build.site(agency, "parks", "example.gov", name="Parks")


@pytest.fixture
def many_trails(crawler):
    trails = {f"/trails/{n}": {"title": f"Trail {n}", "body": f"{n} miles"} for n in range(45)}
    build.indexed(crawler, trails)


@pytest.fixture
def engine_down(settings, serve):
    def break_it():
        settings.MEILISEARCH_URL = serve({}).url  # answers every POST with 501

    return break_it


def add_bet(site, title="Permit office", path="/office", **fields):
    fields = {"description": "Ask a ranger.", **fields}
    return site.best_bets.create(title=title, url=HOME + path, **fields)
