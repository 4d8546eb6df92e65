import pytest
import requests

from indexing.discover.sitemaps import read_sitemap
from indexing.extract.dispatch import extract
from indexing.extract.extracted import Download
from indexing.fetch.robots import Robots
from indexing.verify.tag import TAG_NAME, find_tags
from searchgov.demo import server
from searchgov.demo.agency import start_demo
from tests.support.crawling import finish


@pytest.fixture(scope="module")
def home():
    with server.serve(0, f'<meta name="{TAG_NAME}" content="abc">') as running:
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def get(url, **headers):
    return requests.get(url, headers=headers, timeout=10)


def test_the_home_page_carries_the_verification_tag(home):
    assert find_tags(get(home).content, "text/html").in_head == ["abc"]


def test_the_sitemap_lists_exactly_the_linked_pages_and_all_have_text(home):
    (path,) = Robots(get(f"{home}/robots.txt").content).sitemaps
    urls = {entry.url for entry in read_sitemap(get(home + path).content, home + path).entries}
    pages = {url: extract(Download(url, get(url).content)) for url in urls}
    assert {link.url for page in pages.values() for link in page.links} == urls
    assert all(page.description and page.body for page in pages.values())
    assert pages[f"{home}/permits/fishing"].title == "Get a fishing permit"
    assert pages[f"{home}/files/trail-safety-guide.pdf"].title == "Trail safety guide"
    assert pages[f"{home}/es/"].language == "es"


def test_an_unchanged_page_is_not_sent_again(home):
    etag = get(f"{home}/fees").headers["ETag"]
    assert get(f"{home}/fees", **{"If-None-Match": etag}).status_code == 304


def test_only_the_sites_own_pages_are_served(home):
    assert get(f"{home}/layout.html").status_code == 404


def test_the_demo_keeps_its_settings_when_its_port_is_taken(db, monkeypatch):
    monkeypatch.setenv("SEARCHGOV_DEMO_ENDPOINT", "")
    site, crawl = start_demo()
    finish(crawl)
    site.synonyms.create(words="boat, kayak")
    same_site, crawl = start_demo()  # the first server still holds the port
    assert finish(crawl).state == "finished"
    assert same_site == site and site.synonyms.exists()
    assert crawl.crawler.pages.filter(url=site.best_bets.get().url, status="indexed").exists()
    assert {page.host for page in crawl.crawler.pages.all()} == {site.domains.get().prefix}
