import pytest

from indexing import store
from ranking.profile import site_profile
from ranking.scope import Scope
from ranking.spelling.correct import correct
from tenants.models import Takedown
from tests.support import build

BODY = "Renew a passport or social security card. Form 1040 and DS11. TSA, FEMA, retirement."


@pytest.fixture(autouse=True)
def pages(crawler, site):
    build.indexed(crawler, {f"/{n}": {"title": f"Help {n}", "body": BODY} for n in range(4)})


def corrected(text):
    return correct(Scope(site_profile("parks"), "en"), text)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Renew pasport", "Renew passport"),
        ("soical securty, card", "social security, card"),
        ("retirment", "retirement"),
        ("oassport", "passport"),
        ("pasprot", "passport"),
        ("socialsecurity", "social security"),
        (
            '"socal card" OR pasport -securty site:pasport.gov filetype:pdf',
            '"socal card" OR passport -securty site:pasport.gov filetype:pdf',
        ),
    ],
)
def test_misspelt_words_are_replaced_and_the_rest_is_kept(typed, meant):
    assert corrected(typed) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "renewing passports",
        "cart",
        "firm",
        "form 1041",
        "ds12",
        "FEHA card",
        "pasport2",
        "xqzvkw",
        "",
    ],
)
def test_right_words_numbers_codes_and_nonsense_are_left_alone(typed):
    assert corrected(typed) == ""


def test_a_mistake_that_a_page_also_makes_is_corrected(crawler):
    build.indexed(crawler, {"/typo": {"title": "Pasport fair"}})
    assert corrected("pasport") == "passport"


def test_a_correction_is_in_the_language_searched_and_has_its_accents(crawler):
    build.indexed(crawler, {"/es": {"title": "Información", "language": "es"}})
    assert correct(Scope(site_profile("parks"), "es"), "informasion") == "información"
    assert corrected("informasion") == ""


def test_a_synonym_is_no_mistake(site):
    site.synonyms.create(words="carrd, trolley")
    assert corrected("carrd") == ""


def test_words_come_only_from_pages_that_the_site_shows(crawler):
    roads = build.crawler(build.agency("Roads"), "https://www.example.gov/")
    build.indexed(roads, {"/private": {"title": "Nightingale"}})
    build.indexed(crawler, {"/staff": {"title": "Kingfisher"}}, user_segment="staff")
    build.indexed(crawler, {"https://other.gov/": {"title": "Albatross"}})
    gone, _ = build.indexed(crawler, {"/a": {"title": "Cormorant"}, "/b": {"title": "Flamingo"}})
    assert corrected("cormarant") == "cormorant"
    assert corrected("flamengo") == "flamingo"
    Takedown.objects.create(url="https://www.example.gov/b")
    store.withdraw([gone.pk])
    assert corrected("nightingle") == corrected("kingfishr") == corrected("albatros") == ""
    assert corrected("cormarant") == corrected("flamengo") == ""


def test_a_query_with_nothing_wrong_reads_no_words(django_assert_num_queries):
    scope = Scope(site_profile("parks"), "en")
    with django_assert_num_queries(0):
        assert correct(scope, "renew passport") == ""
