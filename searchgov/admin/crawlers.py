"""The Crawler screen: its settings, and the addresses of the screens under it."""

from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from indexing.crawl.rules import Rules, url_to_fetch
from indexing.models import Crawl, Crawler, Website
from searchgov.admin.crawler_tasks import running, set_up, url_list
from searchgov.admin.form_parts import WIDGETS, folded
from searchgov.admin.tasks import TaskAdmin, admin_url
from searchgov.workflows.crawler_pages import delete_pages
from searchgov.workflows.rule_change import dropped_by, limits
from tenants.access import agency_ids, is_operator
from tenants.models import Role, User
from tenants.scoped_admin import ScopedInline
from tenants.scoped_forms import OneAgencyForm

CONFIRMED = "confirmed_limits"


class LimitsChanged(Exception):
    """Rolls back a save until we know what its rules would drop."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules


class CrawlerForm(OneAgencyForm):
    def clean_preview_sites(self) -> QuerySet:
        sites = self.cleaned_data["preview_sites"]
        if live := sites.filter(sandboxes__isnull=False).first():
            raise forms.ValidationError(
                f"{live} is live, so visitors would see staging pages. Choose its sandbox."
            )
        return sites


class WebsiteForm(OneAgencyForm):
    def clean_url(self) -> str:
        return url_to_fetch(self.cleaned_data["url"])


class WebsiteInline(ScopedInline):
    model = Website
    form = WebsiteForm
    edit_role = Role.ADMIN
    fields = ["url", "verification"]
    readonly_fields = ["verification"]
    min_num, extra = 1, 0
    verbose_name_plural = "Websites: what this crawler may crawl"

    def get_formset(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        return super().get_formset(request, obj, validate_min=True, **kwargs)

    @admin.display
    def verification(self, website: Website) -> str:
        if not website.pk:
            return "Save first, to get the tag."
        return "Verified" if website.is_verified else website.problem or "Not verified yet"


@admin.register(Crawler)
class CrawlerAdmin(TaskAdmin):
    purpose = "A crawler reads your websites every day and keeps their pages in the index."
    edit_role = Role.ADMIN
    front_screen = "overview"
    list_tasks = {set_up.start: Role.ADMIN}
    row_tasks = {
        running.overview: Role.VIEWER,
        running.crawl_now: Role.EDITOR,
        url_list.add_addresses: Role.EDITOR,
        set_up.set_up: Role.ADMIN,
        running.verify: Role.ADMIN,
        running.vouch: Role.ADMIN,
        running.pause: Role.ADMIN,
        running.resume: Role.ADMIN,
        running.cancel: Role.ADMIN,
    }
    form = CrawlerForm
    inlines = [WebsiteInline]
    change_form_template = "admin/crawler/change_form.html"
    list_display = ["crawler", "crawls", "last_crawl", "next_run", "owner"]
    list_display_links = None
    list_filter = ["agency"]
    list_select_related = ["owner"]
    search_fields = ["name", "websites__url"]
    actions = None  # a crawler is deleted from its own screen, which says what will go
    formfield_overrides = WIDGETS
    fieldsets: ClassVar[Any] = [
        (None, {"fields": ["agency", "name", "source", "type", "owner", "mail_only_problems"]}),
        folded(
            "Finding pages",
            "Use sitemaps, links or both. With sitemaps alone, a page that leaves them is removed.",
            *["use_sitemaps", "sitemap_urls", "follow_links", "start_urls"],
            *["query_policy", "query_parameters"],
        ),
        folded(
            "Leaving pages out",
            "Before a change here is saved, we show you which pages it would drop.",
            *["allowed_prefixes", "deny_patterns", "max_depth"],
        ),
        folded(
            "Reading pages",
            "We index a page's <code>main</code> element, or its body without menus and footer.",
            *["keep_selector", "drop_selector", "language", "force_language"],
        ),
        folded(
            "Schedule and pace",
            "Each day's run reads the sitemaps, and fetches the pages that are new or due.",
            *["run_at", "window_start", "window_end", "min_revisit_hours", "max_revisit_hours"],
            "delay",
        ),
        folded(
            "Staging",
            "Try a new website in a sandbox before it goes live.",
            *["is_preview", "preview_sites"],
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        crawls = Crawl.objects.filter(crawler=OuterRef("pk")).exclude(extent=Crawl.Extent.LISTED)
        crawlers = super().get_queryset(request).prefetch_related("websites")
        return crawlers.annotate(last_state=Subquery(crawls.values("state")[:1]))

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"owner": request.user.pk, **super().get_changeform_initial_data(request)}

    def formfield_for_foreignkey(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.name == "owner":
            admins: dict[str, Any] = {"memberships__role": Role.ADMIN}
            if not is_operator(request.user):
                admins["memberships__agency__in"] = agency_ids(request.user, Role.ADMIN)
            kwargs["queryset"] = User.objects.filter(**admins).distinct()
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def save_model(self, request: Any, obj: Crawler, form: Any, change: bool) -> None:
        request.old_limits = change and limits(Rules(Crawler.objects.get(pk=obj.pk)))
        super().save_model(request, obj, form, change)

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        rules = Rules(form.instance, Website.objects.filter(crawler=form.instance))
        if change and limits(rules) not in (request.old_limits, request.POST.get(CONFIRMED)):
            raise LimitsChanged(rules)

    def change_view(self, request: Any, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        response = self._save_unless_it_drops(request, object_id, *args, **kwargs)
        # After the save's transaction, which must not wait on a slow website.
        if "_verify" in request.POST and response.status_code == 302:
            running.check_websites(request, self.get_row(request, object_id, Role.ADMIN))
        return response

    def _save_unless_it_drops(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().change_view(request, *args, **kwargs)
        except LimitsChanged as changed:
            rules = changed.rules
        request.POST = request.POST.copy()
        request.POST[CONFIRMED] = limits(rules)
        dropped = dropped_by(rules)
        if not dropped.count:
            messages.info(request, f"The new rules drop none of its {dropped.among:,} pages.")
            return super().change_view(request, *args, **kwargs)
        title, sent = "This change would drop pages", list(request.POST.lists())
        return self.show(
            request, "crawler/dropped", title, rules.crawler, dropped=dropped, sent=sent
        )

    def response_add(self, request: HttpRequest, obj: Crawler, *args: Any, **kwargs: Any) -> Any:
        if "_save" not in request.POST:
            return super().response_add(request, obj, *args, **kwargs)
        messages.success(request, "The crawler was added. Next, prove that the website is yours.")
        return redirect(admin_url(obj, "overview"))

    def response_post_save_change(self, request: HttpRequest, obj: Crawler) -> Any:
        return redirect(admin_url(obj, "overview"))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        _, *rest = super().get_deleted_objects(objs, request)
        effects = [
            "Its pages leave the results of every search site at once, and their title overrides "
            "and history are lost for good. To stop crawling and keep them, pause it instead.",
            "Search sites, best bets and takedowns stay.",
        ]
        return effects, *rest

    def delete_model(self, request: HttpRequest, obj: Crawler) -> None:
        delete_pages(obj, request.user)
        super().delete_model(request, obj)

    @admin.display(ordering="name")
    def crawler(self, crawler: Crawler) -> str:
        return format_html('<a href="{}">{}</a>', admin_url(crawler, "overview"), crawler)

    @admin.display(description="Websites")
    def crawls(self, crawler: Crawler) -> str:
        websites = crawler.websites.all()
        return ", ".join(f"{one}{' (not verified)' * (not one.is_verified)}" for one in websites)

    @admin.display
    def last_crawl(self, crawler: Any) -> str:
        return Crawl.State(crawler.last_state).label if crawler.last_state else "None yet"

    @admin.display(ordering="next_run_at")
    def next_run(self, crawler: Crawler) -> Any:
        return "Paused" if crawler.is_paused else crawler.next_run_at
