import pytest

from tenants.models import BestBet, Takedown, Type
from tests.searchgov.federated.conftest import Job, refusal
from tests.support import build


@pytest.fixture
def help_center(agency, job, crawler):
    """A crawled page, a course and an article, each in a Source of its own."""
    build.indexed(crawler, {"/fees": {"title": "Fees", "body": "Kayak fees"}})
    job.push("a", title="Lessons", body="Learn to <b>kayak</b>", updated_at="2025-03-04T05:06:07Z")
    articles = Job(agency, "Help", "Article")
    Type.objects.filter(pk=articles.type.pk).update(stands_for="ARTICLE")
    articles.push("a", title="Returns", body="Returning a kayak")
    return articles


def test_results_have_zendesks_fields_and_ours(job, help_center):
    found = job.search("kayak")
    by_title = {result["title"]: result for result in found["results"]}
    assert by_title["Lessons"] == {
        "title": "Lessons",
        "type": "EXTERNAL_RECORD",
        "url": job.record("a")["url"],
        "updated_at": "2025-03-04T05:06:07Z",
        "snippet": "Learn to <b>kayak</b>",
        "snippet_html": "Learn to &lt;b&gt;<em>kayak</em>&lt;/b&gt;",
        "source": {"id": job.source.ulid, "name": "Catalogue"},
        "external_type": {"id": job.type.ulid, "name": "Course"},
    }
    assert by_title["Returns"]["type"] == "ARTICLE" and by_title["Returns"]["updated_at"]
    assert found["total"] == 3
    counts = {one["name"]: one["count"] for side in found["counts"].values() for one in side}
    assert counts == dict.fromkeys(["Website", "Catalogue", "Help", "Page", "Course", "Article"], 1)


def test_filters_combine(job, help_center):
    sources = f"filter[external_source_ids]={job.source.ulid},{help_center.source.ulid}"
    for filters, titles in {
        sources: ["Lessons", "Returns"],
        f"{sources}&filter[content_types]=EXTERNAL_RECORD": ["Lessons"],
        f"{sources}&filter[external_type_ids]={help_center.type.ulid}": ["Returns"],
        "filter[content_types]=ARTICLE,POST": ["Returns"],
        "filter[content_types]=POST": [],
        "filter[external_source_ids]=unknown": [],
        f"filter[external_source_id]={job.source.ulid}": ["Lessons"],
        "filter[section_ids]=1": ["Fees", "Lessons"],
        "filter[brand_ids]=1&filter[topic_ids]=&page[size]=&page[after]=": [
            "Fees",
            "Lessons",
            "Returns",
        ],
    }.items():
        assert job.titles("kayak", filters) == titles, filters


def test_locales_match_by_language(job):
    for locale in ("en", "en-us", "es-419", "fr"):
        job.push(locale, title=locale, body="kayak", locale=locale)
    assert job.titles("kayak", locales="en") == job.titles("kayak") == ["en", "en-us"]
    assert job.titles("kayak", locales="es,FR-ca") == ["es-419", "fr"]
    assert job.titles("kayak", locales="xx") == []


@pytest.mark.parametrize(
    "query", ["", "filter[locales]=,", "filter[locales]=en&filter[content_types]=BOOK"]
)
def test_bad_parameters_are_a_bad_request(job, query):
    status, title = refusal(job.call("GET", f"/api/v2/guide/search?{query}"))
    assert (status, title.startswith("filter[")) == (400, True)


def test_a_query_may_be_as_long_as_at_zendesk(job):
    job.push("a", body="kayak")
    longest = "kayak " * 49 + "kayaks"
    assert job.titles(longest) == ["Course a"]
    too_long = job.call("GET", f"/api/v2/guide/search?filter[locales]=en&query={longest}s")
    assert refusal(too_long)[0] == 400


@pytest.mark.parametrize("query", ["course", ""])
def test_cursors_walk_every_result_once(job, query):
    job.bulk([job.record(str(n)) for n in range(65)])
    assert len(job.search(query, "page[size]=500")["results"]) == 50
    pages = [job.search(query)]
    while pages[-1]["meta"]["has_more"]:
        pages.append(job.search(query, f"page[after]={pages[-1]['meta']['after_cursor']}"))
    assert [len(page["results"]) for page in pages] == [10] * 6 + [5]
    assert len({result["url"] for page in pages for result in page["results"]}) == 65


def test_a_site_shows_only_the_pushed_sources_that_it_chose(job, help_center, site):
    assert job.titles("kayak", "site=parks") == ["Fees"]
    site.pushed_sources.add(job.source)
    assert job.titles("kayak", "site=parks") == ["Fees", "Lessons"]


def test_a_limited_key_finds_and_counts_only_its_source(agency, job, help_center, site):
    limited = Job(agency, limited=True)
    found = limited.search("kayak")
    assert ([result["title"] for result in found["results"]], found["total"]) == (["Lessons"], 1)
    assert [one["name"] for side in found["counts"].values() for one in side] == [
        "Catalogue",
        "Course",
    ]
    assert limited.titles("kayak", f"filter[external_source_ids]={help_center.source.ulid}") == []
    assert limited.titles("kayak", "site=parks") == []


def test_spelling_is_corrected_but_not_from_what_a_limited_key_cannot_see(agency, job):
    job.bulk([job.record(name, title=f"Quarantine {name}") for name in "abc"])
    assert job.search("quarantime")["corrected_query"] == "quarantine"
    assert "quarantine" not in str(Job(agency, "Blog", limited=True).search("quarantime"))


def test_a_segmented_record_needs_its_segment_named(job):
    job.push("open", body="kayak", user_segment_id="-1")
    job.push("staff", body="kayak", user_segment_id="7")
    found = job.search("kayak")
    assert (found["total"], found["counts"]["sources"][0]["count"]) == (1, 1)
    assert job.titles("kayak", "filter[user_segment_ids]=8") == ["Course open"]
    assert job.titles("kayak", "filter[user_segment_ids]=8,7") == ["Course open", "Course staff"]


def test_a_record_is_gone_at_once_when_restricted_deleted_or_taken_down(agency, job):
    made = [job.push(name, body="kayak") for name in "abc"]
    assert job.search("kayak")["total"] == 3
    job.call("PUT", f"records/{made[0]['id']}", {"record": {"user_segment_id": "7"}})
    job.call("DELETE", f"records/{made[1]['id']}")
    Takedown.objects.create(agency=agency, url=made[2]["url"], reason="Wrong")
    before_the_engine_hears = job.get("/api/v2/guide/search?filter[locales]=en-us&query=kayak")
    assert before_the_engine_hears["results"] == []


def test_a_segmented_record_never_reaches_the_public(client, job, site):
    site.pushed_sources.add(job.source)
    job.push("open", title="Kayak lessons", body="kayak")
    job.push("staff", title="Kayak quarantine", body="kayak quarantine", user_segment_id="7")
    assert job.titles("quarantine", "site=parks&filter[user_segment_ids]=7") == ["Kayak quarantine"]

    asked = {"affiliate": "parks", "access_key": site.access_key, "include_facets": "true"}
    asked |= {"filter[user_segment_ids]": "7"}
    for path in ("/search", "/api/v2/search/i14y"):
        assert "lessons" in client.get(path, asked | {"query": "kayak"}).text
        for query in ("kayak", "quarantime"):
            assert "quarantine" not in client.get(path, asked | {"query": query}).text
    assert client.get("/sayt", {"name": "parks", "q": "kayak"}).json() == ["kayak lessons"]
    web = client.get("/api/v2/search/i14y", asked | {"query": "kayak"}).json()["web"]
    assert {"source": [{"agg_key": "Catalogue", "doc_count": 1}]} in web["aggregations"]


def test_with_the_engine_failing_records_are_kept_and_search_says_to_retry(job, settings, serve):
    working = settings.MEILISEARCH_URL
    settings.MEILISEARCH_URL = serve({}).url  # which refuses every search
    job.push("a", body="kayak")
    reply = job.call("GET", "/api/v2/guide/search?filter[locales]=en&query=kayak")
    assert (refusal(reply)[0], "Retry-After" in reply) == (503, True)
    settings.MEILISEARCH_URL = working
    assert job.titles("kayak") == ["Course a"]


def test_records_that_differ_only_in_their_urls_fragment_are_separate_results(job):
    for name, fragment in {"a": "#/a", "b": "#/b", "c": ""}.items():
        job.push(name, body=f"Kayak {name}", url=f"https://courses.example.gov/{fragment}")
    assert job.titles("kayak") == ["Course a", "Course b", "Course c"]


def test_spelling_is_corrected_when_no_locale_has_the_word_typed(job):
    job.push("a", title="Quarantine rules")
    job.push("b", title="Reglas de cuarentena", locale="es")
    for typed, meant in {"quarantime": "quarantine", "cuarentina": "cuarentena"}.items():
        found = job.search(typed, locales="en,es")
        assert (found["corrected_query"], found["total"]) == (meant, 1)
    job.push("c", title="Quarantime", locale="es")
    assert job.search("quarantime", locales="en,es")["corrected_query"] is None


def test_a_best_bet_stands_in_only_for_the_record_with_its_fragment(client, job, site):
    site.pushed_sources.add(job.source)
    url = "https://courses.example.gov/faq#"
    job.bulk([job.record(name, body="kayak", url=url + name) for name in "ab"])
    BestBet.objects.create(site=site, title="Kayak", description="Lessons", url=f"{url}a")
    assert job.titles("kayak") == ["Course a", "Course b"]
    page = client.get("/search", {"affiliate": "parks", "query": "kayak"}).text
    assert "Course b" in page and "Course a" not in page
