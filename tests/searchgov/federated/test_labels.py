import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from indexing.models import Content, Page
from indexing.records.labels import merge
from tenants.models import ApiKey, Source
from tests.searchgov.federated.conftest import Job, refusal
from tests.support import build

both = pytest.mark.parametrize("noun", ["source", "type"])


@both
def test_create_read_rename_and_delete(job, noun):
    made = job.call("POST", f"{noun}s", {noun: {"name": "Library"}})
    label = made.json()[noun]
    path = f"{noun}s/{label['id']}"
    assert (made.status_code, set(label)) == (201, {"id", "name", "created_at", "updated_at"})
    assert refusal(job.call("POST", f"{noun}s", {noun: {"name": "Library"}}))[0] == 422
    assert job.call("PUT", path, {noun: {"name": "Books"}}).status_code == 200
    assert job.get(path)[noun]["name"] == "Books"

    job.push("gone", body="kayak", **{f"{noun}_id": label["id"]})
    job.push("kept", body="kayak")
    assert job.titles("kayak") == ["Course gone", "Course kept"]
    assert job.call("DELETE", path).status_code == 204
    assert job.call("GET", path).status_code == 404
    assert job.titles("kayak") == ["Course kept"]


def test_the_first_page_holds_all_of_an_agencys_sources(agency, job):
    Source.objects.bulk_create(Source(agency=agency, name=str(n)) for n in range(200))
    assert len(job.get("sources")["sources"]) == 201


@both
def test_deleting_never_takes_crawled_pages(job, crawler, noun):
    build.indexed(crawler, {"/": {"title": "Home"}})
    status, title = refusal(job.call("DELETE", f"{noun}s/{getattr(crawler, noun).ulid}"))
    assert (status, crawler.name in title) == (422, True)

    Page.objects.update(**{noun: getattr(job, noun)})  # as a crawl under earlier settings would
    assert job.call("DELETE", f"{noun}s/{getattr(job, noun).ulid}").status_code == 204
    assert getattr(Content.objects.get().page, noun) == getattr(crawler, noun)


def test_a_limited_key_goes_with_its_source(agency, job):
    limited = Job(agency, "Blog", limited=True)
    job.call("DELETE", f"sources/{limited.source.ulid}")
    assert limited.call("GET", "records").status_code == 401


@both
def test_merging_moves_pages_records_and_crawlers(agency, job, crawler, noun):
    build.indexed(crawler, {"/": {"title": "Home", "body": "kayak"}})
    blog = Job(agency, "Blog", "Post")
    blog.push("a", body="kayak")
    assert job.titles("kayak") == ["Course a", "Home"]
    kept = getattr(job, noun)
    merge(kept, [getattr(blog, noun), getattr(crawler, noun)])

    assert list(kept.crawlers.all()) == [crawler]
    assert [one["id"] for one in job.get(f"{noun}s")[f"{noun}s"]] == [kept.ulid]
    assert job.titles("kayak", f"filter[external_{noun}_ids]={kept.ulid}") == ["Course a", "Home"]


def test_merging_carries_over_what_each_site_shows(agency, job, crawler, site):
    build.indexed(crawler, {"/": {"title": "Home", "body": "kayak"}})
    job.push("a", body="kayak")
    records_only = build.site(agency, "courses", "www.example.gov")
    records_only.pushed_sources.add(job.source)
    records_only.hidden_sources.add(crawler.source)
    site.pushed_sources.add(crawler.source)  # which has no records
    merge(Source.objects.create(agency=agency, name="All"), [job.source, crawler.source])

    assert job.titles("kayak", "site=courses") == ["Course a"]
    assert job.titles("kayak", "site=parks") == ["Home"]


def test_merging_is_refused_if_a_site_would_show_more(agency, job, crawler, site):
    private = Job(agency, "Intranet")
    job.push("a")
    private.push("b")
    site.pushed_sources.add(job.source)
    with pytest.raises(ValidationError, match="The site “parks”"):
        merge(job.source, [private.source])
    assert list(site.pushed_sources.all()) == [job.source]

    site.hidden_sources.add(build.crawler(agency, source="Archive").source)
    with pytest.raises(ValidationError, match="The site “parks”"):
        merge(crawler.source, site.hidden_sources.all())


def test_a_limited_key_is_carried_over_only_if_it_would_reach_no_more(agency, job):
    limited, empty = Job(agency, "Blog", limited=True), Job(agency, "News").source
    limited.push("a")
    job.push("b")
    merge(empty, [limited.source])
    assert limited.external_ids() == ["a"]

    with pytest.raises(ValidationError, match="Blog sync"):
        merge(empty, [job.source])
    ApiKey.objects.filter(source=empty).update(revoked_at=timezone.now())
    merge(empty, [job.source])
    assert job.external_ids(f"source_id={empty.ulid}") == ["a", "b"]


def test_merging_is_refused_for_a_shared_external_id_or_across_agencies(agency, job, rival):
    blog = Job(agency, "Blog")
    job.push("twin")
    blog.push("twin")
    with pytest.raises(ValidationError, match="twin"):
        merge(job.source, [blog.source])
    with pytest.raises(ValidationError, match="same agency"):
        merge(job.type, [rival.type])
