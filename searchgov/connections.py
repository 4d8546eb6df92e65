"""Processes keep their database connections, and must notice when PostgreSQL has restarted."""

import select
from typing import Any

from django.db import connection


def drop_if_dead(**kwargs: Any) -> None:
    """The server speaks on an idle connection only to say goodbye, so no round trip is needed."""
    if (idle := connection.connection) is None or connection.in_atomic_block:
        return
    if not idle.closed:
        watcher = select.poll()
        watcher.register(idle.fileno(), select.POLLIN)
        if not watcher.poll(0):
            return
    connection.close()
