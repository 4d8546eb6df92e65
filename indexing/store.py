"""Putting text in front of searchers, and taking it away. Crawls and records both come here."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction

from indexing import bulk
from indexing.analysis.counts import count_terms
from indexing.background import wake
from indexing.extract.extracted import Extracted
from indexing.index.writer import send_changes
from indexing.models import Content, Page
from tenants.addresses import Address, url_key

STORED = [field.name for field in Content._meta.concrete_fields if not field.primary_key]
EXTRACTED = [name for name in STORED if name in Extracted.__dataclass_fields__]


def address_fields(url: str) -> dict[str, str]:
    """The Page fields that follow from its URL."""
    key = url_key(url)
    return {"url": url, "url_key": key, "host": Address.of_key(key).host}


def stored_fields(found: Extracted) -> dict[str, Any]:
    return {name: getattr(found, name) for name in EXTRACTED}


def content_for(page: Page, fields: dict[str, Any]) -> Content:
    """Analysed and ready to publish. `fields` are as `stored_fields` gives them."""
    content = Content(page_id=page.pk, own_title=fields["title"], **fields)
    content.title = page.title_override or content.own_title
    content.terms = count_terms(
        title=content.title,
        keywords="\n".join(content.keywords),
        description=content.description,
        body=content.body,
        language=content.language,
    )
    # Two scans named "Annual report" are not copies of each other.
    text = f"{content.title}\0{content.body or page.url_key}"
    digest = hashlib.blake2b(text.encode(), digest_size=8).digest()
    content.fingerprint = int.from_bytes(digest, signed=True)
    return content


def publish(contents: Sequence[Content]) -> None:
    if contents:
        rows = [{name: vars(one)[name] for name in ("page_id", *STORED)} for one in contents]
        replace = ", ".join(f"{name} = excluded.{name}" for name in STORED)
        bulk.insert(Content, rows, f"ON CONFLICT (page_id) DO UPDATE SET {replace}")
        wake(send_changes)


def withdraw(page_ids: Iterable[int]) -> None:
    if Content.objects.filter(page__in=list(page_ids)).delete()[0]:
        wake(send_changes)


@transaction.atomic
def override_title(page: Page, title: str) -> None:
    """An empty title gives the page its own back."""
    page.title_override = title
    page.save(update_fields=["title_override"])
    served = Content.objects.filter(page=page).values(*EXTRACTED, "own_title").first()
    if served:
        served["title"] = served.pop("own_title")
        publish([content_for(page, dict(served))])
