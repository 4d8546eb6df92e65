from datetime import timedelta

import pytest
from django.db.models import F

from ranking.factors.popularity import HALF_LIFE_DAYS, MAX_BOOST, faded_votes, popularity_factor
from ranking.log.writer import Event, write
from ranking.models import Vote
from ranking.profile import site_profile
from tests.support import build


@pytest.fixture(autouse=True)
def fees(crawler):
    build.indexed(crawler, {"/fees": {"title": "Entrance fees"}})


def click(site, visitors, query="fee", path="/fees"):
    url = f"https://www.example.gov{path}"
    write([Event(site, query, f"10.0.{n // 256}.{n % 256}", clicked=url) for n in visitors])


def popularity(site):
    faded_votes.cache_clear()
    return popularity_factor(site_profile(site.handle), ["www.example.gov/fees"])[0]


def test_more_visitors_raise_a_page_up_to_a_bound(site):
    assert popularity(site) == 1
    click(site, range(5))
    few = popularity(site)
    click(site, range(3000))
    assert 1 < few < popularity(site) < 1 + MAX_BOOST


def test_a_vote_reaches_results_that_were_kept(site, ask, monkeypatch):
    monkeypatch.setattr("ranking.kept.SECONDS_AFTER_A_VOTE", 0)
    assert ask("fees", explain=True).hits[0].factors["popularity"] == 1
    click(site, [1])
    faded_votes.cache_clear()
    assert ask("fees", explain=True).hits[0].factors["popularity"] > 1


def test_popularity_fades_and_repeated_clicks_do_not_restore_it(site):
    click(site, [1])
    fresh = popularity(site)
    Vote.objects.update(day=F("day") - timedelta(HALF_LIFE_DAYS))
    faded = popularity(site)
    click(site, [1] * 50, query="entrance")
    assert 1 < popularity(site) == faded < fresh


def test_clicks_on_one_site_do_not_count_on_another(site):
    click(build.site(build.agency("Portal"), "portal", "www.example.gov"), range(20))
    assert popularity(site) == 1


def test_clicks_on_what_the_query_could_not_have_found_do_not_count(site):
    click(site, range(5), query="the volcano")
    click(site, range(5), path="/not-indexed")
    assert not Vote.objects.exists()
