"""Waiting for a host's turn, and slowing down when it says that it is busy."""

import threading
import time
from collections.abc import Callable

from django.utils.http import parse_http_date_safe

from indexing.fetch.hosts import Hosts
from indexing.fetch.http import Reply

FIRST_SLOWDOWN, MAX_SLOWDOWN = 0.5, 8
LOOK_SECONDS = 0.25
MAX_REST_SECONDS = 3600  # for Retry-After and Crawl-delay


class Stopped(Exception):
    """The work was called off while it waited. Nothing was requested."""


class Pace:
    def __init__(self, hosts: Hosts, host: str, stop: threading.Event) -> None:
        self._hosts, self._host, self._stop = hosts, host, stop
        self._slowdown = self._not_before = self._look_at = 0.0

    def in_turn(self, delay: float, request: Callable[[], Reply]) -> Reply:
        """Make the request at least `delay` seconds after the host last answered anyone."""
        is_paced = self._others_are_waiting() or bool(delay or self._slowdown)
        self._wait(self._not_before - time.monotonic())
        while is_paced and not self._hosts.take_turn(self._host, delay):
            wait, self._slowdown = self._hosts.pace(self._host)
            self._wait(min(wait, LOOK_SECONDS))  # a turn may end sooner than it is booked for
        reply = None
        try:
            reply = request()
        finally:
            rest = self._rest_after(reply, delay)
            if is_paced or rest:
                self.rest(rest - (time.monotonic() - reply.answered_at if reply else 0))
        return reply

    def rest(self, seconds: float) -> None:
        seconds = min(seconds, MAX_REST_SECONDS)
        self._not_before = time.monotonic() + seconds
        self._hosts.rest(self._host, seconds, self._slowdown)

    def _others_are_waiting(self) -> bool:
        """Without a delay we take no turns, but still hear when the host asks another to wait."""
        if time.monotonic() < self._look_at:
            return False
        wait, self._slowdown = self._hosts.pace(self._host)
        self._look_at = 0 if wait > 0 else time.monotonic() + LOOK_SECONDS
        return wait > 0

    def _rest_after(self, reply: Reply | None, delay: float) -> float:
        if reply and reply.status in (429, 503):
            self._slowdown = min(max(2 * self._slowdown, 2 * delay, FIRST_SLOWDOWN), MAX_SLOWDOWN)
            return max(delay, self._slowdown, retry_after(reply.headers.get("retry-after", "")))
        if reply:
            self._slowdown = self._slowdown / 2 if self._slowdown > 0.1 else 0
        return max(delay, self._slowdown)

    def _wait(self, seconds: float) -> None:
        if self._stop.wait(max(seconds, 0)):
            raise Stopped


def retry_after(header: str) -> float:
    if header.strip().isdecimal():
        return float(header)
    return max((parse_http_date_safe(header) or 0) - time.time(), 0)
