import time

import pytest

from searchgov.public.clients import ClientThrottle, client_address


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "203.0.113.9", "127.0.0.1"),
        (1, "", "127.0.0.1"),
        (1, "forged, 203.0.113.9", "203.0.113.9"),
        (2, "forged, 203.0.113.9, 10.0.0.1", "203.0.113.9"),
        (1, "203.0.113.9:5123", "203.0.113.9"),
        (1, "[2001:db8::1]:5123", "2001:db8::1"),
        (1, "2001:db8::1", "2001:db8::1"),
    ],
)
def test_only_our_own_proxies_are_believed(rf, settings, proxies, forwarded, address):
    settings.PROXY_COUNT = proxies
    assert client_address(rf.get("/", headers={"X-Forwarded-For": forwarded})) == address


@pytest.mark.parametrize("path", ["/search", "/api/v2/search/i14y"])
def test_a_client_past_its_limit_waits_for_the_next_minute(client, db, settings, monkeypatch, path):
    def ask(address):
        return client.get(path, REMOTE_ADDR=address)

    monkeypatch.setattr(ClientThrottle, "per_minute", 2)
    monkeypatch.setattr(time, "time", lambda: 6045.0)
    replies = [ask(f"2001:db8::{n}") for n in (1, 2, 3)]
    assert [reply.status_code == 429 for reply in replies] == [False, False, True]
    assert replies[2]["Retry-After"] == "15"
    assert ask("203.0.113.9").status_code != 429
    settings.RATE_LIMITS = False
    assert ask("2001:db8::1").status_code != 429
    settings.RATE_LIMITS = True
    monkeypatch.setattr(time, "time", lambda: 6060.0)
    assert ask("2001:db8::1").status_code != 429
