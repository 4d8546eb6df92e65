from urllib.parse import urlencode

import pytest

from ranking.models import QueryDay
from tests.searchgov.public.conftest import HOME

PATH = "/api/v2/click"
BROWSER = {"User-Agent": "Mozilla/5.0"}


@pytest.fixture
def click(site):
    sent = {"affiliate": "parks", "access_key": site.access_key, "query": "Permit"}
    return sent | {"url": f"{HOME}/permits", "position": 0, "module_code": "I14Y"}


def test_a_click_may_come_in_the_address_a_form_or_json(client, click):
    replies = [
        client.generic("POST", f"{PATH}?{urlencode(click)}", headers=BROWSER),
        client.post(PATH, urlencode(click), "application/x-www-form-urlencoded", headers=BROWSER),
        client.post("/technology/searchgov/v2/clicks/", click, headers=BROWSER),
        client.post(PATH, click, "application/json", headers=BROWSER),
    ]
    assert {(reply.status_code, reply.content) for reply in replies} == {(200, b"")}
    assert list(QueryDay.objects.values_list("query", "clicks")) == [("permit", 4)]


def test_a_bad_click_is_refused_with_a_list_of_reasons(client, click):
    def refusal(headers=BROWSER, **changes):
        reply = client.post(PATH, click | changes, "application/json", headers=headers)
        return reply.status_code, reply.json()

    assert refusal({}, query=None, url="javascript:x", position=-1, module_code="NOPE") == (
        400,
        [
            "Query can't be blank",
            "User agent can't be blank",
            "Url is not a valid format",
            "Position must be a whole number, 0 or more",
            "Module code NOPE is not a valid module",
        ],
    )
    assert refusal(affiliate="nobody") == (400, ["Affiliate is invalid"])
    assert refusal(access_key="é") == (401, ["Access key is invalid"])
    assert not QueryDay.objects.exists()


@pytest.mark.parametrize("body", ["[]", "{", "[" * 100_000, '{"query": "\\ud800"}'], ids=len)
def test_a_body_that_is_no_json_object_is_400(client, body):
    assert client.post(PATH, body, "application/json").status_code == 400


def test_a_click_never_redirects(client, click):
    assert {client.get(path, click).status_code for path in (PATH, "/clicked")} == {405}
