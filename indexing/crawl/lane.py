"""One run's visits to one host: threads that fetch, and the batches in which they are recorded."""

import logging
import threading
import time
from collections import deque
from contextlib import suppress
from typing import Any

from django.db import DataError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from indexing import bulk
from indexing.crawl import frontier, stages
from indexing.crawl.errands import ERRANDS
from indexing.crawl.links import Links
from indexing.crawl.reading import Reading, read_page
from indexing.crawl.recording import VISIT_FIELDS, record_pages
from indexing.crawl.run import Run
from indexing.fetch.hosts import Hosts
from indexing.fetch.pace import Stopped
from indexing.models import Crawl, Visit
from indexing.reasons import Refusal
from indexing.verify.check import refusal_problem
from tenants.addresses import origin_of

log = logging.getLogger(__name__)

THREADS_WITHOUT_DELAY = 2
BATCH = 100
RETRY_SECONDS = 2
# Tries within one run, for failures that may pass.
TRIES = {"busy": 3, "server_error": 2, "timeout": 2, "unreachable": 2, "robots_unreachable": 2}
MAX_ATTEMPTS = 6  # reached only by a page that kills its worker
HOST_FAILURES = {"busy", "timeout", "unreachable", "robots_unreachable"}
MAX_FAILURES_IN_A_ROW = 6

SHARES, MIN_SHARED_PAGES = 2, 500


def shares(crawl: Crawl) -> int:
    """How many lanes split each host's visits. With no delay, one core is the limit.

    Links stay in one lane, which must find them in order of depth.
    """
    crawler, is_large = crawl.crawler, crawl.tallies.get("listed", 0) >= MIN_SHARED_PAGES
    is_unpaced = crawl.state == Crawl.State.FETCHING and not crawler.delay
    return SHARES if is_unpaced and is_large and not crawler.follow_links else 1


class Lane:
    def __init__(
        self, run: Run, host: str, share: int, hosts: Hosts, news: threading.Event
    ) -> None:
        self.run, self.host, self._share, self._news = run, host, share, news
        self._fetcher = run.fetcher(hosts)
        self._links = Links(run)
        self._todo: deque[Visit] = deque()
        self._done: deque[tuple[Visit, Any]] = deque()
        self._out: set[int] = set()  # handed to the threads, and not yet recorded
        self._threads: list[threading.Thread] = []
        self._recorded_at = time.monotonic()
        # Kept with the run, since a host that times out fails only twice in a slice.
        self._failures_tally = f"failures in a row at {host}"
        self._failures_in_a_row = run.crawl.tallies.get(self._failures_tally, 0)
        self._is_down, self._asking_home = False, threading.Lock()
        self._may_have_more, self._is_closing = True, False

    def stop(self) -> None:
        self._is_closing = True
        self._fetcher.stop.set()

    def wind_down(self) -> None:
        """Start no more visits. An errand takes several requests, and may finish them."""
        self._is_closing = True
        if self.run.crawl.state == Crawl.State.FETCHING:
            self.stop()

    def tend(self, batch_seconds: float) -> bool:
        """Record what is done and hand out more. Returns False when the lane has ended."""
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        is_idle = not self._threads
        is_due = time.monotonic() - self._recorded_at > batch_seconds
        if self._done and (is_idle or is_due or len(self._done) >= BATCH):
            self._record([self._done.popleft() for _ in range(len(self._done))])
        if not self._is_closing:
            self._hand_out()
        if self._threads or self._done:
            return True
        Visit.objects.filter(pk__in=self._out).update(attempts=F("attempts") - 1)
        self._fetcher.close()
        return False

    def _hand_out(self) -> None:
        delay = self.run.crawler.delay
        stock = 25 if delay >= 0.5 else 2 * BATCH
        if self._may_have_more and len(self._todo) + len(self._done) < stock:
            pending = stages.pending(self.run.crawl).alias(share=F("pk") % shares(self.run.crawl))
            pending = pending.filter(host=self.host, share=self._share)
            self._take(pending.exclude(pk__in=self._out), stock)
        wanted = min(len(self._todo), 1 if delay else THREADS_WITHOUT_DELAY)
        for _ in range(wanted - len(self._threads)):
            self._threads.append(threading.Thread(target=self._work, daemon=True))
            self._threads[-1].start()

    def _take(self, pending: QuerySet[Visit], count: int) -> None:
        visits = list(pending.select_related("page").order_by("priority", "id")[:count])
        self._may_have_more = len(visits) == count
        if any(visit.attempts >= MAX_ATTEMPTS - 2 for visit in visits):
            # One of these may be killing its worker. Alone, it takes no other down with it.
            visits, self._may_have_more = [] if self._out else visits[:1], True
        # Counted first, because a task that dies can count nothing.
        Visit.objects.filter(pk__in=[one.pk for one in visits]).update(attempts=F("attempts") + 1)
        for visit in visits:
            visit.attempts += 1
            self._out.add(visit.pk)
            self._todo.append(visit)

    def _work(self) -> None:
        with suppress(IndexError, Stopped):  # nothing is left, or the lane is called off
            while not self._is_closing:
                visit = self._todo.popleft()
                self._done.append((visit, self._attempt(visit)))
        self._news.set()

    def _attempt(self, visit: Visit) -> Any:
        """A Reading, or the step that records an errand."""
        if visit.attempts > MAX_ATTEMPTS:
            return Reading(Refusal("internal_error"))
        if self._host_is_down(visit):
            return Reading(Refusal("host_unavailable"))
        if visit.visited_at:
            waited = (timezone.now() - visit.visited_at).total_seconds()
            self._fetcher.stop.wait(max(RETRY_SECONDS - waited, 0))
        try:
            result = ERRANDS.get(visit.kind, read_page)(self.run, self._fetcher, visit)
        except Refusal as refusal:
            result = Reading(refusal, http_status=refusal.http_status)
        except Stopped:
            raise
        except Exception:
            if self._fetcher.stop.is_set():  # the task is ending, and has closed its connection
                raise Stopped from None
            log.exception("Could not read %s", visit.url)
            result = Reading(Refusal("internal_error"))
        failed = _reason(result) in HOST_FAILURES
        self._failures_in_a_row = self._failures_in_a_row + 1 if failed else 0
        return result

    def _host_is_down(self, visit: Visit) -> bool:
        # One broken folder must not cost the rest of the site: ask the home page.
        with self._asking_home:
            if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW and not self._is_down:
                self._is_down = not self._home_answers(visit)
                if not self._is_down:
                    self._failures_in_a_row = 0
            return self._is_down

    def _home_answers(self, visit: Visit) -> bool:
        homes = [one.url for one in self.run.verified if one.address.host == self.host]
        try:
            return self._fetcher.get([*homes, origin_of(visit.url)][0]).status < 429
        except Refusal:
            return False

    def _record(self, results: list[tuple[Visit, Any]]) -> None:
        try:
            self._write(results)
        except (DataError, TypeError, ValueError):
            # One page's text must not cost the others theirs.
            self._links = Links(self.run)
            if len(results) > 1:
                for result in results:
                    self._record([result])
            else:
                log.exception("Could not store %s", results[0][0].url)
                self._write([(results[0][0], Reading(Refusal("internal_error")))])
        self._out -= {visit.pk for visit, _ in results}
        self._recorded_at, self._may_have_more = time.monotonic(), True

    @transaction.atomic
    def _write(self, results: list[tuple[Visit, Any]]) -> None:
        rows = Crawl.objects.select_for_update(no_key=True)
        crawl = rows.filter(pk=self.run.crawl.pk, state=self.run.crawl.state).first()
        if crawl is None:  # cancelled or deleted
            return self.stop()
        if crawl.tallies.get(self._failures_tally, 0) != self._failures_in_a_row:
            crawl.tallies[self._failures_tally] = self._failures_in_a_row
            crawl.save(update_fields=["tallies"])
        pages, again = [], []
        for visit, result in results:
            visit.visited_at, visit.staged = timezone.now(), None
            if visit.attempts < TRIES.get(_reason(result), 0):
                visit.priority = frontier.RETRIES_LAST
                again.append(visit)
            elif visit.kind == Visit.Kind.PAGE:
                pages.append((visit, result))
            else:
                _record_errand(crawl, visit, result)
        bulk.update(again, ["priority", "visited_at"])
        return record_pages(self.run, crawl, self._links, pages)


def _reason(result: Any) -> str:
    return result.refusal.reason if isinstance(result, Reading) and result.refusal else ""


def _record_errand(crawl: Crawl, visit: Visit, result: Any) -> None:
    if _reason(result):
        visit.outcome, visit.http_status = Visit.Outcome.FAILED, result.http_status
        visit.reason, visit.detail = result.refusal.reason, result.refusal.detail
        if visit.kind == Visit.Kind.HOME:
            visit.detail = refusal_problem(visit.url, result.refusal)
    else:
        visit.outcome = Visit.Outcome.UNCHANGED
        result(crawl, visit)
        crawl.save()
    visit.save(update_fields=VISIT_FIELDS)
