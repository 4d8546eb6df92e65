"""Questions that staff ask of the log. Date ranges include both ends."""

from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import QuerySet, Sum

from ranking.models import QueryDay, SiteDay
from tenants.models import SearchSite

TOP = 100


class DayTotals(NamedTuple):
    day: date
    searches: int = 0
    no_results: int = 0
    clicks: int = 0


class QueryTotals(NamedTuple):
    query: str
    searches: int
    no_results: int
    clicks: int


def totals_per_day(site: SearchSite, first: date, last: date) -> list[DayTotals]:
    """Every day of the range, quiet ones too."""
    rows = SiteDay.objects.filter(site=site, day__range=(first, last))
    logged = {row[0]: DayTotals(*row) for row in rows.values_list(*DayTotals._fields)}
    days = (first + timedelta(n) for n in range((last - first).days + 1))
    return [logged.get(day, DayTotals(day)) for day in days]


def top_queries(site: SearchSite, first: date, last: date, limit: int = TOP) -> list[QueryTotals]:
    return _most(_by_query(site, first, last), "searched", limit)


def no_result_queries(
    site: SearchSite, first: date, last: date, limit: int = TOP
) -> list[QueryTotals]:
    return _most(_by_query(site, first, last), "unanswered", limit)


def no_click_queries(
    site: SearchSite, first: date, last: date, limit: int = TOP
) -> list[QueryTotals]:
    """Queries that got results, of which nobody clicked one."""
    rows = _by_query(site, first, last).filter(clicked=0, searched__gt=Sum("no_results"))
    return _most(rows, "searched", limit)


def _by_query(site: SearchSite, first: date, last: date) -> QuerySet:
    rows = QueryDay.objects.filter(site=site, day__range=(first, last)).values_list("query")
    return rows.annotate(
        searched=Sum("searches"), unanswered=Sum("no_results"), clicked=Sum("clicks")
    )


def _most(rows: QuerySet, count: str, limit: int) -> list[QueryTotals]:
    rows = rows.filter(**{f"{count}__gt": 0}).order_by(f"-{count}", "query")
    return [QueryTotals(*row) for row in rows[:limit]]
