"""Search.gov's request parameters, which the results page and the results API share."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from ranking.profile import Profile
from ranking.request import DateRange, Facet, SearchRequest
from ranking.scope import Scope, addresses_in
from searchgov.public.labels import MODELS, label_ids
from tenants.lists import comma_list
from tenants.models import Collection

DEFAULT_LIMIT, MAX_LIMIT = 20, 50
# What search boxes send when a visitor has typed nothing.
PLACEHOLDERS = {
    *("", "*", "1", "search", "search our site"),
    *("what are you looking for?", "¿qué está buscando?"),
}
FILTERS: dict[str, Facet] = {
    "audience": "audience",
    "content_type": "content_type",
    "mime_type": "mime_type",
    "searchgov_custom1": "custom1",
    "searchgov_custom2": "custom2",
    "searchgov_custom3": "custom3",
    "tags": "tags",
    "source": "source",
    "type": "type",
    "file_type": "file_type",
}
# Dates outside these years are moved to them, so that no arithmetic on a date can overflow.
FIRST_DAY, LAST_DAY = date(1700, 1, 1), date(2200, 1, 1)

_UNPRINTABLE = re.compile("[\0-\x1f\x7f\ue000\ue001]")
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")
_NUMBER = re.compile(r"\s*([+-]?)0*([0-9]{1,18})")


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def without_tags(text: str) -> str:
    return one_line(_TAG.sub(" ", text)) if "<" in text else text


def whole_number(text: str) -> int:
    """The number that the text starts with, or 0."""
    found = _NUMBER.match(text)
    return int(found[1] + found[2]) if found else 0


class Parameters:
    """A query string with each value on one line. An empty value is the same as none."""

    def __init__(self, sent: Iterable[tuple[str, list[str]]]) -> None:
        tidied = ((name, list(filter(None, map(one_line, texts)))) for name, texts in sent)
        self.sent = {name: texts for name, texts in tidied if texts}

    def __getitem__(self, name: str) -> str:
        return self.sent[name][-1] if name in self.sent else ""

    def words(self, joiner: str) -> str:
        """`query` and the advanced fields as one query. The page joins their names with "-"."""
        phrase = self[f"query{joiner}quote"].replace('"', "").strip()
        unwanted = self[f"query{joiner}not"].split()
        choices = " OR ".join(self[f"query{joiner}or"].split())
        parts = [self["query"], phrase and f'"{phrase}"']
        parts += [*(f"-{word.lstrip('-')}" for word in unwanted), choices and f"({choices})"]
        return " ".join(filter(None, parts))

    def with_operators(self, words: str) -> str:
        """The whole query that is searched and echoed."""
        file_type = self["filetype"].lower()
        parts = [words, f"filetype:{file_type}" if file_type not in ("", "all") else ""]
        parts += [f"-site:{site}" for site in self["siteexclude"].split()]
        return " ".join(filter(None, parts))

    def collection(self, profile: Profile) -> Collection | None:
        return profile.derived(collections).get(whole_number(self["dc"])) if self["dc"] else None

    def search_request(
        self, profile: Profile, query: str, collection: Collection | None, **more: Any
    ) -> SearchRequest:
        prefixes = collection.addresses if collection else ()
        limits = addresses_in(self["sitelimit"].split())
        filters = tuple(
            (facet, self._values(profile, name))
            for name, facet in FILTERS.items()
            if name in self.sent
        )
        return SearchRequest(
            profile,
            query,
            by_date=self["sort_by"] == "date",
            collection=prefixes,
            within=tuple(filter(Scope(profile, "", prefixes).overlaps, limits)) if limits else (),
            filters=tuple(pair for pair in filters if pair[1]),
            **more,
        )

    def _values(self, profile: Profile, name: str) -> tuple[str, ...]:
        whole = [text.lower() for text in self.sent[name]]
        listed = comma_list(",".join(whole))
        if FILTERS[name] in MODELS:  # a name may hold a comma
            return label_ids(profile, FILTERS[name], (*whole, *listed))
        return listed


def collections(profile: Profile) -> dict[int, Collection]:
    assert profile.site
    return {collection.number: collection for collection in profile.site.collections.all()}


def read_day(text: str, *other_formats: str) -> date | None:
    """A day written year first, perhaps with a time after it, or in one of the other formats."""
    for pattern in ("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", *other_formats) if text else ():
        with suppress(ValueError):
            day = datetime.strptime(re.split("[T ]", text)[0], pattern).date()  # noqa: DTZ007
            return min(max(day, FIRST_DAY), LAST_DAY)
    return None


def whole_days(first: date | None, last: date | None) -> DateRange:
    """In UTC, as a page that gives only a day is stored at midnight UTC."""
    if first and last and last < first:
        first, last = last, first
    return (
        datetime.combine(first, time.min, UTC) if first else None,
        datetime.combine(last + timedelta(days=1), time.min, UTC) if last else None,
    )
