from collections.abc import Iterator
from typing import Any

from django.core.management import CommandParser
from django.db.models import Count

from indexing.crawl.progress import progress
from indexing.models import Content, Crawl, Crawler
from searchgov.management.base import SupportCommand, add_json, as_json, table
from searchgov.workflows.attention import survey
from searchgov.workflows.people import find_agency
from tenants.models import Agency, Membership, Takedown, User

Rows = Iterator[tuple[Agency | None, dict[str, Any]]]


def agencies() -> Rows:
    pages = dict(Content.objects.values_list("page__agency").annotate(Count("pk")))
    counted = {name: Count(name, distinct=True) for name in ("sites", "crawlers", "memberships")}
    for agency in Agency.objects.annotate(**{f"n_{k}": v for k, v in counted.items()}).order_by(
        "name"
    ):
        counts = {name: getattr(agency, f"n_{name}") for name in counted}
        yield agency, counts | {"pages": pages.get(agency.pk, 0)}


def sites() -> Rows:
    healths, concerns = _survey()
    for health in healths:
        site, about = health.site, [health.site, *health.crawlers]
        facts = {"handle": site.handle, "active": site.is_active, "pages": health.pages}
        yield (
            site.agency,
            facts | {"problems": [one.text for one in concerns if one.about in about]},
        )


def crawlers() -> Rows:
    _, concerns = _survey()
    pages = dict(Content.objects.values_list("page__crawler").annotate(Count("pk")))
    for crawler in Crawler.objects.select_related("agency").order_by("agency", "name"):
        last = crawler.crawls.exclude(extent=Crawl.Extent.LISTED).first()
        yield (
            crawler.agency,
            {
                "name": crawler.name,
                "number": crawler.pk,
                "pages": pages.get(crawler.pk, 0),
                "last_run": last and str(progress(last)),
                "problems": [one.text for one in concerns if one.about == crawler],
            },
        )


def members() -> Rows:
    for member in Membership.objects.select_related("agency", "user"):
        yield member.agency, {"email": member.user.email, "role": member.get_role_display().lower()}
    for user in User.objects.filter(is_operator=True):
        yield None, {"email": user.email, "role": "operator"}


def takedowns() -> Rows:
    for one in Takedown.objects.select_related("agency"):
        facts = {"url": one.url, "prefix": one.is_prefix, "by": one.made_by, "reason": one.reason}
        yield one.agency, facts


def _survey() -> Any:
    return survey(User(is_operator=True))


KINDS = {rows.__name__: rows for rows in (agencies, sites, crawlers, members, takedowns)}


class Command(SupportCommand):
    help = "List agencies, sites, crawlers, members or takedowns, with what needs attention."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=KINDS)
        parser.add_argument("--agency", metavar="NAME", help="only this agency's")
        add_json(parser)

    def handle(self, *args: Any, kind: str, **options: Any) -> str:
        only = options["agency"] and find_agency(options["agency"])
        rows = [
            {"agency": agency and agency.name, **facts}
            for agency, facts in KINDS[kind]()
            if not only or agency == only
        ]
        return as_json(rows) if options["json"] else table(rows) or f"There are no {kind}."
