import json
import re
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from indexing.models import Content, Page, Record
from searchgov.federated.base import MAX_REQUEST_BYTES
from searchgov.federated.record_fields import MAX_BODY_CHARACTERS, MAX_TITLE_CHARACTERS
from searchgov.federated.records import MAX_BULK_RECORDS
from tests.searchgov.federated.conftest import CONTENT, Job, refusal
from tests.support import build


def sync(job, wanted):
    """A job with the habits of real ones. Returns the calls that it had to make."""
    theirs, cursor, calls = {}, "", []
    while cursor is not None:
        listed = job.get(
            f"records.json?source_id={job.source.ulid}&page=&page[size]=2&page[after]={cursor}"
        )
        theirs |= {record["external_id"]: record for record in listed["records"]}
        cursor = listed["meta"]["after_cursor"] if listed["meta"]["has_more"] else None
        assert re.fullmatch(r"\w*", cursor or "")

    def call(method, path, status, body=None):
        assert job.call(method, path, body, content_type="").status_code == status
        calls.append(method)

    for external_id, body in wanted.items():
        record, had = {"record": job.record(external_id, body=body)}, theirs.pop(external_id, None)
        if had is None:
            call("POST", "records", 201, record)
        elif had["body"] != body:
            call("PUT", f"records/{had['id']}.json", 200, record)
    for unknown in theirs.values():
        call("DELETE", f"records/{unknown['id']}", 204)
    return calls


def test_a_sync_job_converges_and_harms_nothing_else(agency, job, crawler):
    build.indexed(crawler, {"/kayaks": {"title": "Crawled", "body": "kayak"}})
    Job(agency, "Blog").push("a", title="Blog post", body="kayak")
    wanted = {name: f"  <p>kayak\r\n\t{name}&amp;</p> " for name in "abcde"}

    assert sync(job, wanted) == ["POST"] * 5
    assert sync(job, wanted) == []
    assert sync(job, {"a": wanted["a"], "e": "canoe"}) == ["PUT", "DELETE", "DELETE", "DELETE"]
    assert job.titles("kayak") == ["Blog post", "Course a", "Crawled"]
    assert job.titles("canoe") == ["Course e"]


def test_a_job_that_deletes_all_it_sees_spares_crawled_pages_and_other_sources(agency, crawler):
    build.indexed(crawler, {"/": {"title": "Home"}})
    limited, other = Job(agency, "Website", limited=True), Job(agency, "Blog")
    limited.push("mine")
    kept = other.push("theirs")
    for record in limited.get("records")["records"]:
        limited.call("DELETE", f"records/{record['id']}")

    assert limited.call("DELETE", f"records/{kept['id']}").status_code == 404
    assert other.external_ids() == ["theirs"]
    assert Content.objects.count() == 2


def test_a_blank_or_unknown_source_filter_never_lists_everything(job):
    job.push("a")
    assert job.external_ids("source_id=unknown") == []
    assert refusal(job.call("GET", "records?source_id="))[0] == 400


def test_a_record_reads_back_in_zendesks_shape(job):
    dates = {"created_at": "2025-03-04T06:06:07.5+01:00", "updated_at": "2025-04-01T00:00:00Z"}
    made = job.push("a", user_segment_id=-1, **dates)
    assert re.fullmatch("[0-9A-Z]{26}", made["id"])
    assert job.get(f"records/{made['id']}")["record"] == made
    assert made == {
        **{name: job.record("a")[name] for name in ["external_id", "title", "body", "url"]},
        "id": made["id"],
        "locale": "en-us",
        "source": {"id": job.source.ulid, "name": "Catalogue"},
        "type": {"id": job.type.ulid, "name": "Course"},
        "user_segment_id": "-1",
        "created_at": "2025-03-04T05:06:07Z",
        "updated_at": "2025-04-01T00:00:00Z",
    }


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(min_codepoint=1, codec="utf-8"), min_size=1))
def test_text_reads_back_exactly_as_sent(job, text):
    [result] = job.bulk([job.record("a", title=text, body=text)])
    stored = job.get(f"records/{result['id']}")["record"]
    assert (stored["title"], stored["body"]) == (text, text)


def test_an_update_leaves_omitted_fields_alone(job):
    job.push("a", user_segment_id="staff", updated_at="2020-01-01T00:00:00Z")
    Record.objects.update(received_at="2019-01-01T00:00:00Z")
    [made] = job.get("records")["records"]
    changed = job.call("PUT", f"records/{made['id']}", {"record": {"title": "New"}}).json()
    assert changed["record"]["updated_at"] > made["updated_at"]
    assert changed["record"] == made | {
        "title": "New",
        "updated_at": changed["record"]["updated_at"],
    }


def test_an_external_id_is_unique_in_its_source(agency, job):
    job.push("a")
    second = job.push("b")
    taken = (422, "Validation failed: External ID has already been taken")
    assert refusal(job.post("a")) == taken
    rename = {"record": {"external_id": "a"}}
    assert refusal(job.call("PUT", f"records/{second['id']}", rename)) == taken
    assert Job(agency, "Blog").post("a").status_code == 201


@pytest.mark.parametrize(
    "field, value",
    [
        ("url", "javascript:alert(1)"),
        ("url", "ftp://example.gov/a"),
        ("url", "example.gov/a"),
        ("title", "x" * (MAX_TITLE_CHARACTERS + 1)),
        ("title", None),
        ("body", "x" * (MAX_BODY_CHARACTERS + 1)),
        ("body", "a\0b"),
        ("body", "\ud800"),
        ("locale", "English please"),
        ("source_id", "01J0000000000000000000000B"),
        ("type_id", ["x"]),
        ("user_segment_id", ""),
        ("created_at", "0001-01-01T00:00:00+14:00"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_field_is_refused_by_name(job, field, value):
    status, title = refusal(job.post("a", **{field: value}))
    assert (status, f"{field}:" in title, Page.objects.count()) == (422, True, 0)


def test_a_bad_body_is_refused(job):
    bodies = [b"{", b"[" * 100_000, b"\xff", b"", b"[]", b'{"record": 1}']
    bodies.append(b" " * (MAX_REQUEST_BYTES + 1))
    statuses = [refusal(job.call("POST", "records", body))[0] for body in bodies]
    assert statuses == [400, 400, 400, 422, 422, 422, 413]


@pytest.mark.parametrize("path", ["records/", "records/a%00b", "records/unknown", "nothing"])
def test_an_unknown_path_or_id_is_not_found(job, path):
    assert refusal(job.call("DELETE", path))[0] == 404


def test_an_empty_title_reads_back_empty_but_results_have_one(job):
    assert job.push("a", title="", body="\nKayak hire\nBy the hour.")["title"] == ""
    assert job.titles("kayak") == ["Kayak hire"]


def test_the_end_of_the_longest_body_is_searchable(job):
    job.push("a", body=("élan über café. " * 80_000 + "zeppelin")[-MAX_BODY_CHARACTERS:])
    assert job.titles("zeppelin") == ["Course a"]


def test_paging_goes_both_ways_and_survives_deletion(job):
    assert job.get("records") == {
        "records": [],
        "meta": {"has_more": False, "after_cursor": None, "before_cursor": None},
        "links": {"next": None},
    }
    job.bulk([job.record(name) for name in "abcde"])
    first = job.get("records?page[size]=2")
    job.call("DELETE", f"records/{first['records'][1]['id']}")
    second = job.get(first["links"]["next"])
    assert [record["external_id"] for record in second["records"]] == ["c", "d"]
    assert job.get(second["links"]["next"])["links"]["next"] is None
    assert job.external_ids(f"page[size]=2&page[before]={second['meta']['after_cursor']}") == [
        *"ac"
    ]
    assert refusal(job.call("GET", "records?page[after]=nonsense"))[0] == 400


def test_bulk_gives_a_result_for_each_record(job):
    same, old = job.push("same"), job.push("old")
    sent = [job.record("same"), job.record("old", body="kayak"), job.record("new")]
    results = job.bulk([*sent, job.record("new"), job.record("bad", url="x"), None, 7])

    statuses = [result["status"] for result in results]
    assert statuses == ["unchanged", "updated", "created", *["failed"] * 4]
    assert [result["id"] for result in results[:2]] == [same["id"], old["id"]]
    assert results[4]["external_id"] == "bad" and "url" in results[4]["errors"][0]["title"]
    assert job.external_ids() == ["same", "old", "new"]
    assert job.titles("kayak") == ["Course old"]


def test_bulk_takes_the_same_queries_for_two_records_as_for_the_most(job):
    job.push("0")
    counts = []
    for size in (2, MAX_BULK_RECORDS):
        with CaptureQueriesContext(connection) as queries:
            job.bulk([job.record(str(n), body=f"of {size}") for n in range(size)])
        counts.append(len(queries))
    assert counts[0] == counts[1]
    too_many = {"records": [{}] * (MAX_BULK_RECORDS + 1)}
    assert refusal(job.call("POST", "records/bulk", too_many))[0] == 422


@pytest.mark.django_db(transaction=True)
def test_bulk_calls_at_once_create_each_record_once(job):
    def push(step):
        try:
            return job.bulk([job.record(str(n)) for n in range(100)][::step])
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        statuses = [result["status"] for call in pool.map(push, [1, -1, 1]) for result in call]
    assert (statuses.count("created"), Record.objects.count()) == (100, 100)


def test_half_a_character_in_an_id_fails_that_record_alone(job):
    results = job.bulk([job.record("a") | {"external_id": "\ud83d"}, job.record("b")])
    assert [result["status"] for result in results] == ["failed", "created"]


def test_a_body_sent_in_chunks_is_read(client, job):
    body = BytesIO(json.dumps({"record": job.record("a")}).encode())
    as_gunicorn_gives_it = {"wsgi.input": body, "wsgi.input_terminated": True}
    headers = {"Authorization": job.authorization, "Transfer-Encoding": "chunked"}
    client.generic("POST", f"{CONTENT}/records", headers=headers, **as_gunicorn_gives_it)
    assert job.external_ids() == ["a"]
