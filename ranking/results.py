"""What `search()` answers."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from ranking.request import Facet

# Around matching words in titles and snippets, which are otherwise plain text.
MARK_START, MARK_END = "\ue000", "\ue001"


class Hit(NamedTuple):
    page_id: int
    url: str
    title: str
    snippet: str
    file_type: str
    mime_type: str
    source_id: int
    type_id: int
    published: datetime | None
    updated: datetime | None
    image_url: str
    audience: str
    content_type: str
    tags: list[str]
    custom1: list[str]
    custom2: list[str]
    custom3: list[str]
    # With `explain`: "text", "file type", "freshness" and "popularity". The score is their product.
    factors: dict[str, float]


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    total: int
    is_about: bool = False  # the total is an estimate, or more match than can be paged through
    corrected: str = ""  # these are the results for this spelling, not for the query as typed
    suggestion: str = ""  # these are the results as typed, but this spelling may be what was meant
    facets: dict[Facet, dict[str, int]] = field(default_factory=dict)  # commonest value first
