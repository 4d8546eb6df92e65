"""The Page screen: every address with its status. No list here counts or reads all of them."""

import re
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.postgres.search import SearchQuery
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import F, QuerySet, Value
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from indexing import reasons
from indexing.crawl import control
from indexing.models import Crawler, Page
from indexing.models.page import Words
from searchgov.admin import page_diagnosis
from searchgov.admin.tasks import ReadOnlyAdmin, TaskAdmin
from searchgov.workflows.diagnosis import diagnose
from tenants.addresses import url_key
from tenants.models import Role
from tenants.scoped_admin import OwnRelatedFilter
from tenants.spreadsheets import csv_download, csv_lines

MAX_LISTED = 10_000
EXPORTED = {
    "url": "url",
    "status": "status",
    "reason": "reason",
    "detail": "detail",
    "http_status": "http_status",
    "title": "content__title",
    "language": "content__language",
    "file_type": "content__file_type",
    "crawler": "crawler__name",
    "source": "source__name",
    "linked_from": "linked_from",
    "last_fetched": "fetched_at",
    "next_visit": "next_visit_at",
}


class FirstPages(Paginator):
    @cached_property
    def count(self) -> int:
        return self.object_list.order_by().values("pk")[:MAX_LISTED].count()  # type: ignore[attr-defined]

    @property
    def is_cut_short(self) -> bool:
        return self.count == MAX_LISTED


class ReasonFilter(admin.SimpleListFilter):
    title = parameter_name = "reason"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        present = model_admin.get_queryset(request).exclude(reason="").order_by("reason")
        codes = present.values_list("reason", flat=True).distinct()
        return [(code, reasons.label(code)) for code in codes]

    def has_output(self) -> bool:
        return bool(self.lookup_choices or self.value())

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(reason=self.value()) if self.value() else queryset


class CrawlerFilter(OwnRelatedFilter):
    def choices(self, changelist: Any) -> Any:
        self.empty_value_display = SafeString("None (pushed records)")
        return super().choices(changelist)


def export(screen: TaskAdmin, request: HttpRequest) -> HttpResponseBase:
    """All that the list's filters and search match, however many."""
    try:
        pages = screen.get_changelist_instance(request).queryset
    except IncorrectLookupParameters as error:
        raise BadRequest from error
    zone = timezone.get_current_timezone()
    rows = (
        [*cells, *(at and f"{at.astimezone(zone):%Y-%m-%d %H:%M}" for at in (fetched, due))]
        for *cells, fetched, due in pages.values_list(*EXPORTED.values()).iterator(5000)
    )
    return csv_download("pages.csv", csv_lines(list(EXPORTED), rows))


@admin.register(Page)
class PageAdmin(ReadOnlyAdmin):
    purpose = "Every address that your crawlers know, and every pushed record, with its status."
    list_tasks = {page_diagnosis.why: Role.VIEWER, export: Role.VIEWER}
    row_tasks = {page_diagnosis.retitle: Role.EDITOR}
    change_list_template = "admin/page/change_list.html"
    list_display = ["page", "state", "fetched"]
    list_filter = ["status", ReasonFilter, ("crawler", CrawlerFilter), "source"]
    search_fields = ["url"]
    search_help_text = "Words in the title or address, a folder, or a whole address."
    actions = ["reindex"]
    ordering = ["pk"]
    sortable_by = ()
    paginator = FirstPages
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).annotate(title=F("content__title"))

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> Any:
        text = search_term.replace("\0", "").strip()
        if re.match(r"https?://|[^/ ]+[.:][^/ ]+/", text, re.IGNORECASE):
            with suppress(ValueError):
                text = url_key(text)
        words = "".join(letter if letter.isalnum() else " " for letter in text).split()
        if not words:
            return queryset, False
        wanted = SearchQuery(Value(" & ".join(words) + ":*"), config="simple", search_type="raw")
        by_address, by_title = (
            queryset.alias(words=Words(field)).filter(words=wanted).order_by().values("pk")
            for field in ("url_key", "content__title")
        )
        if "/" in text:
            by_address = by_address.filter(url_key__icontains=text)
            by_title = by_title.filter(content__title__icontains=text)
        # A union, because an OR across two tables would use the index of neither.
        return queryset.filter(pk__in=by_address.union(by_title)), False

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        page = self.get_row(request, object_id)
        return page_diagnosis.show(self, request, diagnose(page.url, page.agency, page=page))

    @admin.action(description="Reindex selected pages now")
    def reindex(self, request: HttpRequest, pages: QuerySet) -> None:
        if pages[control.MAX_LISTED_URLS : control.MAX_LISTED_URLS + 1]:
            self.message_user(request, "That is too many: reindex the whole crawler.", "error")
            return
        crawlers = Crawler.objects.filter(pk__in=pages.values("crawler"))
        for crawler in crawlers:
            urls = pages.filter(crawler=crawler).values_list("url", flat=True)
            control.index_urls(crawler, urls, request.user)
            self.message_user(request, f"“{crawler}” is fetching {len(urls):,} now.")
        if not crawlers:
            self.message_user(request, "Pushed records change only through the API.", "warning")

    @admin.display
    def page(self, page: Any) -> str:
        # One column for both, or the list would not fit between the menu and the filters.
        if not page.title:
            return page.url
        return format_html('{}<div class="address">{}</div>', page.title, page.url)

    @admin.display(description="Status")
    def state(self, page: Page) -> str:
        return ": ".join(filter(None, [page.get_status_display(), reasons.label(page.reason)]))

    @admin.display
    def fetched(self, page: Page) -> date | None:
        return page.fetched_at and timezone.localdate(page.fetched_at)
