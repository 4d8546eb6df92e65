"""The django-q task that crawls: a short slice of all due hosts, side by side."""

import os
import random
import socket
import threading
import time
from collections import Counter, defaultdict

from django.db.models import F
from django.utils import timezone

from indexing.background import try_lock, unlock, wake
from indexing.crawl import stages, timetable
from indexing.crawl.lane import SHARES, Lane, shares
from indexing.crawl.run import Run
from indexing.fetch.hosts import Hosts
from indexing.models import Crawl, Visit

SLICE_SECONDS = 45
GRACE_SECONDS = 200  # for fetches under way when the slice ends; within the task's time limit
ERRAND_SECONDS = 130  # of that grace; the rest is for an errand's last request
LOOK_SECONDS = 1
MAX_LANES = 128
BATCH_SECONDS, BATCHES_A_SECOND = 2, 8  # many lanes record less often, as each batch has its cost
STEPS_A_LOOK = 10  # so that the first of many runs are fetching while the rest are planned
SLICES_PER_CLUSTER = 2  # the other workers stay free for the index and the mail

Shares = dict[tuple[int, str], set[int]]  # by run and host, those with visits to do


def awake_crawls() -> list[Crawl]:
    """The runs that may go on now. Addresses that staff asked for wait for no pause or window."""
    now = timezone.now()
    running = Crawl.objects.filter(state__in=Crawl.RUNNING).select_related("crawler__agency")
    return [
        crawl
        for crawl in running
        if crawl.extent == Crawl.Extent.LISTED
        or (not crawl.crawler.is_paused and timetable.window_opens(crawl.crawler, now) == now)
    ]


def crawl_slice() -> None:
    cluster = f"{socket.gethostname()} {os.getppid()}"
    slots = (f"crawl slice {number} of {cluster}" for number in range(SLICES_PER_CLUSTER))
    if slot := next(filter(try_lock, slots), None):
        with Hosts() as hosts:
            Slice(hosts, slot).run()


class Slice:
    """Holds each of its lanes by an advisory lock, which a dead worker gives up at once."""

    def __init__(self, hosts: Hosts, slot: str) -> None:
        self._hosts, self._slot = hosts, slot
        self._lanes: dict[str, Lane] = {}
        self._news = threading.Event()

    def run(self) -> None:
        try:
            try:
                self._take_work(time.monotonic() + SLICE_SECONDS)
            finally:
                unlock(self._slot)
                for lane in self._lanes.values():
                    lane.wind_down()
            self._hand_over(time.monotonic() + ERRAND_SECONDS)
            for lane in self._lanes.values():
                lane.stop()
            self._hand_over(time.monotonic() + GRACE_SECONDS - ERRAND_SECONDS)
        finally:
            for name, lane in self._lanes.items():
                lane.stop()
                unlock(name)

    def _take_work(self, deadline: float) -> None:
        look_at = 0.0
        while time.monotonic() < deadline:
            if time.monotonic() >= look_at or not self._lanes:
                has_more = self._look_for_work()
                look_at = 0 if has_more else time.monotonic() + LOOK_SECONDS
                if not self._lanes and not has_more:
                    return
            if self._tend():
                look_at = min(look_at, time.monotonic() + LOOK_SECONDS / 5)
        wake(crawl_slice)

    def _hand_over(self, deadline: float) -> None:
        """Let go of each host as soon as its last fetch ends: a slow one delays no other."""
        while self._lanes and time.monotonic() < deadline:
            if self._tend():
                wake(crawl_slice)

    def _tend(self) -> bool:
        """Returns whether a lane ended."""
        self._news.clear()
        wait = max(BATCH_SECONDS, len(self._lanes) / BATCHES_A_SECOND)
        ended = [name for name, lane in self._lanes.items() if not lane.tend(wait)]
        for name in ended:
            del self._lanes[name]
            unlock(name)
        if not ended:
            self._news.wait(0.05)
        return bool(ended)

    def _look_for_work(self) -> bool:
        """Returns whether more runs wait to be moved to their next stage."""
        crawls = {crawl.pk: crawl for crawl in awake_crawls()}
        for lane in self._lanes.values():
            if lane.run.crawl.pk not in crawls:
                lane.stop()
        due = _due_shares(crawls)
        busy = {pk for pk, _ in due} | {lane.run.crawl.pk for lane in self._lanes.values()}
        idle = random.sample(list(crawls.keys() - busy), len(crawls.keys() - busy))
        stepped = {pk: stages.advance(crawls[pk]) for pk in idle[:STEPS_A_LOOK]}
        crawls |= stepped
        due |= _due_shares(stepped)
        self._open_lanes(crawls, due)
        if has_more := len(idle) > STEPS_A_LOOK:
            wake(crawl_slice)
        return has_more

    def _open_lanes(self, crawls: dict[int, Crawl], due: Shares) -> None:
        runs: dict[int, Run] = {}
        for pk, host in _fair_order(set(due)):
            for share in due[pk, host]:
                name = f"crawl {pk} of {host}, share {share}"
                if len(self._lanes) < MAX_LANES and name not in self._lanes and try_lock(name):
                    runs[pk] = runs.get(pk) or Run(crawls[pk])
                    self._lanes[name] = Lane(runs[pk], host, share, self._hosts, self._news)
                    if len(due[pk, host]) > 1:  # another worker can take the other share
                        wake(crawl_slice)
                    break


def _due_shares(crawls: dict[int, Crawl]) -> Shares:
    pending = Visit.objects.filter(crawl__in=crawls, outcome="").order_by()
    places = pending.values_list("crawl", "kind", "host", F("pk") % SHARES).distinct()
    due: Shares = defaultdict(set)
    for pk, kind, host, share in places:
        if kind in stages.KINDS.get(crawls[pk].state, ()):
            due[pk, host].add(share % shares(crawls[pk]))
    return due


def _fair_order(due: set[tuple[int, str]]) -> list[tuple[int, str]]:
    """Every run's first host, then every run's second, and so on."""
    taken: Counter[int] = Counter()

    def turn(lane: tuple[int, str]) -> int:
        taken[lane[0]] += 1
        return taken[lane[0]]

    return sorted(random.sample(list(due), len(due)), key=turn)
