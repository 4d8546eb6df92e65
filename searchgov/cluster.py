"""A django-q cluster that outlives the sudden death of any of its processes."""

import logging
import multiprocessing
import os
import signal
import uuid
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil
from django.db import Error, connection
from django_q.cluster import Sentinel
from django_q.signals import pre_execute

from indexing.background import wake
from searchgov import clock, health, memory
from searchgov.connections import drop_if_dead

log = logging.getLogger(__name__)

NICENESS = 10


class Jammed(Exception):
    """A process was killed while it may have held the lock of a queue that the others share."""


class Guard(Sentinel):
    def start(self) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        self.spawn_cluster()
        _resume_work()
        self.guard()

    def reincarnate(self, process: Any) -> None:
        was_at_work = process in self.pool and process.timer.value >= 0
        if (process.exitcode or 0) < 0 and not was_at_work:
            raise Jammed
        super().reincarnate(process)
        _resume_work()


def run_cluster() -> None:
    """Until SIGTERM or Ctrl-C. Work is rows, so stopping in the middle of it loses nothing."""
    _give_way_to_searches()
    connection.close()
    connection.settings_dict["OPTIONS"]["application_name"] = health.WORKERS
    pre_execute.connect(drop_if_dead)
    os.register_at_fork(after_in_child=_leave_stopping_to_the_guard)
    import_module("meilisearch")  # commands load it late; here each worker would load its own
    memory.share_with_children()
    with suppress(KeyboardInterrupt):
        while True:
            try:
                Guard(multiprocessing.Event(), multiprocessing.Event(), uuid.uuid4())
            except Jammed:
                log.warning("A process of the cluster was killed; starting the cluster again")
            finally:
                _kill_children()


def _give_way_to_searches() -> None:
    os.nice(NICENESS)
    if os.getsid(0) == os.getpid():
        # Linux may share the cores between sessions first, and niceness then counts only inside.
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(NICENESS))


def _leave_stopping_to_the_guard() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _resume_work() -> None:
    """What a dead process was doing need not wait for the clock."""
    with suppress(Error):  # the database is away, and the clock will see to it
        drop_if_dead()
        wake(clock.tick)


def _kill_children() -> None:
    children = psutil.Process().children(recursive=True)
    for child in children:
        with suppress(psutil.NoSuchProcess):
            child.kill()
    multiprocessing.active_children()  # reaps them
