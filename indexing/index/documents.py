"""What the engine holds for a page, and how the index of pages is set up."""

from typing import Any

from indexing.analysis.tiers import TIERS, term_lists
from indexing.index import keys
from indexing.models import Content
from tenants.addresses import Address

PAGES = "pages"
MAX_PARTS = 256  # a document's id is page id × MAX_PARTS + part

SETTINGS = {
    "searchableAttributes": list(TIERS),
    "displayedAttributes": ["id"],
    "filterableAttributes": ["keys"],
    "rankingRules": ["words", "attribute"],
    "typoTolerance": {"enabled": False},
}


def documents_for(content: Content) -> list[dict[str, Any]]:
    page = content.page
    filters = [
        *keys.address_keys(Address.of_key(page.url_key)),
        keys.language_key(content.language),
        keys.source_key(page.source_id),
        keys.type_key(page.type_id),
        keys.segment_key(page.user_segment),
    ]
    if page.crawler_id is None:
        filters.append(keys.records_key(page.source_id))
    elif page.is_preview:
        filters.append(keys.preview_key(page.crawler_id))
    else:
        filters.append(keys.agency_key(page.agency_id))
        filters += [keys.PUBLIC] if page.is_public else []
    parts = term_lists(
        title=content.title,
        keywords="\n".join(content.keywords),
        description=content.description,
        body=content.body,
        language=content.language,
    )
    return [
        {"id": page.pk * MAX_PARTS + number, "keys": filters, **part}
        for number, part in enumerate(parts)
    ]
