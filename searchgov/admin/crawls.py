"""The Crawl screen: a run's progress, then its report, and the decision on what it held."""

from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from indexing.crawl import holds
from indexing.crawl.progress import progress
from indexing.models import Crawl, Visit
from indexing.report.summary import Summary, how_to_allow, summarise
from indexing.report.table import file_name, report_lines, reported_visits
from searchgov.admin.tasks import ReadOnlyAdmin, TaskAdmin, button
from tenants.models import Role
from tenants.spreadsheets import csv_download

ROWS_PER_PAGE = 50


def live_progress(screen: TaskAdmin, request: HttpRequest, crawl: Crawl) -> HttpResponse:
    """What an open screen asks for every few seconds. No content tells it to reload."""
    if not crawl.is_running:
        return HttpResponse(status=204)
    return screen.show(request, "parts/progress_bar", "", crawl, progress=progress(crawl))


def report(screen: TaskAdmin, request: HttpRequest, crawl: Crawl) -> HttpResponseBase:
    return csv_download(file_name(crawl), report_lines(crawl))


@button
def approve(screen: TaskAdmin, request: HttpRequest, crawl: Crawl) -> None:
    holds.approve(crawl, request.user)
    messages.success(request, "The held changes were made.")


@button
def reject(screen: TaskAdmin, request: HttpRequest, crawl: Crawl) -> None:
    holds.reject(crawl, request.user)
    messages.success(request, "The held changes were rejected, so the old results stay.")


@admin.register(Crawl)
class CrawlAdmin(ReadOnlyAdmin):
    purpose = "Each run of a crawler, with a report on every address that it tried."
    row_tasks = {
        live_progress: Role.VIEWER,
        report: Role.VIEWER,
        approve: Role.ADMIN,
        reject: Role.ADMIN,
    }
    list_display = ["started_at", "crawler", "state", "extent", "requested_by", "finished_at"]
    list_filter = ["crawler", "state"]
    list_select_related = ["crawler__agency"]
    actions = None

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        crawl = self.get_row(request, object_id)
        summary = summarise(crawl)
        views = _views(summary)
        chosen = request.GET.get("rows", "")
        chosen = chosen if chosen in views else next(iter(views))
        rows = reported_visits(crawl).filter(views[chosen][1]).order_by("kind", "url")
        return self.show(
            request,
            "crawl/report",
            f"Crawl of {crawl}",
            crawl,
            crawl=crawl,
            progress=crawl.is_running and progress(crawl),
            summary=summary,
            allow=crawl.is_blocked and how_to_allow(),
            views={name: label for name, (label, _) in views.items()},
            chosen=chosen,
            rows=Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page")),
        )


def _views(summary: Summary) -> dict[str, tuple[str, Q]]:
    """The ways to narrow a report's rows. The first is shown until another is chosen."""
    held = Q(staged__isnull=False)
    views = {"held": ("Held changes", held)} if summary.held else {}
    views["all"] = "All addresses", Q()
    for outcome in filter(summary.outcomes.get, Visit.Outcome):
        views[outcome] = outcome.label, Q(outcome=outcome) & ~held
    for group in summary.changes:
        views.setdefault(group.code, (group.label, Q(change=group.code) & ~held))
    for group in summary.failures + summary.remarks:
        views[f"reason-{group.code}"] = group.label, Q(reason=group.code) & ~held
    return views
