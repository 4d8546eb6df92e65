"""Each host's pace and robots.txt, kept in PostgreSQL so that every worker and machine agrees."""

from datetime import datetime
from typing import Any, Self

from django.db import connection

# How long a turn is kept from others if its holder dies without giving it back.
TURN_SECONDS = 10


class Hosts:
    """One connection for all of a task's threads: Django would open one for each."""

    def __enter__(self) -> Self:
        self._database = connection.get_new_connection(connection.get_connection_params())
        self._database.autocommit = True
        self._database.execute("SET synchronous_commit = off")
        return self

    def __exit__(self, *error: object) -> None:
        self._database.close()

    def take_turn(self, host: str, delay: float) -> bool:
        return bool(
            self._row(
                "INSERT INTO indexing_host AS host VALUES (%s, now() + %s * interval '1 s', 0)"
                " ON CONFLICT (name) DO UPDATE SET next_request_at = excluded.next_request_at"
                " WHERE host.next_request_at <= now() RETURNING true",
                host,
                max(delay, TURN_SECONDS),
            )
        )

    def pace(self, host: str) -> tuple[float, float]:
        """Seconds until the host's next turn, and its slowdown."""
        return self._row(
            "SELECT extract(epoch FROM next_request_at - now())::float, slowdown"
            " FROM indexing_host WHERE name = %s",
            host,
        ) or (0, 0)

    def rest(self, host: str, seconds: float, slowdown: float) -> None:
        """End a turn: nobody may ask the host anything for this long."""
        self._row(
            "INSERT INTO indexing_host VALUES (%s, now() + %s * interval '1 s', %s)"
            " ON CONFLICT (name) DO UPDATE SET next_request_at = excluded.next_request_at,"
            " slowdown = excluded.slowdown RETURNING true",
            host,
            seconds,
            slowdown,
        )

    def robots_file(self, origin: str, since: datetime) -> bytes | None:
        row = self._row(
            "SELECT body FROM indexing_robotsfile"
            " WHERE origin = %s AND fetched_at > greatest(%s, now() - interval '1 day')",
            origin,
            since,
        )
        return row and row[0]

    def keep_robots_file(self, origin: str, body: bytes) -> None:
        self._row(
            "INSERT INTO indexing_robotsfile VALUES (%s, %s, now()) ON CONFLICT (origin)"
            " DO UPDATE SET body = excluded.body, fetched_at = now() RETURNING true",
            origin,
            body,
        )

    def _row(self, sql: str, *values: object) -> Any:
        return self._database.execute(sql, values).fetchone()
