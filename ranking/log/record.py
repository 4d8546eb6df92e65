"""Noting searches and clicks without making the visitor wait."""

import atexit
import logging
import re
import threading
import time
from collections import deque

from django.conf import settings
from django.db import connection

from ranking.log.writer import Event, write
from tenants.models import SearchSite

log = logging.getLogger(__name__)

FLUSH_SECONDS = 1
MAX_WAITING = 20_000  # past this the oldest go, so that a stalled database cannot fill memory
MAX_TEXT = 2000
# HTTP libraries and curl are not robots: they are how agencies' own servers call the API.
ROBOT = re.compile(
    r"(?<!cu)bot\b|bot[/_]|crawl|spider|slurp|scrapy|archiver|externalhit|preview|lighthouse"
    r"|pingdom|uptime|monitor|statuscake|site24x7|siteimprove|google(other|-)|-google|\+http",
    re.IGNORECASE,
)

_waiting: deque[Event] = deque(maxlen=MAX_WAITING)
_flushing = threading.Lock()
_started = threading.Lock()


def record_search(site: SearchSite, query: str, total: int, address: str, user_agent: str) -> None:
    """Call once for a search, not for its later pages. `total` includes best bets."""
    _record(Event(site, query[:MAX_TEXT], address, has_results=total > 0), user_agent)


def record_click(site: SearchSite, query: str, url: str, address: str, user_agent: str) -> None:
    _record(Event(site, query[:MAX_TEXT], address, clicked=url[:MAX_TEXT]), user_agent)


def flush() -> None:
    with _flushing:
        events = [_waiting.popleft() for _ in range(len(_waiting))]
        if events:
            write(events)


def _record(event: Event, user_agent: str) -> None:
    if ROBOT.search(user_agent[:MAX_TEXT]):
        return
    _waiting.append(event)
    if not settings.BACKGROUND_THREADS:
        flush()
    elif _started.acquire(blocking=False):
        threading.Thread(target=_keep_flushing, name="query log", daemon=True).start()
        atexit.register(flush)


def _keep_flushing() -> None:
    while True:
        time.sleep(FLUSH_SECONDS)
        try:
            flush()
        except Exception:
            log.exception("A batch of searches could not be logged")
            connection.close()  # the next batch connects afresh
