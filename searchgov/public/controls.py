"""The results page's tabs, filters and pager. Each is a link, so none needs a script."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ranking.request import Facet
from searchgov.public.answers import Answer
from searchgov.public.labels import MODELS, label_name, named_counts
from searchgov.public.page_query import DATES, PERIODS, PageQuery
from searchgov.public.parameters import FILTERS, collections

MAX_CHOICES = 12
HEADINGS: dict[Facet, Any] = {
    "source": gettext_lazy("Source"),
    "type": gettext_lazy("Type"),
    "file_type": gettext_lazy("File type"),
}
PERIOD_NAMES = {
    "h": gettext_lazy("Past hour"),
    "d": gettext_lazy("Past day"),
    "w": gettext_lazy("Past week"),
    "m": gettext_lazy("Past month"),
    "y": gettext_lazy("Past year"),
}
NO_DATES = dict.fromkeys(DATES, "")


class Choice(NamedTuple):
    label: Any
    url: str
    is_on: bool = False
    pages: str = ""  # how many it leads to


def tabs(asked: PageQuery) -> list[Choice]:
    others = [
        Choice(one.name, asked.link(dc=str(one.number), sitelimit=""), one == asked.tab)
        for one in asked.request.profile.derived(collections).values()
    ]
    return [Choice(_("Everything"), asked.link(dc=""), not asked.tab), *others] if others else []


def orders(asked: PageQuery) -> list[Choice]:
    return [
        Choice(_("Best match"), asked.link(sort_by=""), not asked.request.by_date),
        Choice(_("Newest first"), asked.link(sort_by="date"), asked.request.by_date),
    ]


def filters(asked: PageQuery, answer: Answer) -> list[tuple[Any, list[Choice]]]:
    """Under headings. A filter that could change nothing is left out."""
    groups = [(HEADINGS[facet], _facet_choices(asked, answer, facet)) for facet in HEADINGS]
    groups.append((_("Last updated"), _date_choices(asked, answer)))
    return [(heading, choices) for heading, choices in groups if choices]


def _facet_choices(asked: PageQuery, answer: Answer, facet: Facet) -> list[Choice]:
    counts = named_counts(asked.request.profile, facet, answer.choices(facet))
    chosen = _chosen(asked, facet)
    if len(counts) < 2 and not chosen:
        return []
    return [
        Choice(
            _label(facet, value),
            asked.link(**{facet: sorted(set(chosen) ^ {value})}),
            value in chosen,
            f"{counts.get(value, 0):,}",
        )
        for value in dict.fromkeys([*list(counts)[:MAX_CHOICES], *chosen])
    ]


def _chosen(asked: PageQuery, facet: Facet) -> list[str]:
    values = dict(asked.request.filters).get(facet, ())
    if facet not in MODELS:
        return list(values)
    names = {label_name(asked.request.profile, facet, int(value)) for value in values} - {""}
    return sorted(names) or asked.sent.get(facet, [])


def _label(facet: Facet, value: str) -> str:
    if facet != "file_type":
        return value
    return _("Web page") if value == "html" else value.upper()


def _date_choices(asked: PageQuery, answer: Answer) -> list[Choice]:
    counts = answer.choices("updated")
    choices = []
    for code, period in PERIODS.items():
        is_on = asked["tbs"] == code
        if counts.get(period) or is_on:
            url = asked.link(**NO_DATES | {"tbs": "" if is_on else code})
            count = answer.results.total if is_on else counts[period]
            choices.append(Choice(PERIOD_NAMES[code], url, is_on, f"{count:,}"))
    return choices


def narrowings(asked: PageQuery) -> Iterator[Choice]:
    """Everything that narrows this search, each with the link that undoes it."""
    if asked.request.within:
        yield Choice(", ".join(map(str, asked.request.within)), asked.link(sitelimit=""))
    for name, facet in FILTERS.items():
        chosen = _chosen(asked, facet)
        for value in chosen[:MAX_CHOICES]:
            yield Choice(_label(facet, value), asked.link(**{name: sorted(set(chosen) - {value})}))
    if asked.first_day:
        label = _("Since %(day)s") % {"day": date_format(asked.first_day)}
        yield Choice(label, asked.link(since_date="", until_date=asked.last_day))
    if asked.last_day:
        label = _("Until %(day)s") % {"day": date_format(asked.last_day)}
        yield Choice(label, asked.link(since_date=asked.first_day, until_date=""))
    if asked["tbs"] in PERIODS:
        yield Choice(PERIOD_NAMES[asked["tbs"]], asked.link(tbs=""))


def without_filters(asked: PageQuery) -> str:
    return asked.link(**dict.fromkeys(("sitelimit", *FILTERS, *DATES), ""))


def pager(asked: PageQuery, last: int) -> dict[str, Any]:
    if last == 1:
        return {}
    numbers = Paginator(range(last), 1).get_elided_page_range(asked.page, on_each_side=1, on_ends=1)
    return {
        "previous": asked.link(page=asked.page - 1) if asked.page > 1 else "",
        "next": asked.link(page=asked.page + 1) if asked.page < last else "",
        "pages": [
            Choice(n, asked.link(page=n) if isinstance(n, int) else "", n == asked.page)
            for n in numbers
        ],
    }
