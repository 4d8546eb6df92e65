"""Writing many rows in one statement.

The rows travel as one JSON value that PostgreSQL takes apart. Django's bulk methods prepare each
value in Python, which was a sixth of a crawl's time.
"""

from collections.abc import Collection, Iterable
from typing import Any

import orjson
from django.db import connection
from django.db.models import Model


def insert(model: type[Model], rows: Collection[dict[str, Any]], then: str = "") -> list[Any]:
    """Rows are by column, and fields that they leave out take their defaults.

    `then` is SQL to follow, such as an ON CONFLICT clause. Returns what it asks for.
    """
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    defaults = {field.attname: field.get_default() for field in fields}
    columns = ", ".join(f'"{name}"' for name in defaults)
    sql = f"INSERT INTO {model._meta.db_table} ({columns}) SELECT {columns} FROM {{}} {then}"
    return _run(model, sql, [defaults | row for row in rows])


def update(rows: Collection[Model], fields: Iterable[str]) -> None:
    if rows:
        model, fields = type(next(iter(rows))), list(fields)
        changes = ", ".join(f'"{name}" = given."{name}"' for name in fields)
        sql = f"UPDATE {model._meta.db_table} kept SET {changes} FROM {{}} WHERE kept.id = given.id"
        _run(model, sql, [{name: vars(row)[name] for name in ("id", *fields)} for row in rows])


def _run(model: type[Model], sql: str, rows: list[dict[str, Any]]) -> list[Any]:
    if not rows:
        return []
    given = f"json_populate_recordset(NULL::{model._meta.db_table}, %s) given"
    text = orjson.dumps(rows, default=lambda binary: f"\\x{binary.hex()}").decode()
    with connection.cursor() as cursor:
        cursor.execute(sql.format(given), [text])
        return cursor.fetchall() if cursor.description else []
