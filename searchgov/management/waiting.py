"""Waiting for background work, with progress on standard error."""

import sys
import time
from collections.abc import Callable

from django.core.management import CommandError
from django.db import InterfaceError, OperationalError, connection

from indexing.crawl.progress import progress
from indexing.index import rebuild
from indexing.index.writer import pages_to_rebuild
from indexing.models import Crawl, IndexChange, OutgoingMail
from searchgov import clock, health

POLL_SECONDS = 0.1
SHOW_SECONDS = 2
NO_WORKER_SECONDS = 30  # a cluster takes ten to come back after the database does
OUTAGE_SECONDS = 120  # how long a store may be away, or a task keep failing, as for a restart


def wait_until(is_done: Callable[[], bool], describe: Callable[[], object]) -> None:
    """Raises CommandError if the work cannot go on, so that nobody waits for ever."""
    seen_at = looked_at = manned_at = moved_at = time.monotonic()
    shown = ""
    while True:
        now = time.monotonic()
        try:
            if is_done():
                return
            seen_at = now
            if now > looked_at + SHOW_SECONDS:
                clock.tick()  # picks up interrupted work now, not within the minute
                if (line := str(describe())) != shown:
                    print(line, file=sys.stderr, flush=True)
                    moved_at = now
                shown, looked_at = line, now
                absence = health.workers_problem()
                manned_at = manned_at if absence else now
                if now > manned_at + NO_WORKER_SECONDS:
                    raise CommandError(f"{absence} The work stays queued.")
                if now > moved_at + OUTAGE_SECONDS:
                    _refuse_to_wait_in_vain()
        except (OperationalError, InterfaceError):
            connection.close()
            manned_at = now
            if now > seen_at + OUTAGE_SECONDS:
                raise
        time.sleep(POLL_SECONDS)


def _refuse_to_wait_in_vain() -> None:
    rebuild.is_usable()  # raises if the engine is down
    if problem := health.task_problem():
        raise CommandError(f"{problem} The work stays queued.")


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
        lambda: not (unsent.exists() or untried.exists() or pages_to_rebuild()),
        lambda: f"Indexing: {unsent.count() + pages_to_rebuild():,} left",
    )
