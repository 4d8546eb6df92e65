import pytest

from indexing import store
from indexing.index import engine, rebuild, writer
from indexing.index.documents import PAGES, SETTINGS
from indexing.models import Rebuild
from ranking.profile import site_profile
from ranking.request import SearchRequest
from ranking.search import search
from searchgov.embedded.supervisor import free_port
from searchgov.workflows.takedowns import take_down
from tests.support import build

PATHS = ["/a", "/b", "/c", "/d", "/e"]


@pytest.fixture
def pages(crawler, monkeypatch):
    monkeypatch.setattr(rebuild, "BATCH", 2)
    return build.indexed(crawler, {path: {"title": f"Otter {path}"} for path in PATHS})


def live_ids():
    [reply] = engine.multi_search([{"indexUid": PAGES, "filter": "keys EXISTS", "limit": 10_000}])
    return {hit["id"] for hit in reply["hits"]}


def test_changes_made_during_a_rebuild_reach_both_indexes(crawler, pages, monkeypatch):
    rebuild.begin()
    rebuild.step()
    store.withdraw([pages[0].pk])
    with monkeypatch.context() as patch:
        patch.setattr(rebuild, "step", lambda: False)
        [added] = build.indexed(crawler, {"/new": {"title": "New"}})
    expected = {page.pk for page in [*pages[1:], added]}
    assert live_ids() >= expected
    assert pages[0].pk not in live_ids()
    writer.send_changes()
    assert live_ids() == expected
    assert not writer.pages_to_rebuild()


@pytest.mark.parametrize("has_other_format", [False, True])
def test_searches_fail_until_a_lost_or_outdated_index_is_whole(pages, has_other_format):
    engine.drop(PAGES)
    if has_other_format:
        engine.configure(PAGES, SETTINGS)
    assert writer.pages_to_rebuild() == len(pages)
    writer.check_index()
    while Rebuild.objects.exists():
        with pytest.raises(engine.EngineError):
            live_ids()
        rebuild.step()
    assert live_ids() == {page.pk for page in pages}


def test_an_engine_that_lacks_pages_is_noticed(pages):
    rebuild.create_empty(PAGES)
    writer.check_index()
    writer.send_changes()
    assert live_ids() == {page.pk for page in pages}
    writer.check_index()
    assert not Rebuild.objects.exists()


def test_a_stopped_engine_is_not_taken_for_a_lost_index(pages, settings):
    settings.MEILISEARCH_URL = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(engine.EngineError):
        writer.send_changes()
    assert not writer.pages_to_rebuild()


def test_a_takedown_outlasts_a_rebuild(site, pages):
    take_down(pages[0].url, "Withdrawn", "a test")
    rebuild.begin()
    writer.send_changes()
    hits = search(SearchRequest(site_profile(site.handle), "otter")).hits
    assert {hit.url for hit in hits} == {page.url for page in pages[1:]}
