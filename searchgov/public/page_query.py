"""What the results page's address asks for, and the addresses of its links."""

from datetime import UTC, date, datetime, timedelta
from urllib.parse import urlencode

from django.http import HttpRequest

from ranking.facets import period_start
from ranking.profile import Profile
from ranking.request import MAX_RESULTS, DateRange, Facet
from searchgov.public.parameters import (
    FILTERS,
    Parameters,
    read_day,
    whole_days,
    whole_number,
    without_tags,
)

PAGE_SIZE = 20
LAST_PAGE = MAX_RESULTS // PAGE_SIZE
COUNTED: tuple[Facet, ...] = ("source", "type", "file_type", "updated")
PERIODS = {"h": "hour", "d": "day", "w": "week", "m": "month", "y": "year"}
DATES = ("tbs", "since_date", "until_date")
ADVANCED = ("query-quote", "query-or", "query-not", "filetype", "siteexclude")
CARRIED = ("query", *ADVANCED, "sitelimit", *FILTERS, *DATES, "sort_by", "hl", "spelling")


class PageQuery(Parameters):
    def __init__(self, request: HttpRequest, profile: Profile, in_collection: bool) -> None:
        super().__init__(request.GET.lists())
        assert profile.site
        self.site = profile.site
        self.tab = self.collection(profile) if in_collection else None
        self.terms = self.words("-")
        self.typed = self.with_operators(self.terms) if self.terms else ""
        self.page = max(1, whole_number(self["page"]))
        self.first_day, self.last_day = self._days()
        self.request = self.search_request(
            profile,
            without_tags(self.typed) or self.typed,  # "<table>" alone is a search for that tag
            self.tab,
            offset=(min(self.page, LAST_PAGE) - 1) * PAGE_SIZE,
            limit=PAGE_SIZE,
            updated=self._updated(),
            facets=COUNTED,
            correct_spelling=self["spelling"] != "false",
        )

    def link(self, path: str = "", /, **changes: object) -> str:
        """This search with some parameters changed, or dropped with "". It starts at page 1."""
        kept = {name: self.sent[name] for name in CARRIED if name in self.sent}
        tab = self.tab and str(self.tab.number)
        wanted = {"affiliate": self.site.handle, "dc": tab, **kept, **changes}
        path = path or ("/search/docs" if wanted["dc"] else "/search")
        return f"{path}?{urlencode({k: v for k, v in wanted.items() if v}, doseq=True)}"

    def link_to_query(self, query: str, **changes: object) -> str:
        return self.link(**dict.fromkeys((*ADVANCED, "spelling"), "") | changes, query=query)

    def _days(self) -> tuple[date | None, date | None]:
        usual = "%d/%m/%Y" if self.site.language == "es" else "%m/%d/%Y"
        first, last = read_day(self["since_date"], usual), read_day(self["until_date"], usual)
        today = datetime.now(UTC).date()
        if self["until_date"]:
            last = last or today
        if self["since_date"]:
            first = first or (last or today) - timedelta(days=365)
        return (last, first) if first and last and last < first else (first, last)

    def _updated(self) -> DateRange:
        if self["tbs"] in PERIODS and not (self.first_day or self.last_day):
            return _start_of(PERIODS[self["tbs"]]), None
        return whole_days(self.first_day, self.last_day)


def _start_of(period: str) -> datetime:
    now = datetime.now(UTC).replace(second=0, microsecond=0)  # rounded, for the result cache
    if period == "hour":
        return now - timedelta(hours=1)
    if period == "day":
        return now.replace(hour=0, minute=0) - timedelta(days=1)
    return period_start(period)
