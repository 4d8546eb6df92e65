"""Limits of docs/limits.md at and just past their edge, where the feature's own tests do not go."""

from datetime import date, timedelta

import pytest

from indexing.crawl import errands, traps
from indexing.report import sending
from searchgov.admin.site_tasks.analytics import MAX_DAYS
from searchgov.federated.best_bets import MAX_KEYWORDS, MAX_LINKS
from searchgov.federated.oauth import MAX_EXCHANGE_BYTES
from searchgov.federated.search_fields import MAX_FILTER_VALUES
from tests.searchgov.federated.conftest import Job
from tests.support import build, crawling
from tests.support.web_server import Reply, page, sitemap

pytestmark = pytest.mark.parametrize("past", [0, 1])


def test_segments_in_a_path(past):
    path = "/".join(f"part{number}" for number in range(traps.MAX_SEGMENTS + past))
    assert bool(traps.growing_path(f"https://example.gov/{path}", False)) == past


def test_pages_of_one_pattern(crawler, monkeypatch, past):
    monkeypatch.setattr(traps, "MAX_FAMILY", 3)
    links = [f"https://example.gov/item/{number}" for number in range(1, 4 + past)]
    assert (
        len(traps.cut_links(crawler, "https://example.gov/item/0", "News", False, 1, links)) == past
    )


def test_sitemaps_in_a_run(agency, serve, monkeypatch, past):
    monkeypatch.setattr(errands, "MAX_SITEMAPS", 3)
    parts = "".join(f"<sitemap><loc>/{n}.xml</loc></sitemap>" for n in range(2 + past))
    index = Reply(f"<sitemapindex>{parts}</sitemapindex>", headers={"Content-Type": "text/xml"})
    server = serve({"/index.xml": index, "/0.xml": sitemap(["/a"]), "/a": page("A")})
    crawl = crawling.run(build.crawler(agency, server.url, sitemap_urls=f"{server.url}/index.xml"))
    assert crawl.visits.filter(detail__contains="at most 3 sitemaps").count() == past


def test_an_attached_report(crawler, monkeypatch, past):
    crawl = crawler.crawls.create()
    monkeypatch.setattr(sending, "ZIP_ABOVE_BYTES", 0)
    monkeypatch.setattr(sending, "LINK_ABOVE_BYTES", len(sending._attachment(crawl)[1]) - past)
    assert sending._attachment(crawl)[0].endswith(".zip") != past


def test_an_analytics_range(client, owner, site, past):
    client.force_login(owner)
    last = date(2026, 1, 1)
    days = {"first": last - timedelta(MAX_DAYS - 1 + past), "last": last}
    reply = client.get(f"/admin/tenants/searchsite/{site.pk}/analytics/", days)
    assert ("at most two years" in reply.text) == past


def test_the_size_of_a_form(client, db, settings, past):
    body = "login=".ljust(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + past, "a")
    reply = client.post("/accounts/login/", body, "application/x-www-form-urlencoded")
    assert reply.status_code == (400 if past else 200)


def test_a_token_request(agency, past):
    job = Job(agency)
    body = f'{{"grant_type": "client_credentials", "client_secret": "{job.secret}"}}'
    reply = job.call("POST", "/oauth/tokens", body.ljust(MAX_EXCHANGE_BYTES + past).encode())
    assert reply.status_code == (413 if past else 200)


@pytest.mark.parametrize("field", ["keywords", "links"])
def test_a_best_bets_keywords_and_links(site, field, past):
    link = {"title": "Fees", "url": "https://www.example.gov/fees"}
    lists = {
        "keywords": [f"k{number}" for number in range(MAX_KEYWORDS + past)],
        "links": [link] * (MAX_LINKS + past),
    }
    bet = link | {"description": "What it costs.", "keywords": ["fees"], field: lists[field]}
    reply = Job(site.agency).call("POST", "/api/v2/guide/sites/parks/best_bets", {"best_bet": bet})
    assert reply.status_code == (422 if past else 201)


def test_values_in_a_search_filter(agency, past):
    job = Job(agency)
    sources = ",".join([job.source.ulid] * (MAX_FILTER_VALUES + past))
    query = f"query=a&filter[locales]=en-us&filter[external_source_ids]={sources}"
    assert job.call("GET", f"/api/v2/guide/search?{query}").status_code == (400 if past else 200)
