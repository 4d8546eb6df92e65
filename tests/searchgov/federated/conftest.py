import json

import pytest
from django.test import Client

from indexing.index.writer import send_changes
from tenants.models import ApiKey, Source, Type

CONTENT = "/api/v2/guide/external_content"


class Job:
    """A program that holds a key. Paths without a leading slash are under CONTENT."""

    def __init__(self, agency, source="Catalogue", type="Course", limited=False, can_write=True):
        self.source = Source.objects.get_or_create(agency=agency, name=source)[0]
        self.type = Type.objects.get_or_create(agency=agency, name=type)[0]
        limit = self.source if limited else None
        self.key = ApiKey(agency=agency, name=f"{source} sync", can_write=can_write, source=limit)
        self.secret = self.key.issue()
        self.authorization = f"Bearer {self.secret}"

    def call(self, method, path, body=None, content_type="application/json"):
        path = path if path.startswith(("/", "http")) else f"{CONTENT}/{path}"
        data = body if isinstance(body, bytes) else "" if body is None else json.dumps(body)
        headers = {"Authorization": self.authorization}
        return Client().generic(method, path, data, content_type, headers=headers)

    def get(self, path):
        reply = self.call("GET", path)
        assert reply.status_code == 200, reply.content
        return reply.json()

    def record(self, external_id, **fields):
        return {
            "external_id": external_id,
            "title": f"Course {external_id}",
            "body": f"All about {external_id}.",
            "url": f"https://courses.example.gov/{self.source.pk}/{external_id}",
            "locale": "en-us",
            "source_id": self.source.ulid,
            "type_id": self.type.ulid,
            **fields,
        }

    def post(self, external_id, **fields):
        return self.call("POST", "records", {"record": self.record(external_id, **fields)})

    def push(self, external_id, **fields):
        reply = self.post(external_id, **fields)
        assert reply.status_code == 201, reply.content
        return reply.json()["record"]

    def bulk(self, records):
        reply = self.call("POST", "records/bulk", {"records": records})
        assert reply.status_code == 200, reply.content
        return reply.json()["results"]

    def external_ids(self, query=""):
        return [record["external_id"] for record in self.get(f"records?{query}")["records"]]

    def search(self, query, more="", locales="en-us"):
        send_changes()
        return self.get(f"/api/v2/guide/search?filter[locales]={locales}&query={query}&{more}")

    def titles(self, *args, **kwargs):
        return sorted(result["title"] for result in self.search(*args, **kwargs)["results"])


def refusal(reply):
    """The status and first title of a reply in Zendesk's error shape."""
    error = reply.json()["errors"][0]
    assert set(error) == {"code", "status", "title"}
    assert error["status"] == reply.status_code
    return reply.status_code, error["title"]


@pytest.fixture
def job(agency):
    return Job(agency)


@pytest.fixture
def rival(stranger):
    return Job(stranger.memberships.get().agency)
