import pytest

from tests.searchgov.public.conftest import HOME, add_bet


@pytest.fixture
def ask(client, site):
    return lambda **parameters: client.get("/sayt", {"name": "parks", "q": "cam"} | parameters)


def test_suggestions_are_a_json_list_for_a_handle_or_a_number(ask, site):
    assert "camping permits" in ask().json()
    assert ask(name="", aid=site.pk, q=" C\\am").json() == ask().json()


def test_the_body_is_empty_when_there_is_nothing_to_ask(ask, site):
    replies = [ask(q=" "), ask(name="nobody"), ask(name="", aid="9" * 30)]
    site.has_type_ahead = False
    site.save()
    assert {(reply.status_code, reply.content) for reply in [*replies, ask()]} == {(200, b"")}


def test_extras_end_with_two_best_bets_at_most(ask, site):
    for number in range(3):
        add_bet(site, f"Camp {number}", f"/camp/{number}")
    items = ask(extras="true").json()
    assert len(items) == 5
    assert [set(item) for item in items[:3]] == [{"section", "label"}] * 3
    assert items[3] == {"section": "Recommended Pages", "label": "Camp 2", "data": f"{HOME}/camp/2"}


def test_jsonp_calls_only_a_function_name(ask):
    reply = ask(callback="jQuery36_1.done")
    assert reply.text == f"/**/jQuery36_1.done({ask().text})"
    assert reply["Content-Type"].startswith("text/javascript")
    for name in ("alert(1);x", "a b", "<b>", "1a", "é", "a" * 101):
        assert ask(callback=name).status_code == 400
