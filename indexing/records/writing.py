"""Storing and deleting records. Each call takes the same few queries however many it is given."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from indexing import store
from indexing.background import wake
from indexing.extract.extracted import Extracted
from indexing.extract.markup import tidy
from indexing.index.writer import send_changes
from indexing.models import Page, Record
from tenants import revisions
from tenants.languages import main_language

RECORDS_LOCK = 1  # names these among PostgreSQL's two-number advisory locks
EVERYONE = (None, "-1")  # the user segments that mean "public"
STAND_IN_TITLE = 80  # characters of the body, for a record sent with an empty title

RECORD_FIELDS = ["external_id", "title", "body", "locale", "user_segment_id"]
RECORD_FIELDS += ["published", "updated"]
SENT_PAGE_FIELDS = ["url", "source", "type"]
PAGE_FIELDS = [*SENT_PAGE_FIELDS, "url_key", "host", "user_segment", "changed_at"]

Name = tuple[int, str]  # a Source's id and an external id


@contextmanager
def taking_turns(agency_id: int) -> Iterator[None]:
    """A transaction in which nobody else changes this agency's records, Sources or Types.

    Read, check and write inside it: that is what keeps an external id unique in its Source.
    """
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [RECORDS_LOCK, agency_id])
        yield


def all_records() -> QuerySet[Record]:
    return Record.objects.select_related("page__source", "page__type")


def find(names: Sequence[Name]) -> dict[Name, Record]:
    """The records that have these names, and perhaps a few others."""
    found = all_records().filter(
        page__source__in={source for source, _ in names},
        external_id__in={external_id for _, external_id in names},
    )
    return {(record.page.source_id, record.external_id): record for record in found}


def blank_record(agency_id: int) -> Record:
    page = Page(agency_id=agency_id, status=Page.Status.INDEXED, found_by=Page.FoundBy.API)
    return Record(page=page)


def revise(record: Record, sent: dict[str, Any]) -> bool:
    """Set the fields that were sent, without saving. Returns whether any differed."""
    page, changed = record.page, False
    for name, value in sent.items():
        row = page if name in SENT_PAGE_FIELDS else record
        if getattr(row, name, None) != value:
            setattr(row, name, value)
            changed = True
    if changed:
        record.updated = sent.get("updated")  # an earlier date no longer holds
        page.changed_at = timezone.now()
        page.user_segment = "" if record.user_segment_id in EVERYONE else record.user_segment_id
        vars(page).update(store.address_fields(page.url))
    return changed


def save(records: Sequence[Record]) -> None:
    if not records:
        return
    pages = [record.page for record in records]
    Page.objects.bulk_create(
        pages, update_conflicts=True, unique_fields=["id"], update_fields=PAGE_FIELDS
    )
    Record.objects.bulk_create(
        records, update_conflicts=True, unique_fields=["page"], update_fields=RECORD_FIELDS
    )
    store.publish([store.content_for(one.page, _searchable(one)) for one in records])
    _announce({page.agency_id for page in pages})


def delete(record: Record) -> None:
    record.page.delete()
    _announce([record.page.agency_id])


def _searchable(record: Record) -> dict[str, Any]:
    body = "\n".join(filter(None, map(tidy, record.body.splitlines())))
    found = Extracted(
        title=tidy(record.title)
        or tidy(body.partition("\n")[0], STAND_IN_TITLE)
        or record.page.url,
        body=body,
        language=main_language(record.locale),
        published=record.published,
        updated=record.updated,
        date_source="the records API" if record.published or record.updated else "",
    )
    return store.stored_fields(found)


def _announce(agency_ids: Iterable[int]) -> None:
    # Cached results go now, not when the engine catches up: a record may have become private.
    revisions.renew(agency_ids)
    wake(send_changes)
