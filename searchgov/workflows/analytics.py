"""A site's searches over a range of days, as the screen, the export and the mail show them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import groupby

from ranking.log import analytics as log
from tenants.models import SearchSite
from tenants.spreadsheets import csv_lines

MAX_DAILY_BARS = 93  # a longer range is shown by month
MAX_EXPORTED_QUERIES = 50_000
QUERY_LISTS = {
    "top": ("Top searches", log.top_queries),
    "no-results": ("Searches with no results", log.no_result_queries),
    "no-clicks": ("Searches with no clicks", log.no_click_queries),
}


@dataclass(frozen=True)
class Totals:
    label: str
    searches: int
    no_results: int
    clicks: int

    @classmethod
    def of(cls, label: str, days: Sequence[log.DayTotals]) -> "Totals":
        _, *columns = zip(*days, strict=True)
        return cls(label, *map(sum, columns))

    @property
    def click_through(self) -> int:
        """Clicks for every 100 searches."""
        return round(100 * self.clicks / self.searches) if self.searches else 0


@dataclass(frozen=True)
class Report:
    site: SearchSite
    first: date
    last: date

    @cached_property
    def days(self) -> list[log.DayTotals]:
        return log.totals_per_day(self.site, self.first, self.last)

    @property
    def total(self) -> Totals:
        return Totals.of("Total", self.days)

    @property
    def unit(self) -> str:
        return "day" if len(self.days) <= MAX_DAILY_BARS else "month"

    @cached_property
    def periods(self) -> list[Totals]:
        return self._grouped("%b %d" if self.unit == "day" else "%b %Y")

    def _grouped(self, label_format: str) -> list[Totals]:
        groups = groupby(self.days, lambda one: one.day.strftime(label_format))
        return [Totals.of(label, list(days)) for label, days in groups]

    def queries(self, name: str, limit: int) -> list[Totals]:
        ask = QUERY_LISTS[name][1]
        return [Totals(*row) for row in ask(self.site, self.first, self.last, limit)]

    def query_lists(self, limit: int) -> list[tuple[str, str, list[Totals]]]:
        return [(name, one[0], self.queries(name, limit)) for name, one in QUERY_LISTS.items()]

    def csv(self, name: str) -> Iterator[bytes]:
        """One of QUERY_LISTS or, for any other name, the totals of each day."""
        if name in QUERY_LISTS:
            heading, rows = "Search", self.queries(name, MAX_EXPORTED_QUERIES)
        else:
            heading, rows = "Day", self._grouped("%Y-%m-%d")
        return csv_lines(
            [heading, "Searches", "With no results", "Clicks", "Click-through (%)"],
            ([r.label, r.searches, r.no_results, r.clicks, r.click_through] for r in rows),
        )
