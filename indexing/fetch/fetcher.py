"""Polite requests: within robots.txt, at the host's pace, and only where we may go."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime

from django.utils import timezone

from indexing.fetch.hosts import Hosts
from indexing.fetch.http import Client, Reply
from indexing.fetch.pace import Pace, Stopped
from indexing.fetch.robots import MAX_ROBOTS_BYTES, Robots
from indexing.reasons import Refusal
from tenants.addresses import address_of, origin_of

MAX_REDIRECTS = 10
PATIENCE_SECONDS = 25  # how long someone at a screen waits for a host's turn


class Fetcher:
    """Safe in threads. Its methods raise Refusal, or Stopped once `stop` is set."""

    def __init__(
        self, hosts: Hosts, delay: float, robots_since: datetime, may_go_to: Callable[[str], bool]
    ) -> None:
        self.stop = threading.Event()
        self._hosts, self._delay, self._since = hosts, delay, robots_since
        self._may_go_to = may_go_to
        self._client = Client()
        self._paces: dict[str, Pace] = {}
        self._robots: dict[str, Robots] = {}
        self._robots_lock = threading.Lock()

    def close(self) -> None:
        self._client.close()

    def get(self, url: str, headers: dict[str, str] | None = None) -> Reply:
        """One request, whatever it answers."""
        if not self.robots(url).allows(url):
            raise Refusal("robots", f"{origin_of(url)}/robots.txt")
        return self._request(url, self.delay(url), headers or {})

    def delay(self, url: str) -> float:
        return max(self._delay, self.robots(url).crawl_delay or 0)

    def follow(self, url: str, may_go_to: Callable[[str], bool] | None = None) -> Reply:
        """The successful reply at the end of the redirects."""
        reply = self._follow(url, self.get, may_go_to or self._may_go_to)
        reply.require_success()
        return reply

    def robots(self, url: str) -> Robots:
        origin = origin_of(url)
        with self._robots_lock:
            if origin not in self._robots:
                body = self._hosts.robots_file(origin, self._since)
                self._robots[origin] = self._new_robots(origin) if body is None else Robots(body)
            return self._robots[origin]

    def _new_robots(self, origin: str) -> Robots:
        def get(url: str) -> Reply:
            return self._request(url, self._delay, {}, MAX_ROBOTS_BYTES)

        body = b""
        try:
            reply = self._follow(f"{origin}/robots.txt", get, self._may_go_to)
            reply.require_success()
            body = reply.body
        except Refusal as refusal:
            if refusal.reason in ("busy", "server_error", "timeout", "redirected_away"):
                why = f"{origin}/robots.txt: {refusal.detail}"
                raise Refusal("robots_unreachable", why, refusal.http_status) from None
            if refusal.http_status is None:  # the host itself cannot be reached
                raise
        self._hosts.keep_robots_file(origin, body)
        robots = Robots(body)
        if (robots.crawl_delay or 0) > self._delay:
            self._pace(origin).rest(robots.crawl_delay or 0)
        return robots

    def _follow(
        self, url: str, get: Callable[[str], Reply], may_go_to: Callable[[str], bool]
    ) -> Reply:
        for _ in range(MAX_REDIRECTS + 1):
            reply = get(url)
            if not (url := reply.location):
                return reply
            if not may_go_to(url):
                raise Refusal("redirected_away", url, reply.status)
        raise Refusal("bad_redirect", http_status=reply.status)

    def _request(self, url: str, delay: float, headers: dict[str, str], limit: int = 0) -> Reply:
        return self._pace(url).in_turn(delay, lambda: self._client.get(url, headers, limit))

    def _pace(self, url: str) -> Pace:
        host = address_of(url).host
        if host not in self._paces:
            self._paces[host] = Pace(self._hosts, host, self.stop)
        return self._paces[host]


@contextmanager
def fetcher_for_staff(may_go_to: Callable[[str], bool], delay: float = 1) -> Iterator[Fetcher]:
    """For a check that someone waits for. It reads robots.txt afresh, and gives up in time."""
    with Hosts() as hosts:
        fetcher = Fetcher(hosts, delay, timezone.now(), may_go_to)
        patience = threading.Timer(PATIENCE_SECONDS, fetcher.stop.set)
        patience.start()
        try:
            yield fetcher
        except Stopped:
            raise Refusal("busy", "that we must wait") from None
        finally:
            patience.cancel()
            fetcher.close()
