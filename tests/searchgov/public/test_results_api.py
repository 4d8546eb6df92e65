import pytest
from django.db import connection

from ranking.models import QueryDay
from tenants.models import Source, Takedown
from tests.searchgov.public.conftest import HOME, add_bet
from tests.support import build

PATH = "/api/v2/search/i14y"


@pytest.fixture
def call(client, site):
    def get(path=PATH, headers=None, **parameters):
        usual = {"affiliate": site.handle, "access_key": site.access_key, "query": "permit"}
        return client.get(path, usual | parameters, headers=headers)

    return get


@pytest.fixture
def found(call):
    def last_segments(*args, **parameters):
        results = call(*args, **parameters).json()["web"]["results"]
        return {result["url"].rpartition("/")[2] for result in results}

    return last_segments


def test_the_reply_has_searchgovs_shape(call):
    reply = call(query="  <b>camping</b>\n")
    assert reply["Content-Type"] == "application/json; charset=utf-8"
    assert reply.json() == {
        "query": "camping",
        "web": {
            "total": 1,
            "next_offset": None,
            "spelling_correction": None,
            "results": [
                {
                    "title": "\ue000Camping\ue001 permits",
                    "url": f"{HOME}/permits",
                    "snippet": "Apply for a permit to \ue000camp\ue001 in the back country.",
                    "publication_date": "2020-03-04",
                    "thumbnail_url": f"{HOME}/tent.png",
                    "source": "Website",
                    "type": "Page",
                }
            ],
        },
        "text_best_bets": [],
        "graphic_best_bets": [],
        "health_topics": [],
        "job_openings": [],
        "federal_register_documents": [],
        "related_search_terms": [],
    }


def test_every_spelling_of_the_path_answers_any_origin_without_a_cookie(call):
    headers = {"Origin": "https://agency.example", "Accept": "text/html"}
    for path in (PATH, f"{PATH.upper()}/", "/technology/searchgov/v2/results/i14y"):
        reply = call(path, headers, format="xml", api_key="x")
        assert reply.json()["web"]["total"] == 5
        assert reply["Access-Control-Allow-Origin"] == "*"
        assert not reply.cookies


def test_every_bad_parameter_is_reported_at_once(client, call):
    bad = {"limit": "many", "offset": 1001, "filter": 3, "created_since": "x", "updated_until": "y"}
    reply = client.get(PATH, bad)
    assert reply.status_code == 400
    assert reply.json()["errors"] == [
        "access_key must be present",
        "affiliate must be present",
        "offset must be between 0 and 1000",
        "limit must be between 1 and 50",
        "a search term must be present",
        "filter is not included in the list",
        "created_since_date must be in YYYY-mm-dd format",
        "until_date must be in YYYY-mm-dd format",
    ]
    assert call(query="a" * 255, limit=50, offset=1000).status_code == 200
    assert call(query="a" * 256, limit=51).json()["errors"] == [
        "query is too long (maximum is 255 characters)",
        "limit must be between 1 and 50",
    ]


def test_only_an_active_site_with_its_own_key_is_searched(call, site):
    other = build.site(site.agency, "other")
    assert call(access_key=other.access_key).json() == {"errors": ["access_key is invalid"]}
    assert call(affiliate="nobody").json() == {"errors": ["affiliate not found"]}
    site.is_active = False
    site.save()
    assert call().json() == {"errors": ["affiliate not found"]}


def test_paging_visits_each_result_once(call, many_trails):
    urls, offset = [], 0
    while offset is not None:
        web = call(query="trail", offset=offset).json()["web"]
        urls += [result["url"] for result in web["results"]]
        offset = web["next_offset"]
    assert len(urls) == len(set(urls)) == 45


def test_the_advanced_fields_are_assembled_into_one_query(call, found):
    fields = {"query_quote": "a boat", "query_not": "car van", "query_or": "form list"}
    assert call(**fields, filetype="PDF").json()["query"] == (
        'permit "a boat" -car -van (form OR list) filetype:pdf'
    )
    assert found(**fields, filetype="pdf") == {"boat.pdf"}
    assert found(query="", query_or="fishing parking", filetype="all") == {"fishing", "newsletter"}


def test_sitelimit_narrows_and_values_outside_the_site_are_dropped(found):
    assert found(sitelimit="https://www.example.gov/news other.gov") == {"fishing"}
    assert found(sitelimit="other.gov ::") == found()
    assert found(siteexclude="www.example.gov") == {"survey.pdf"}


def test_filters_combine_and_take_names_or_api_ids(found):
    library = Source.objects.get(name="Library, main")
    assert found(source="library, MAIN") == found(source=library.ulid) == {"survey.pdf"}
    assert found(type="page, report") == found()
    assert found(type="page", mime_type="Application/PDF") == {"boat.pdf"}
    assert found(tags="camping") == {"permits"}
    assert found(source="unheard of") == set()


def test_date_ranges_take_whole_days_in_either_order(found, call):
    assert found(created_since="2020-03-04", created_until="2020-03-04") == {"permits"}
    assert found(updated_since="2020-03-05", updated_until="2019-1-1") == {"permits"}
    assert found(updated_until="2020-03-03") == set()
    assert len(found(updated_since="0001-01-01", updated_until="9999-12-31")) == 3
    assert call(sort_by="date").json()["web"]["results"][2]["url"] == f"{HOME}/permits"


def test_facets_add_counts_and_fields(call):
    web = call(include_facets="true").json()["web"]
    counts = {name: buckets for one in web["aggregations"] for name, buckets in one.items()}
    assert counts["source"] == [
        {"agg_key": "Website", "doc_count": 4},
        {"agg_key": "Library, main", "doc_count": 1},
    ]
    assert [(b["agg_key"], b["doc_count"]) for b in counts["changed"]] == [
        ("Last Week", 2),
        ("Last Month", 2),
        ("Last Year", 2),
    ]
    assert "audience" not in counts
    first = web["results"][0]
    assert (web["include_facets"], first["updated_date"]) == (True, "2020-03-04")
    assert first["mime_type"] == "text/html"
    assert call(include_facets="yes").json()["web"]["include_facets"] is False


def test_without_highlighting_there_are_no_marks_and_snippets_are_short(call, site, crawler):
    build.indexed(crawler, {"/long": {"title": "Long", "body": "Permit words go on. " * 30}})
    add_bet(site)
    reply = call(enable_highlighting="false")
    assert "\ue000" not in reply.text
    assert max(len(result["snippet"]) for result in reply.json()["web"]["results"]) in range(
        140, 151
    )


def test_best_bets_come_with_the_first_results_only(call, site):
    bet = add_bet(site)
    assert call().json()["text_best_bets"] == [
        {
            "id": bet.pk,
            "title": "\ue000Permit\ue001 office",
            "url": f"{HOME}/office",
            "description": "Ask a ranger.",
        }
    ]
    assert call(offset=1).json()["text_best_bets"] == []


def test_a_routed_query_gives_only_its_address(call, site):
    site.routed_queries.create(keywords="permit", url=f"{HOME}/go")
    assert call(offset=20).json() == {"route_to": f"{HOME}/go"}


def test_a_collection_counts_only_at_its_own_path(found, site):
    site.collections.create(name="Forms", prefixes="www.example.gov/forms", number=7)
    assert found("/api/v2/search/docs", dc=7) == {"boat.pdf"}
    assert found(dc=7) == found("/api/v2/search/docs", dc=8) == found()


def test_searches_are_logged_once_and_placeholders_never(call):
    assert call(query="Search our site").json()["web"]["total"] == 0
    call(), call(offset=20)
    assert list(QueryDay.objects.values_list("query", "searches")) == [("permit", 1)]


def test_a_repeated_search_loads_no_settings_again(call, site, django_assert_num_queries):
    add_bet(site)
    unlogged = {"headers": {"User-Agent": "bot"}, "source": "website", "include_facets": "true"}
    call(**unlogged)
    with django_assert_num_queries(0):
        call(**unlogged)


def test_an_engine_outage_is_503_with_retry_after(call, engine_down):
    engine_down()
    reply = call()
    assert (reply.status_code, reply["Retry-After"]) == (503, "5")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("path", [PATH, "/search"])
def test_a_lost_database_is_503_until_it_is_back(call, path):
    connection.connection.close()
    reply = call(path)
    assert (reply.status_code, reply["Retry-After"]) == (503, "5")
    connection.close()  # as the server does after a request, and the test client does not
    assert call(path).status_code == 200


def test_a_takedown_or_a_new_page_shows_on_the_very_next_search(found, crawler):
    before = found()
    Takedown.objects.create(url=f"{HOME}/permits", reason="Published by mistake")
    assert found() == before - {"permits"}
    build.indexed(crawler, {"/new": {"title": "New permit"}})
    assert "new" in found()


def test_a_misspelt_query_gets_the_corrected_results(call):
    reply = call(query="fihsing").json()
    assert (reply["query"], reply["web"]["spelling_correction"]) == ("fihsing", "fishing")
    assert reply["web"]["total"] == 1
