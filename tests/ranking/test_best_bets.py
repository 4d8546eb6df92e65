from datetime import datetime, timedelta

import pytest

from ranking.best_bets import MAX_SHOWN, matching, route_for, starting_with
from ranking.profile import site_profile
from tenants.addresses import address_of
from tenants.models import Takedown
from tests.support import build

HOME = "https://www.example.gov"


@pytest.fixture
def add(site):
    def bet(title, description="Read more.", **fields):
        url = fields.pop("url", f"{HOME}/{site.best_bets.count()}")
        return site.best_bets.create(title=title, description=description, url=url, **fields)

    return bet


def shown(query, handle="parks", **more):
    return [one.bet.title for one in matching(site_profile(handle), query, **more)]


def test_a_keyword_must_be_the_whole_query_in_any_of_its_forms(add):
    add("Benefits", keywords="Veteran's pensions, café, W-2", keywords_only=True)
    for query in ("veterans pension", '"VETERAN’S PENSIONS"', "cafe", "w2"):
        assert shown(query) == ["Benefits"]
    for query in ("pensions", "cafe hours", "benefits", "", "?"):
        assert shown(query) == []


def test_all_the_words_must_be_in_the_title_or_all_in_the_description(add):
    add("Renew a passport", "Fees and photos")
    for query in ("renewing passports", "the photo fee", "visa OR passport"):
        assert shown(query) == ["Renew a passport"]
    for query in ("passport fees", "passport -photos", "-visa"):
        assert shown(query) == []


def test_synonyms_apply(add, site):
    site.synonyms.create(words="FOIA, Freedom of Information Act")
    add("Freedom of Information Act requests")
    assert len(shown("foia request")) == 1


def test_keywords_outrank_titles_and_titles_descriptions(add):
    add("Keyword", keywords="maps")
    add("Old maps")
    add("New maps")
    for number in range(MAX_SHOWN):
        add(f"Text {number}", "With a map")
    assert shown("map") == ["Keyword", "New maps", "Old maps", "Text 4", "Text 3"]


def test_both_dates_are_included_in_the_agencys_own_zone(add, agency):
    agency.time_zone = "Pacific/Kiritimati"
    agency.save()
    today, day = datetime.now(agency.zone).date(), timedelta(1)
    add("Map today", starts_on=today, ends_on=today)
    add("Map ended", ends_on=today - day)
    add("Map to come", starts_on=today + day)
    add("Map off", is_active=False)
    assert shown("map") == ["Map today"]
    assert [bet.title for bet in starting_with(site_profile("parks"), "MA")] == ["Map today"]


def test_a_narrowed_search_shows_only_the_bets_inside_it(add):
    add("Map news", url=f"{HOME}/news/maps")
    add("Map shop")
    assert shown("map", within=(address_of(f"{HOME}/news"),)) == ["Map news"]
    assert shown("map site:example.gov/news") == ["Map news"]
    assert shown("map -site:example.gov/news") == ["Map shop"]


def test_another_site_shows_none_of_them(add, agency):
    add("Maps")
    build.site(agency, "other", "www.example.gov")
    assert shown("maps", "other") == []


def test_a_takedown_hides_a_bet_a_link_and_a_route(add, site):
    gone = f"{HOME}/gone"
    add("Map gone", url=gone)
    add("Map kept").links.create(title="Gone", url=gone)
    site.routed_queries.create(keywords="Café  hours, open", url=gone)
    assert route_for(site_profile("parks"), "cafe HOURS") == gone
    assert route_for(site_profile("parks"), "cafe") == ""
    Takedown.objects.create(url=gone, reason="Published by mistake")
    [kept] = matching(site_profile("parks"), "map")
    assert (kept.bet.title, kept.links) == ("Map kept", ())
    assert route_for(site_profile("parks"), "open") == ""
