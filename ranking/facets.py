"""Filters by facet, file type and date, and the counts that offer them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from operator import attrgetter

import orjson
from django.utils import timezone

from indexing.index.documents import FACET_COLUMNS, day_number, facet_values
from indexing.index.keys import facet_key
from ranking.pages import Candidate
from ranking.query import Query
from ranking.request import Facet, SearchRequest

PERIOD_DAYS = {"week": 7, "month": 30, "year": 365}
DATE_FACETS = ("updated", "published")
ONE_VALUE_FACETS = ("source", "type", "file_type", "mime_type")  # Every page has exactly one.
# `filetype:doc` finds every kind of Word file, and so on.
FILE_TYPE_FAMILIES = {
    "doc": ("doc", "docx"),
    "xls": ("xls", "xlsx"),
    "ppt": ("ppt", "pptx"),
    "htm": ("html",),
}

Counts = dict[Facet, Counter[str]]


class Filters:
    def __init__(self, request: SearchRequest, query: Query) -> None:
        self._values = [(facet, set(values)) for facet, values in request.filters if values]
        if file_types := _file_types(query.filetypes):
            self._values.append(("file_type", file_types))
        self._excluded_types = _file_types(query.excluded_filetypes)
        ranges = {"updated": request.updated, "published": request.published}
        self._ranges = {name: bounds for name, bounds in ranges.items() if any(bounds)}
        self.need_labels = bool(self._values or request.facets)

    def __bool__(self) -> bool:
        return bool(self._values or self._excluded_types or self._ranges)

    @property
    def narrowing(self) -> str:
        """Engine clauses to append to a filter. They may let a few more through than `keep`."""
        clauses = [
            f"keys IN [{', '.join(facet_key(facet, value) for value in values)}]"
            for facet, values in self._values
        ]
        for name, (since, until) in self._ranges.items():
            clauses += [f"{name} >= {day_number(since)}"] if since else []
            clauses += [f"{name} <= {day_number(until)}"] if until else []
        return "".join(f" AND {clause}" for clause in clauses)

    def keep(self, page: Candidate) -> bool:
        for name, (since, until) in self._ranges.items():
            moment = getattr(page, name)  # NaN, for an undated page, fails both comparisons.
            if since and not moment >= since.timestamp():
                return False
            if until and not moment < until.timestamp():
                return False
        return page.file_type not in self._excluded_types and all(
            values & _values(page.labels)[facet] for facet, values in self._values
        )


def period_start(period: str) -> datetime:
    """The midnight at which the last "week", "month" or "year" began."""
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    return midnight - timedelta(PERIOD_DAYS[period])


def count_facets(facets: Sequence[Facet], results: Sequence[Sequence[Candidate]]) -> Counts:
    """Each result is a page with its copies, as a filter finds whichever of them has the value."""
    if not facets:
        return {}
    counts: Counts = {facet: Counter() for facet in facets}
    labelled = [facet for facet in counts if facet in FACET_COLUMNS]
    alike = Counter(frozenset([page.labels for page in copies]) for copies in results)
    for labels, number in alike.items():
        for facet in labelled:
            for value in {value for one in labels for value in _values(one)[facet]}:
                counts[facet][value] += number
    for facet in counts.keys() - labelled:
        # In this order, `max` passes over the NaN of an undated page.
        moments = [max(0, *map(attrgetter(facet), copies)) for copies in results]
        for period in PERIOD_DAYS:
            start = period_start(period).timestamp()
            counts[facet][period] = sum(moment >= start for moment in moments)
    return counts


def count_unread(
    read: Counts, total: int, count: Callable[[list[str]], list[int]]
) -> Counts | None:
    """What the rest of `total` pages add to those `read`, by the engine's `count` of each value.

    None if that cannot be trusted. Where each page has one value, a value that was not among
    those read, or whose key another value shares, shows in counts that do not add up.
    """
    if not read.keys() <= {*ONE_VALUE_FACETS, *DATE_FACETS}:
        return None
    clauses = {
        (facet, value): f" AND {facet} >= {day_number(period_start(value))}"
        if facet in DATE_FACETS
        else f" AND keys = {facet_key(facet, value)}"
        for facet, values in read.items()
        for value in values
    }
    counts: Counts = {facet: Counter() for facet in read}
    for (facet, value), number in zip(clauses, count(list(clauses.values())), strict=True):
        counts[facet][value] = number
    if any(counts[facet].total() != total for facet in read if facet in ONE_VALUE_FACETS):
        return None
    return {facet: counts[facet] - read[facet] for facet in read}


@lru_cache(maxsize=2_000)
def _values(labels: str) -> dict[str, set[str]]:
    return dict(zip(FACET_COLUMNS, map(facet_values, orjson.loads(labels)), strict=True))


def _file_types(typed: Iterable[str]) -> set[str]:
    names = {name.lower().lstrip(".") for name in typed} - {"all"}
    return {kind for name in names for kind in FILE_TYPE_FAMILIES.get(name, (name,))}
