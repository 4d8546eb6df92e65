import time
from base64 import b64encode
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from searchgov.federated.base import KeyThrottle
from tenants.models import ApiKey
from tests.searchgov.federated.conftest import Job, refusal
from tests.support import build


def basic(text):
    return f"Basic {b64encode(text.encode()).decode()}"


def exchange(job, **fields):
    body = {"grant_type": "client_credentials", "client_id": "job", "client_secret": job.secret}
    return job.call("POST", "/oauth/tokens", body | fields, content_type="")


def use_token(job, **fields):
    job.authorization = f"Bearer {exchange(job, **fields).json()['access_token']}"


def test_a_key_works_as_a_zendesk_api_token(job):
    job.authorization = basic(f"sync@example.gov/token:{job.secret}")
    assert job.post("a").status_code == 201


@pytest.mark.parametrize(
    "header", ["", "Bearer", "Bearer sgk_0", "Bearer a:é", "Basic é", "Basic /w=="]
)
def test_anything_else_is_unauthorized(job, header):
    job.authorization = header
    reply = job.call("GET", "records")
    assert (refusal(reply)[0], reply.json()["errors"][0]["code"]) == (401, "Unauthorized")


def test_an_expired_token_tells_the_client_to_renew(job, monkeypatch):
    use_token(job, scope="hc:read hc:write", expires_in=3600)
    assert job.post("a").status_code == 201
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    reply = job.call("GET", "records")
    assert (reply.status_code, reply.json()["error"]) == (401, "invalid_token")


def test_the_exchange_also_takes_a_form(job):
    job.authorization = basic(f"job:{job.secret}")
    reply = job.call("POST", "/oauth/tokens", b"grant_type=client_credentials")
    assert reply.json()["scope"] == "hc:read hc:write"


def test_the_exchange_refuses_in_oauths_words(job):
    token = exchange(job).json()["access_token"]
    assert exchange(job, client_secret=token).json()["error"] == "invalid_client"
    assert exchange(job, grant_type="password").json()["error"] == "unsupported_grant_type"
    assert exchange(job, expires_in=0).json()["error"] == "invalid_request"


def test_revoking_a_key_ends_its_tokens(job):
    use_token(job)
    ApiKey.objects.update(revoked_at=timezone.now())
    assert job.call("GET", "records").status_code == 401
    assert exchange(job).status_code == 401


def test_each_key_has_a_rate_limit_of_its_own(job, rival, monkeypatch):
    monkeypatch.setattr(KeyThrottle, "per_minute", 1)
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    allowed, refused, other = (one.call("GET", "records") for one in (job, job, rival))
    assert (allowed.status_code, refusal(refused)[0], other.status_code) == (200, 429, 200)
    assert 0 < int(refused["Retry-After"]) <= 60


def test_read_only_keys_and_tokens_cannot_write(agency, job):
    made = job.push("a")
    reader, token_of_reader = Job(agency, can_write=False), Job(agency, can_write=False)
    use_token(token_of_reader, scope="hc:read hc:write")
    use_token(job, scope="hc:read")
    for caller in (reader, token_of_reader, job):
        assert caller.external_ids() == ["a"]
        assert refusal(caller.post("b"))[0] == 403
        assert caller.call("DELETE", f"records/{made['id']}").status_code == 403


def test_a_limited_key_stays_in_its_source(agency, job, site):
    limited = Job(agency, "Blog", limited=True)
    mine, elsewhere = limited.push("a"), {"source_id": job.source.ulid}
    assert limited.post("b", **elsewhere).status_code == 422
    assert limited.call("PUT", f"records/{mine['id']}", {"record": elsewhere}).status_code == 422
    assert limited.bulk([job.record("b")])[0]["status"] == "failed"
    assert [source["name"] for source in limited.get("sources")["sources"]] == ["Blog"]
    assert limited.call("POST", "types", {"type": {"name": "Post"}}).status_code == 201
    for method, path, body in [
        ("POST", "sources", {"source": {"name": "Mine"}}),
        ("PUT", f"types/{job.type.ulid}", {"type": {"name": "Mine"}}),
        ("DELETE", f"types/{job.type.ulid}", None),
        ("GET", "/api/v2/guide/sites/parks/best_bets", None),
    ]:
        assert refusal(limited.call(method, path, body))[0] == 403


def test_another_agency_can_read_change_and_find_nothing(job, rival, crawler, site):
    [page] = build.indexed(crawler, {"/fees": {"title": "Fees", "body": "kayak"}}, is_public=True)
    mine = job.push("a", body="kayak")
    rival.push("a", title="Forged", body="kayak", url=page.url)
    for noun, ulid in [
        ("record", mine["id"]),
        ("source", job.source.ulid),
        ("type", job.type.ulid),
    ]:
        assert ulid not in str(rival.get(f"{noun}s"))
        for method in ("GET", "PUT", "DELETE"):
            assert refusal(rival.call(method, f"{noun}s/{ulid}", {noun: {}}))[0] == 404
    assert rival.post("b", source_id=job.source.ulid).status_code == 422
    assert rival.post("b", type_id=job.type.ulid).status_code == 422
    for path in ("search?filter[locales]=en&site=parks", "sites/parks/best_bets"):
        assert rival.call("GET", f"/api/v2/guide/{path}").status_code == 404

    assert rival.titles("kayak") == ["Forged"]
    assert rival.titles("kayak", f"filter[external_source_ids]={job.source.ulid}") == []
    assert job.titles("kayak") == ["Course a", "Fees"]
    assert job.titles("kayak", "site=parks") == ["Fees"]


def test_create_key_prints_only_a_working_key_and_keeps_only_its_hash(job):
    call_command("create_key", agency="Parks", stdout=(output := StringIO()))
    [secret] = output.getvalue().splitlines()
    job.authorization = f"Bearer {secret}"
    assert job.post("a").status_code == 201
    assert secret not in str(list(ApiKey.objects.values()))
    with pytest.raises(CommandError, match="no agency named"):
        call_command("create_key", agency="Nobody")
    with pytest.raises(CommandError, match="no Source named"):
        call_command("create_key", agency="Parks", source="")
