"""Waking django-q tasks and keeping them from overlapping.

Work to do is always rows in our own tables. A task takes no arguments, does a slice of what it
finds and can run twice, so a lost task costs only the wait for the next tick of the clock.
"""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import Error, connection, transaction
from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task


def wake(task: Callable[[], Any]) -> None:
    """Queue the task when the current transaction commits, unless it is already waiting."""
    name = name_of(task)

    @transaction.atomic  # outside a transaction django-q may close our connection, locks and all
    def enqueue() -> None:
        waiting = OrmQ.objects.filter(lock__lte=timezone.now())
        if not any(row.func() == name for row in waiting):
            async_task(name)

    transaction.on_commit(enqueue)


def name_of(task: Callable[[], Any]) -> str:
    return f"{task.__module__}.{task.__name__}"


def try_lock(name: str) -> bool:
    """Take a lock that all machines see, and that PostgreSQL frees if this process dies."""
    return _ask("pg_try_advisory_lock", name)


def unlock(name: str) -> None:
    with suppress(Error):  # a lost connection has let go already
        _ask("pg_advisory_unlock", name)


@contextmanager
def alone(name: str, wait: bool = False) -> Iterator[bool]:
    """Yields whether the lock was had, and holds it for the block."""
    while not (had := try_lock(name)) and wait:
        time.sleep(0.1)
    try:
        yield had
    finally:
        if had:
            unlock(name)


def _ask(function: str, name: str) -> bool:
    key = int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [key])
        return cursor.fetchone()[0]
