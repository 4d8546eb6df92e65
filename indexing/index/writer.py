"""The one task that sends page changes to the engine."""

import time
from collections.abc import Collection

from django.db import transaction

from indexing.background import alone, wake
from indexing.index import engine
from indexing.index.documents import PAGES, SETTINGS, documents_for
from indexing.models import IndexChange
from indexing.signals import pages_indexed
from tenants import revisions

BATCH = 1000
SLICE_SECONDS = 30
LOCK = "index writer"


def prepare() -> None:
    engine.configure(PAGES, SETTINGS)


def send_changes() -> None:
    deadline = time.monotonic() + SLICE_SECONDS
    with alone(LOCK) as mine:
        if not mine:
            return
        while time.monotonic() < deadline and _send_batch():
            pass
    # Checked after unlocking: a task woken just before would have found the lock taken.
    if IndexChange.objects.exists():
        wake(send_changes)


def _send_batch() -> bool:
    changes = list(IndexChange.objects.order_by("pk")[:BATCH])
    if not changes:
        return False
    page_ids = {change.page_id for change in changes}
    agency_ids = {change.agency_id for change in changes}
    send_pages(PAGES, page_ids)
    with transaction.atomic():
        # Only the rows that were read: a page that has changed again has a newer one.
        IndexChange.objects.filter(pk__in=[change.pk for change in changes]).delete()
        pages_indexed.send(None, page_ids=page_ids, agency_ids=agency_ids)
        revisions.renew_for_pages(agency_ids, {change.host for change in changes})
    return True


def send_pages(index: str, page_ids: Collection[int]) -> None:
    """Make the index agree with PostgreSQL about these pages."""
    documents = documents_for(page_ids)
    gone = set(page_ids) - {document["id"] for document in documents}
    engine.write(index, documents, delete=list(gone))
