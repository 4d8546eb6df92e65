from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexing import store
from indexing.analysis.analyser import words
from indexing.models import Page
from ranking.log.writer import Event, write
from ranking.models.log import SEVERAL_VISITORS
from ranking.profile import site_profile
from ranking.typeahead.phrases import Phrases, line_for
from ranking.typeahead.suggest import _suggester, suggest
from tenants.models import Takedown
from tests.support import build

TITLES = {
    "/passports": "Passports - Example.gov",
    "/renew": "Renew your passport - Example.gov",
    "/i9": "Form I-9 - Who must sign - Example.gov",
    "/cafe": "Café permits | Food | Example.gov",
}


@pytest.fixture(autouse=True)
def pages(crawler, site):
    body = "The photo costs extra."
    return build.indexed(crawler, {path: {"title": t, "body": body} for path, t in TITLES.items()})


def offered(prefix):
    return suggest(site_profile("parks"), prefix)


def searched(site, query, visitors, has_results=True):
    write([Event(site, query, f"10.0.0.{n}", has_results) for n in visitors])
    _suggester.cache_clear()


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ("PASS", ["passports", "renew your passport"]),
        ("renew pas", ["renew your passport"]),
        ("i9", ["form i-9 - who must sign"]),
        ("cafe", ["café permits"]),
        ("pasp", ["passports", "renew your passport"]),
        ("rnew your", ["renew your passport"]),
        ("eprmit", ["café permits"]),
        ("i8", []),
        ("example", []),
        ('\0 "', []),
    ],
)
def test_titles_are_offered_without_the_site_name_and_despite_a_typo(prefix, expected):
    assert offered(prefix) == expected


def test_a_site_name_in_front_is_dropped_too(crawler):
    build.indexed(crawler, {f"/{n}": {"title": f"NPS - Trail {n}"} for n in range(7)})
    assert offered("trail") == [f"trail {n}" for n in range(5)]


def test_routed_queries_popular_queries_and_current_best_bets_come_before_titles(site):
    site.routed_queries.create(keywords="Pass office", url="https://www.example.gov/office")
    site.best_bets.create(title="Pass prices", url="https://www.example.gov/a")
    site.best_bets.create(title="Pass sale", url="https://b.example.gov", ends_on=date(2020, 1, 1))
    searched(site, "passport photo", range(20))
    assert offered("pass")[:4] == ["pass office", "passport photo", "pass prices", "passports"]


def test_a_query_is_learnt_only_from_several_visitors_who_got_results(site):
    searched(site, "photo costs", [*range(SEVERAL_VISITORS - 1)] * 20)
    searched(site, "photo extra", range(20), has_results=False)
    assert offered("photo") == []
    searched(site, "photo costs", range(20))
    assert offered("photo") == ["photo costs"]


@pytest.mark.parametrize("query", ["photo 202-555-0147", "photo jane doe", "photo -idiots"])
def test_a_popular_query_that_is_personal_or_that_no_page_says_is_not_offered(site, query):
    searched(site, query, range(20))
    assert offered("photo") == []


def test_a_blocked_phrase_goes_at_once(site):
    assert len(offered("pass")) == 2
    site.blocked_suggestions.create(phrase="Your Passport")
    assert offered("pass") == ["passports"]


def test_a_takedown_removes_the_title_and_the_queries_that_led_to_it(site):
    searched(site, "renew passport", range(20))
    assert offered("renew") == ["renew passport", "renew your passport"]
    takedown = Takedown.objects.create(url="https://www.example.gov/renew")
    assert offered("renew") == []
    takedown.delete()
    assert len(offered("renew")) == 2


def test_changes_to_pages_show_before_the_index_hears_of_them(pages):
    assert offered("pass") and offered("cafe")
    store.withdraw([pages[0].pk])
    store.override_title(pages[1], "Renewals")
    Page.objects.filter(pk=pages[3].pk).update(user_segment="staff")
    assert offered("pass") == offered("cafe") == []


def test_new_pages_are_offered_only_if_they_are_in_scope_and_not_personal(crawler):
    assert offered("zoo") == []
    roads = build.crawler(build.agency("Roads"), "https://www.example.gov/")
    build.indexed(roads, {"/private": {"title": "Zoo secrets"}})
    build.indexed(crawler, {"/staff": {"title": "Zoo salaries"}}, user_segment="staff")
    new = {
        "/zoo": {"title": "Zoo hours"},
        "/jo": {"title": "Zoo keeper jo@example.com"},
        "/es": {"title": "Zoológico", "language": "es"},
        "https://other.gov/zoo": {"title": "Zoo elsewhere"},
    }
    build.indexed(crawler, new)
    assert offered("zoo") == ["zoo hours"]


@given(st.lists(st.text(), min_size=1))
def test_any_phrase_is_found_by_its_own_words(texts):
    phrases = Phrases(line_for(key, text, "en") for key, text in enumerate(texts))
    for key, text in enumerate(texts):
        if typed := words(text, "en"):
            assert key in phrases.beginning(typed)
            assert key in phrases.holding(typed[::-1])
