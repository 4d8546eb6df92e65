"""What the engine holds for a page, and how the index of pages is set up."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef

from indexing.analysis.tiers import TIERS, term_lists
from indexing.index import keys
from indexing.models import Content
from tenants.addresses import Address

PAGES = "pages"
SETTINGS = {
    "searchableAttributes": list(TIERS),
    "displayedAttributes": ["id"],
    "filterableAttributes": ["keys", "updated", "published"],
    "sortableAttributes": ["updated"],
    "rankingRules": ["words", "sort", "attribute"],
    "typoTolerance": {"enabled": False},
    "pagination": {"maxTotalHits": 100_000_000},  # It caps counts too.
}

# What visitors can filter by, and the column of Page or Content that holds it.
FACET_COLUMNS = {
    "source": "source_id",
    "type": "type_id",
    "file_type": "file_type",
    "mime_type": "mime_type",
    "audience": "audience",
    "content_type": "content_type",
    "tags": "keywords",
    "custom1": "custom1",
    "custom2": "custom2",
    "custom3": "custom3",
}


def facet_values(stored: Any) -> set[str]:
    values = stored if isinstance(stored, list) else [stored]
    return {str(value).lower() for value in values if value}


def day_number(moment: datetime) -> int:
    """The engine keeps whole days, as it slows with every distinct value."""
    return int(moment.timestamp() // 86_400)


def documents_for(page_ids: Collection[int]) -> list[dict[str, Any]]:
    """One document for each of these pages that has Content."""
    earlier = Content.objects.exclude(pk__in=page_ids, pk__gte=OuterRef("pk"))
    contents = (
        Content.objects.filter(pk__in=page_ids)
        .select_related("page")
        .defer("body")
        .order_by("pk")  # The engine settles ties by which page it got first.
        .annotate(
            same_text=Exists(earlier.filter(fingerprint=OuterRef("fingerprint"))),
            same_address=Exists(earlier.filter(page__url_key=OuterRef("page__url_key"))),
        )
    )
    return [_document(content, content.same_text or content.same_address) for content in contents]


def _document(content: Content, is_copy: bool) -> dict[str, Any]:
    page = content.page
    filters = [
        *keys.address_keys(Address.of_key(page.url_key)),
        keys.language_key(content.language),
        keys.source_key(page.source_id),
        keys.segment_key(page.user_segment),
    ]
    if page.crawler_id is None:
        filters.append(keys.records_key(page.source_id))
    elif page.is_preview:
        filters.append(keys.preview_key(page.crawler_id))
    else:
        filters.append(keys.agency_key(page.agency_id))
        filters += [keys.PUBLIC] if page.is_public else []
    filters += [keys.COPY] if is_copy else []
    for facet, column in FACET_COLUMNS.items():
        stored = getattr(page if hasattr(page, column) else content, column)
        filters += [keys.facet_key(facet, value) for value in facet_values(stored)]
    dates = {"updated": content.updated or content.published, "published": content.published}
    return {
        "id": page.pk,
        "keys": filters,
        **{name: day_number(moment) for name, moment in dates.items() if moment},
        **term_lists(bytes(content.terms)),
    }
