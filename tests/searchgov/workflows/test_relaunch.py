from datetime import UTC, date, datetime

import pytest
from django.core.exceptions import ValidationError

from ranking.models import SiteDay
from ranking.profile import profile_of
from ranking.request import SearchRequest
from ranking.search import search
from searchgov.workflows.comparison import side_by_side
from searchgov.workflows.relaunch import clone, go_back, go_live, staging_leftovers
from searchgov.workflows.site_settings import differences, settings_of
from tenants.models import Alert, BestBet, SearchSite
from tests.support import build

LIVE, STAGED = "https://www.example.gov/fees", "https://staging.example.gov/fees"


def found(site):
    return {hit.url for hit in search(SearchRequest(profile_of(site), "fees")).hits}


def reread(site):
    return SearchSite.objects.get(pk=site.pk)


@pytest.fixture
def curated(site, crawler):
    build.indexed(crawler, {LIVE: {"title": "Fees", "body": "Entry fees"}})
    site.logo, site.title_weight, site.shows_banner = b"\x89PNG\0", 2.5, True
    site.save()
    site.hidden_sources.add(site.agency.source_set.create(name="Archive"))
    bet = site.best_bets.create(title="Pay", url=LIVE, description="D", ends_on=date(2030, 1, 2))
    bet.links.create(title="Refunds", url="https://www.example.gov/refunds")
    site.collections.create(name="Forms", prefixes="www.example.gov/forms", number=70)
    site.blocked_suggestions.create(phrase="rude")
    Alert.objects.create(
        site=site, title="Closed", text="Snow", ends_at=datetime(2030, 1, 2, 3, tzinfo=UTC)
    )
    return reread(site)


@pytest.fixture
def staging(agency):
    crawler = build.crawler(agency, "https://staging.example.gov/", is_preview=True)
    build.indexed(crawler, {STAGED: {"title": "Fees", "body": "New fees"}})
    return crawler


def test_a_clone_has_every_setting_but_its_own_identity(curated):
    copy = reread(clone(curated, "trial", "tester"))
    assert settings_of(copy) == settings_of(curated)
    assert (bytes(copy.logo), copy.title_weight, copy.shows_banner) == (b"\x89PNG\0", 2.5, True)
    assert copy.best_bets.get().links.get().title == "Refunds"
    assert copy.alert.ends_at == curated.alert.ends_at
    assert copy.blocked_suggestions.get().phrase == "rude"
    assert copy.hidden_sources.get().name == "Archive"
    assert copy.access_key != curated.access_key


def test_going_live_keeps_identity_and_analytics_and_can_be_undone(curated):
    SiteDay.objects.create(site=curated, day=date(2027, 1, 1), searches=5)
    before = settings_of(curated)
    copy = clone(curated, "trial", "tester")
    copy.best_bets.all().delete()
    copy.synonyms.create(words="fee, charge")
    go_live(copy.sandbox, "tester")
    go_live(copy.sandbox, "tester")  # a double click

    live = reread(curated)
    assert settings_of(live) == settings_of(reread(copy))
    assert (live.handle, live.access_key) == ("parks", curated.access_key)
    assert SiteDay.objects.filter(site=live).exists()

    copy.delete()
    go_back(live, "tester")
    assert settings_of(reread(live)) == before
    go_back(live, "tester")
    assert live.synonyms.exists()


def test_many_best_bets_cost_no_more_queries(curated, django_assert_max_num_queries):
    bets = (BestBet(site=curated, url=f"{LIVE}/{number}") for number in range(200))
    BestBet.objects.bulk_create(bets)
    with django_assert_max_num_queries(200):
        copy = clone(curated, "trial", "tester")
        copy.synonyms.create(words="fee, charge")
        go_live(copy.sandbox, "tester")
    assert curated.best_bets.count() == 201


def test_staging_pages_never_reach_the_live_site(curated, staging):
    copy = clone(curated, "trial", "tester", [staging])
    assert STAGED in found(copy)
    assert staging_leftovers(copy) == ["Domain “staging.example.gov”"]
    go_live(copy.sandbox, "tester")
    assert found(curated) == {LIVE}


def test_going_live_is_refused_if_it_would_empty_the_site(curated, staging):
    copy = clone(curated, "trial", "tester", [staging])
    copy.domains.filter(prefix="www.example.gov").delete()
    with pytest.raises(ValidationError, match="would find nothing"):
        go_live(copy.sandbox, "tester")
    assert found(curated) == {LIVE}


def test_another_agencys_preview_crawler_cannot_be_borrowed(curated, stranger):
    theirs = build.crawler(stranger.memberships.get().agency, is_preview=True)
    with pytest.raises(ValidationError):
        clone(curated, "trial", "tester", [theirs])
    assert not SearchSite.objects.filter(handle="trial").exists()


def test_a_collection_keeps_the_number_that_live_links_use(curated):
    copy = clone(curated, "trial", "tester")
    copy.collections.all().delete()
    copy.collections.create(name="News", prefixes="www.example.gov/news", number=70)
    copy.collections.create(name="forms", prefixes="www.example.gov/new-forms")
    go_live(copy.sandbox, "tester")
    assert dict(curated.collections.values_list("name", "number")) == {"forms": 70, "News": 71}


def test_differences_name_what_only_the_live_site_has(curated):
    copy = clone(curated, "trial", "tester")
    curated.synonyms.create(words="car, auto")
    copy.language = "es"
    changes = differences(settings_of(curated), settings_of(copy))
    assert [(one.setting, one.before, one.after) for one in changes] == [
        ("language", ["English"], ["Spanish"]),
        ("synonyms", ["car, auto"], []),
    ]


def test_a_page_and_its_staging_copy_compare_as_the_same(curated, staging):
    copy = clone(curated, "trial", "tester", [staging])
    copy.domains.filter(prefix="www.example.gov").delete()
    pairs = side_by_side(copy.sandbox, ["fees", "entry"])
    assert [pair.is_same for pair in pairs] == [True, False]
