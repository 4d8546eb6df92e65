"""Waiting for background work, with progress on standard error."""

import sys
import time
from collections.abc import Callable

from django.db import InterfaceError, OperationalError, connection

from indexing.crawl.progress import progress
from indexing.models import Crawl, IndexChange, OutgoingMail
from searchgov import clock

POLL_SECONDS = 0.1
SHOW_SECONDS = 2
OUTAGE_SECONDS = 120  # how long the database may be away, as for a restart


def wait_until(is_done: Callable[[], bool], describe: Callable[[], object]) -> None:
    seen_at = shown_at = time.monotonic()
    shown = ""
    while True:
        try:
            if is_done():
                return
            if (seen_at := time.monotonic()) > shown_at + SHOW_SECONDS:
                clock.tick()  # picks up interrupted work now, not within the minute
                if (line := str(describe())) != shown:
                    print(line, file=sys.stderr, flush=True)
                shown, shown_at = line, time.monotonic()
        except (OperationalError, InterfaceError):
            connection.close()
            if time.monotonic() > seen_at + OUTAGE_SECONDS:
                raise
        time.sleep(POLL_SECONDS)


def wait_for_crawl(crawl: Crawl) -> None:
    """Until the run has ended, its pages are searchable and its report has been offered."""

    def has_ended() -> bool:
        crawl.refresh_from_db()
        return not crawl.is_running

    wait_until(has_ended, lambda: progress(crawl))
    changes = IndexChange.objects.filter(agency_id=crawl.crawler.agency_id)
    last = changes.order_by("-pk").values_list("pk", flat=True).first() or 0
    unsent = changes.filter(pk__lte=last)
    untried = OutgoingMail.objects.filter(to=crawl.crawler.owner.email, attempts=0)
    wait_until(
        lambda: not unsent.exists() and not untried.exists(),
        lambda: f"Indexing: {unsent.count():,} left",
    )
