"""The one task that writes to the engine: page changes, and the steps of a rebuild."""

import time
from contextlib import suppress

from django.db import transaction

from indexing.background import alone, wake
from indexing.index import rebuild
from indexing.index.engine import EngineError
from indexing.models import Content, IndexChange, Rebuild
from indexing.signals import pages_indexed
from tenants import revisions

BATCH = 1000
SLICE_SECONDS = 30
LOCK = "index writer"


def check_index() -> None:
    """Start a rebuild if the engine's copy is wrong. A new install gets its empty index at once."""
    with alone(LOCK) as mine:
        if mine and (
            rebuild.live_count(drop_other_format=True) is None or rebuild.is_out_of_step()
        ):
            rebuild.begin()
            if not Content.objects.exists():
                rebuild.step()


def start_rebuild() -> None:
    rebuild.begin()
    wake(send_changes)


def pages_to_rebuild() -> int:
    if left := rebuild.pages_left():
        return left
    with suppress(EngineError):  # nothing can be done about that from here
        if not rebuild.is_usable():
            return max(Content.objects.count(), 1)
    return 0


def send_changes() -> None:
    deadline = time.monotonic() + SLICE_SECONDS
    with alone(LOCK) as mine:
        if not mine:
            return
        if rebuild.live_count(drop_other_format=True) is None:
            rebuild.begin()
        # In turns, so that new pages become searchable during a long rebuild.
        while time.monotonic() < deadline and any([_send_batch(), rebuild.step()]):
            pass
    # Checked after unlocking: a task woken just before would have found the lock taken.
    if IndexChange.objects.exists() or Rebuild.objects.exists():
        wake(send_changes)


def _send_batch() -> bool:
    changes = list(IndexChange.objects.order_by("pk")[:BATCH])
    if not changes:
        return False
    page_ids = {change.page_id for change in changes}
    agency_ids = {change.agency_id for change in changes}
    rebuild.send_changed(page_ids)
    with transaction.atomic():
        # Only the rows that were read: a page that has changed again has a newer one.
        IndexChange.objects.filter(pk__in=[change.pk for change in changes]).delete()
        pages_indexed.send(None, page_ids=page_ids, agency_ids=agency_ids)
        revisions.renew_for_pages(agency_ids, {change.host for change in changes})
    return True
