"""Building the index afresh from PostgreSQL, beside the live one. The writer takes the steps.

An index gets its settings only as a draft, and goes live only when it is whole. The engine
refuses every search of an index without settings, so a partial index is never searched.
"""

import hashlib
import json
from collections.abc import Collection
from http import HTTPStatus
from typing import Any

from django.db.models import Exists

from indexing.index import engine
from indexing.index.documents import PAGES, SETTINGS, documents_for
from indexing.models import Content, IndexChange, Rebuild
from tenants import revisions

LAYOUT = 1  # Raise it when a page's document changes shape. Changed SETTINGS are noticed.
# The index carries its format as the name of a filter, which any other format refuses.
FORMAT = "format_" + hashlib.sha256(json.dumps([LAYOUT, SETTINGS]).encode()).hexdigest()[:12]
DRAFT = f"{PAGES}-draft"
BATCH = 2000


def create_empty(index: str) -> None:
    marked: dict[str, Any] = {"filterableAttributes": [*SETTINGS["filterableAttributes"], FORMAT]}
    engine.drop(index)
    engine.configure(index, SETTINGS | marked)


def live_count(drop_other_format: bool = False) -> int | None:
    """None if the index is missing, damaged or in another format. Raises if the engine is down."""
    everything = {"indexUid": PAGES, "filter": f"{FORMAT} NOT EXISTS", "limit": 0}
    try:
        return engine.multi_search([everything])[0]["estimatedTotalHits"]
    except engine.SearchRefused as refusal:
        if refusal.status > HTTPStatus.INTERNAL_SERVER_ERROR:  # busy, or a proxy's answer
            raise
        if drop_other_format and b"invalid_search_filter" in refusal.reply:
            engine.drop(PAGES)  # or it would go on answering, wrongly
        return None


def is_usable() -> bool:
    return live_count() is not None


def is_out_of_step() -> bool:
    """As after either store was put back from an older copy."""
    waiting = IndexChange.objects.all()
    # One statement, so that a page stored meanwhile is not taken for a missing one.
    settled = Content.objects.filter(~Exists(waiting)).count()
    return settled != live_count() and not waiting.exists()


def pages_left() -> int:
    """At least one until the new index is live."""
    rebuild = Rebuild.objects.first()
    return max(Content.objects.filter(pk__gt=rebuild.copied_to).count(), 1) if rebuild else 0


def begin() -> None:
    Rebuild.objects.get_or_create(pk=1)


def send_changed(page_ids: Collection[int]) -> None:
    """A draft hears of every change too, so it has missed none when it goes live."""
    indexes = {PAGES: is_usable(), DRAFT: Rebuild.objects.filter(copied_to__gt=0).exists()}
    if not indexes[PAGES]:
        begin()
    _send([index for index, is_written in indexes.items() if is_written], page_ids)


def step() -> bool:
    """Copy one batch, and go live after the last. Returns whether there was anything to do."""
    rebuild = Rebuild.objects.first()
    if rebuild is None:
        return False
    if rebuild.copied_to == 0:
        create_empty(DRAFT)
    later = Content.objects.filter(pk__gt=rebuild.copied_to).order_by("pk")
    page_ids = list(later.values_list("pk", flat=True)[:BATCH])
    _send([DRAFT], page_ids)
    if len(page_ids) == BATCH:
        Rebuild.objects.update(copied_to=page_ids[-1])
    else:
        _go_live()
    return True


def _go_live() -> None:
    # After a crash here nobody knows which index is which, so the next try starts again.
    Rebuild.objects.update(copied_to=0)
    engine.create(PAGES)
    engine.swap(PAGES, DRAFT)
    revisions.renew_all()
    Rebuild.objects.all().delete()
    engine.drop(DRAFT)


def _send(indexes: list[str], page_ids: Collection[int]) -> None:
    """Make the indexes agree with PostgreSQL about these pages."""
    documents = documents_for(page_ids)
    gone = set(page_ids) - {document["id"] for document in documents}
    for index in indexes:
        engine.write(index, documents, delete=list(gone))
