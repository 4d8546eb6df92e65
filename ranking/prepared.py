"""Reads that every search makes. Django's cursors neither prepare statements nor speak binary."""

from typing import Any

from django.db import connection
from psycopg import Cursor
from psycopg.rows import RowFactory, tuple_row


def select(sql: str, rows: RowFactory[Any] = tuple_row, **parameters: Any) -> list[Any]:
    connection.ensure_connection()
    with connection.wrap_database_errors, Cursor(connection.connection, row_factory=rows) as cursor:
        return cursor.execute(sql, parameters, binary=True).fetchall()
