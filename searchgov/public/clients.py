"""Who is calling, and how often they may."""

import math
import time
from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_network
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from rest_framework.throttling import BaseThrottle


def client_address(request: HttpRequest) -> str:
    """Each of our proxies appends its caller to X-Forwarded-For. Anyone can forge the rest."""
    forwarded = settings.PROXY_COUNT and request.META.get("HTTP_X_FORWARDED_FOR")
    if not forwarded:
        return request.META.get("REMOTE_ADDR", "")
    address = forwarded.split(",")[-settings.PROXY_COUNT :][0].strip()
    if address.startswith("["):  # some proxies add the port
        return address[1:].partition("]")[0]
    return address.partition(":")[0] if address.count(":") == 1 else address


class ClientThrottle(BaseThrottle):
    """Requests per client in each minute of the clock. Each subclass keeps counts of its own.

    Every web process counts in its own memory, because a shared store would cost more than
    the search that it guards.
    """

    per_minute = 3000

    def identity(self, request: Any) -> Hashable:
        address = client_address(request)
        if ":" in address and "." not in address:  # one IPv6 subscriber has a whole network
            with suppress(ValueError):
                return ip_network((address, 64), strict=False)
        return address

    def allow_request(self, request: Any, view: Any = None) -> bool:
        if not settings.RATE_LIMITS:
            return True
        counts = _counts(int(time.time() // 60))
        key = type(self), self.identity(request)
        counts[key] += 1
        return counts[key] <= self.per_minute

    def wait(self) -> int:
        return math.ceil(60 - time.time() % 60)


class ClickThrottle(ClientThrottle):
    pass


class TypeAheadThrottle(ClientThrottle):
    per_minute = 3 * ClientThrottle.per_minute  # a search follows several suggestions


@lru_cache(maxsize=1)
def _counts(minute: int) -> Counter[tuple]:
    return Counter()
