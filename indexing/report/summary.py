"""A run in brief, for the mail, the admin and the command line."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import Count, QuerySet

from indexing import reasons
from indexing.fetch.http import USER_AGENT
from indexing.fetch.robots import PRODUCT_TOKEN
from indexing.models import Crawl, Visit
from indexing.report.table import reported_visits

EXAMPLES = 3


@dataclass(frozen=True)
class Group:
    code: str
    label: str
    count: int
    examples: list[Visit]

    @property
    def more(self) -> int:
        return self.count - len(self.examples)


@dataclass(frozen=True)
class Summary:
    changes: list[Group]  # since the run before
    outcomes: dict[str, int]
    failures: list[Group]  # by reason, commonest first
    remarks: list[Group]  # pages left out, or indexed with a remark
    held: int

    def __str__(self) -> str:
        counts = [f"{count:,} {name}" for name, count in self.outcomes.items() if count]
        return ", ".join(counts) or "no page was fetched"

    @property
    def by_reason(self) -> list[tuple[str, list[Group]]]:
        sections = [("Failures", self.failures), ("Left out, or worth a look", self.remarks)]
        return [(heading, groups) for heading, groups in sections if groups]


def summarise(crawl: Crawl) -> Summary:
    visits = reported_visits(crawl).filter(staged__isnull=True)
    counts = dict(visits.values_list("outcome").annotate(Count("pk")))
    failed = {"outcome": Visit.Outcome.FAILED}
    return Summary(
        changes=_groups(visits, "change", dict(Visit.Change.choices).get),
        outcomes={outcome: counts.get(outcome, 0) for outcome in Visit.Outcome.values},
        failures=_groups(visits.filter(**failed), "reason", reasons.label),
        remarks=_groups(visits.exclude(**failed), "reason", reasons.label),
        held=crawl.visits.filter(staged__isnull=False).count(),
    )


def how_to_allow() -> dict[str, Any]:
    """What a site's administrators need in order to let us in."""
    return {
        "user_agent": USER_AGENT,
        "addresses": settings.OUTBOUND_ADDRESSES,
        "robots_lines": f"User-agent: {PRODUCT_TOKEN}\nAllow: /",
    }


def _groups(visits: QuerySet[Visit], field: str, label: Any) -> list[Group]:
    counted = visits.exclude(**{field: ""}).values_list(field).annotate(count=Count("pk"))
    examples = visits.select_related("page").order_by("url")
    return [
        Group(code, label(code), count, list(examples.filter(**{field: code})[:EXAMPLES]))
        for code, count in counted.order_by("-count", field)
    ]
