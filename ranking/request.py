"""What a caller asks of `search()`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from ranking.profile import Profile
from tenants.addresses import Address

MAX_QUERY_CHARACTERS = 255
MAX_RESULTS = 1000

Facet = Literal[
    "source",  # values are Source ids, as text
    "type",  # values are Type ids, as text
    "file_type",
    "mime_type",
    "audience",
    "content_type",
    "tags",
    "custom1",
    "custom2",
    "custom3",
    "updated",  # counts only, under "week", "month" and "year"; filter with the date ranges
    "published",
]
DateRange = tuple[datetime | None, datetime | None]  # from the first, up to but not the second


@dataclass(frozen=True)
class SearchRequest:
    profile: Profile
    query: str  # as typed, operators and all; empty lists the scope, newest first
    offset: int = 0
    limit: int = 20
    by_date: bool = False

    collection: tuple[Address, ...] = ()  # replaces the site's Domains
    within: tuple[Address, ...] = ()  # sitelimit: only ever narrows
    languages: tuple[str, ...] = ()  # empty: the site's own
    user_segments: tuple[str, ...] = ()  # only for a caller who has been authenticated
    # Any of a facet's values, and all of the facets. Text values are in lower case.
    filters: tuple[tuple[Facet, tuple[str, ...]], ...] = ()
    updated: DateRange = (None, None)
    published: DateRange = (None, None)
    without: tuple[str, ...] = ()  # url_keys, perhaps with a fragment, shown as best bets

    facets: tuple[Facet, ...] = ()  # which to count
    correct_spelling: bool = True
    explain: bool = False
