import gzip
import time
from itertools import pairwise

import pytest

from indexing.fetch import guard, http
from indexing.fetch.fetcher import fetcher_for_staff
from indexing.reasons import Refusal
from tests.support.web_server import Reply, page


def refusal_of(url):
    with pytest.raises(Refusal) as raised:
        http.Client().get(url, {})
    return raised.value.reason


NOT_PUBLIC = """
    127.0.0.1 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 0.0.0.0 224.0.0.1
    192.0.0.192 ::1 :: fe80::1 fec0::1 fd00::1 ff0e::1 ::ffff:10.0.0.1 64:ff9b::a00:1
    2002:a00:1:: 2001::1
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_the_guard_refuses_what_is_not_public(address, settings):
    settings.ALLOWED_NETWORKS = []
    assert not guard.may_connect(address, 80)


def test_the_guard_admits_public_addresses_and_what_the_operator_opened(settings):
    assert guard.is_public("93.184.216.34") and guard.is_public("2600:1400::1")
    assert guard.may_connect("127.0.0.9", 80) and not guard.may_connect("10.0.0.1", 80)
    settings.ALLOWED_NETWORKS, settings.ALLOWED_ENDPOINTS = [], ["127.0.0.1:81"]
    assert guard.may_connect("127.0.0.1", 81) and not guard.may_connect("127.0.0.1", 82)


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_a_private_server_is_never_contacted(serve, settings, name):
    settings.ALLOWED_NETWORKS = []
    server = serve({"/": page("Secret")})
    assert refusal_of(f"http://{name}:{server.server_port}/") == "private_address"
    assert server.log == []


def test_requests_carry_our_user_agent_and_no_cookie(serve):
    server, client = serve({"/": Reply(headers={"Set-Cookie": "a=1"})}), http.Client()
    assert not client.get(server.url, {}).is_public
    client.get(server.url, {})
    assert server.log[1].headers["User-Agent"] == http.USER_AGENT
    assert "Cookie" not in server.log[1].headers


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_server_that_drips_for_ever_is_hung_up_on(serve, monkeypatch, start):
    def drip(asked):
        asked.wfile.write(start)
        for _ in range(3000):
            asked.wfile.write(b"x")
            time.sleep(0.02)

    monkeypatch.setattr(http, "MAX_SECONDS", 0.2)
    assert refusal_of(serve({"/": drip}).url) == "timeout"


@pytest.mark.parametrize(("extra", "too_large"), [(0, False), (1, True)])
def test_the_size_limit_counts_decompressed_bytes(serve, extra, too_large):
    body = gzip.compress(bytes(http.MAX_DOWNLOAD_BYTES + extra), 1)
    server = serve({"/": Reply(body, headers={"Content-Encoding": "gzip"})})
    reply = http.Client().get(server.url, {})
    assert reply.too_large is too_large
    assert (len(reply.body) < 2**21) is too_large


def test_a_body_cut_short_is_a_failure_not_a_page(serve):
    def cut(asked):
        asked.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<title>Half")

    assert refusal_of(serve({"/": cut}).url) == "unreachable"


def test_a_plain_server_on_an_https_address_is_a_certificate_problem(serve):
    assert refusal_of(f"https://{serve({}).host}/") == "certificate"


def gaps(server, paths):
    with fetcher_for_staff(lambda url: True, delay=0) as fetcher:
        for path in paths:
            fetcher.get(server.url + path)
    return [after.at - before.at for before, after in pairwise(server.log)]


def test_crawl_delay_wins_when_it_is_slower(db, serve):
    server = serve({"/robots.txt": Reply("User-agent: searchgov\nCrawl-delay: 0.1")})
    assert min(gaps(server, ["/a", "/b"])) >= 0.1


def test_a_busy_server_gets_the_rest_it_asks_for_and_a_slower_pace(db, serve):
    server = serve({"/busy": Reply(status=429, headers={"Retry-After": "1"})})
    _, asked_for, slowed = gaps(server, ["/busy", "/a", "/b"])
    assert asked_for >= 1 and slowed >= 0.2
