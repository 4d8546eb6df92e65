"""The reads from PostgreSQL that every search makes. The ORM would cost more than they do."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from psycopg.rows import RowFactory, args_row, dict_row, tuple_row

from indexing.index.documents import FACET_COLUMNS
from ranking.prepared import select
from ranking.scope import SQL, Scope, id_array

_TABLES = "indexing_page page JOIN indexing_content content ON content.page_id = page.id"
_LABELS = f"json_build_array({', '.join(FACET_COLUMNS.values())})::text"


class Candidate(NamedTuple):
    id: int
    url_key: str
    address: str  # The key, with a record's fragment: "/faq#fees" is an entry of its own.
    agency_id: int
    is_record: bool
    fingerprint: int
    address_rank: int  # Among copies the lowest is shown: the canonical one, else the shortest.
    file_type: str
    updated: float  # Seconds since 1970, or NaN.
    published: float
    terms: bytes
    labels: str  # A JSON array, in the order of FACET_COLUMNS. Many pages have the same.


def read_candidates(
    scope: Scope, ids: Sequence[int], *, terms: bool, labels: bool
) -> list[Candidate]:
    """Those of the pages that are in scope, in the order given."""
    rows = _select(
        f"""SELECT page.id, url_key, url_key || '#' || split_part(url, '#', 2),
            agency_id, crawler_id IS NULL, fingerprint,
            length(url) + CASE canonical WHEN url THEN 0 WHEN '' THEN 10000 ELSE 20000 END,
            file_type, coalesce(date_part('epoch', coalesce(updated, published)), 'NaN'),
            coalesce(date_part('epoch', published), 'NaN'),
            {"terms" if terms else "NULL"}, {_LABELS if labels else "NULL"}
            FROM {_TABLES} WHERE page.id = ANY(%(ids)s::bigint[]) AND {SQL}""",
        ids,
        args_row(Candidate),
        **scope.parameters,
    )
    found = {row.id: row for row in rows if scope.admits(row.url_key, row.agency_id, row.is_record)}
    return [found[page_id] for page_id in ids if page_id in found]


def read_texts(ids: Iterable[int]) -> dict[int, list[str]]:
    """Title, description, body and each keyword."""
    rows = _select(
        "SELECT page_id, title, description, body, keywords FROM indexing_content"
        " WHERE page_id = ANY(%(ids)s::bigint[])",
        ids,
    )
    return {page_id: [*texts, *keywords] for page_id, *texts, keywords in rows}


def read_shown(ids: Iterable[int], body_characters: int) -> dict[int, dict[str, Any]]:
    """What a result displays, with the start of its body."""
    # Counting characters is slow, so a body that is short in bytes is not cut.
    rows = _select(
        f"""SELECT page_id, url, title, description, CASE WHEN octet_length(body) < %(length)s
            THEN body ELSE substr(body, 1, %(length)s) END AS body,
            file_type, mime_type, source_id, type_id, published,
            updated, image_url, audience, content_type, keywords AS tags, custom1, custom2, custom3
            FROM {_TABLES} WHERE page.id = ANY(%(ids)s::bigint[])""",
        ids,
        dict_row,
        length=body_characters,
    )
    return {row["page_id"]: row for row in rows}


def _select(
    sql: str, ids: Iterable[int], rows: RowFactory[Any] = tuple_row, **parameters: Any
) -> list[Any]:
    array = id_array(ids)
    return [] if array == "{}" else select(sql, rows, ids=array, **parameters)
