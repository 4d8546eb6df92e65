"""A past for the big site, so that its admin screens have something to show."""

from django.contrib import admin
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from benchmarks.speed.inside.sites import ACTOR
from indexing.crawl import frontier
from indexing.models import Crawl, Crawler, Visit
from searchgov.admin.tasks import admin_url
from tenants.models import SearchSite

DAYS, SEARCHES_PER_ROW = 100, 10


def add_history(searches: int) -> dict[str, str]:
    """Logs searches and a crawl of every page. Returns the paths of the screens, by name."""
    site, crawler = SearchSite.objects.get(handle="big"), Crawler.objects.get(name="big")
    crawl = crawler.crawls.create(
        state=Crawl.State.FINISHED, finished_at=timezone.now(), requested_by=ACTOR
    )
    done = {"outcome": Visit.Outcome.INDEXED, "change": Visit.Change.NEW, "http_status": 200}
    frontier.add_visits(crawl, crawler.pages.all(), visited_at=timezone.now(), **done)
    _log_searches(site, searches)
    pages = crawler.pages.order_by("-pk")
    screens = {"home": reverse("admin:index")}  # this also loads the screens
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"
        screens[f"list of {model._meta.verbose_name_plural}"] = reverse(name)
    return screens | {
        "list of pages, searched": reverse("admin:indexing_page_changelist", query={"q": "epa"}),
        "a page": admin_url(pages[0], "change"),
        "a crawler": admin_url(crawler, "change"),
        "a crawl": admin_url(crawl, "change"),
        "a crawl's CSV report": admin_url(crawl, "report"),
        "analytics": admin_url(site, "analytics"),
    }


def _log_searches(site: SearchSite, searches: int) -> None:
    values = {"site": site.pk, "days": DAYS, "each": SEARCHES_PER_ROW}
    values["queries"] = searches // DAYS // SEARCHES_PER_ROW
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO ranking_queryday (site_id, day, query, searches, no_results, clicks)"
            " SELECT %(site)s, current_date - ago, 'query ' || n, %(each)s,"
            " (n %% 9 = 0)::int, n %% 5"
            " FROM generate_series(1, %(days)s) ago, generate_series(1, %(queries)s) n"
            " ON CONFLICT DO NOTHING",
            values,
        )
        cursor.execute(
            "INSERT INTO ranking_siteday (site_id, day, searches, no_results, clicks)"
            " SELECT site_id, day, sum(searches), sum(no_results), sum(clicks)"
            " FROM ranking_queryday GROUP BY 1, 2 ON CONFLICT DO NOTHING"
        )
        cursor.execute("VACUUM ANALYZE ranking_queryday, indexing_visit")
