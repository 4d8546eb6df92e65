import pytest

from indexing import store
from indexing.index.writer import send_changes
from ranking.followers import Members
from ranking.profile import site_profile
from ranking.scope import Scope
from ranking.typeahead import titles
from ranking.typeahead.phrases import MergedPhrases
from ranking.typeahead.suggest import suggest
from ranking.typeahead.titles import Titles
from tenants.models import Takedown
from tests.support import build


@pytest.fixture(autouse=True)
def pages(crawler, site):
    named = {"/fees": "Fees", "/maps": "Maps", "/trails": "Trails"}
    return build.indexed(crawler, {path: {"title": title} for path, title in named.items()})


def scope():
    return Scope(site_profile("parks"), "en")


def test_only_a_takedown_that_reaches_the_site_has_its_pages_read_again(pages):
    members = Members.of(scope())
    Takedown.objects.create(url="https://other.gov/fees")
    assert Members.of(scope()) is members
    takedown = Takedown.objects.create(url="https://example.gov/FEES")
    assert Members.of(scope()).ids.tolist() == [page.pk for page in pages[1:]]
    takedown.delete()
    assert Members.of(scope()).size == 3


def test_a_few_changed_titles_show_before_all_are_sorted_again(crawler, pages, monkeypatch):
    Titles.of(scope())
    monkeypatch.setattr(titles, "UNSORTED_SHARE", 2)
    changed = {"/fees": "Prices", "/camps": "Camping", "/trail": "Trail"}
    build.indexed(crawler, {path: {"title": title} for path, title in changed.items()})
    store.withdraw([pages[1].pk])
    send_changes()
    typed = ["pri", "cmaping", "fee", "map", "tra"]
    offered = [suggest(site_profile("parks"), prefix) for prefix in typed]
    assert offered == [["prices"], ["camping"], [], [], ["trail", "trails"]]
    assert isinstance(Titles.of(scope()).phrases, MergedPhrases)
