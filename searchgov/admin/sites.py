"""The Search Site screen, and the addresses of the screens under it."""

from base64 import b64encode
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet, Sum
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from ranking.models.log import SiteDay
from searchgov.admin.form_parts import WIDGETS, folded
from searchgov.admin.site_tasks import analytics, curate, install, preview, relaunch
from searchgov.admin.site_tasks.screen import TABS, site_context
from searchgov.admin.tasks import TaskAdmin, admin_url
from tenants.access import may, visible
from tenants.branding import clean_logo
from tenants.models import Agency, Domain, Role, SearchSite, SiteLink
from tenants.scoped_admin import ScopedInline
from tenants.scoped_forms import OneAgencyForm

SHORTCUTS = ["preview", "curation", "analytics", "search_box"]
UPLOAD_FIELDS = ["new_logo", "remove_logo"]


class SiteForm(OneAgencyForm):
    new_logo = forms.FileField(
        required=False, help_text="A PNG, JPEG, GIF or WebP picture. It is scaled to fit."
    )
    remove_logo = forms.BooleanField(required=False)

    class Meta:
        widgets = {"header_colour": forms.ColorInput, "link_colour": forms.ColorInput}

    def clean_new_logo(self) -> bytes | None:
        upload = self.cleaned_data["new_logo"]
        return upload and clean_logo(upload)

    def save(self, commit: bool = True) -> SearchSite:
        if self.cleaned_data.get("new_logo") or self.cleaned_data.get("remove_logo"):
            self.instance.logo = self.cleaned_data["new_logo"] or b""
        return super().save(commit)


class DomainInline(ScopedInline):
    model = Domain
    verbose_name_plural = "Domains: where this site's results come from"


class LinkInline(ScopedInline):
    model = SiteLink
    classes = ["collapse"]
    verbose_name_plural = "Header, footer and no-results links"


@admin.register(SearchSite)
class SearchSiteAdmin(TaskAdmin):
    purpose = "A search site is one search box: what it finds, how it ranks and how it looks."
    row_tasks = {
        preview.preview: Role.VIEWER,
        curate.curation: Role.VIEWER,
        curate.export_best_bets: Role.VIEWER,
        curate.import_best_bets: Role.EDITOR,
        analytics.analytics: Role.VIEWER,
        analytics.analytics_csv: Role.VIEWER,
        relaunch.relaunch: Role.VIEWER,
        relaunch.compare: Role.VIEWER,
        relaunch.clone: Role.ADMIN,
        relaunch.go_live: Role.ADMIN,
        relaunch.go_back: Role.ADMIN,
        install.search_box: Role.VIEWER,
        install.rotate_key: Role.ADMIN,
    }
    form = SiteForm
    formfield_overrides = WIDGETS
    inlines = [DomainInline, LinkInline]
    change_form_template = "admin/site/change_form.html"
    delete_confirmation_template = "admin/site/delete.html"
    ordering = ["name", "id"]
    list_display = ["site_name", "handle", "searches", "language", "is_active", "shortcuts"]
    list_filter = ["agency", "is_active"]
    search_fields = ["name", "handle"]
    actions = None  # a site is deleted from its own screen, which says what will go

    def show(
        self, request: HttpRequest, template: str, title: str, row: Any = None, **context: Any
    ) -> Any:
        return super().show(request, template, title, row, **site_context(row), **context)

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        sites = super().get_queryset(request).defer("logo")
        return sites.prefetch_related("domains", "sandbox")

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        uploads = UPLOAD_FIELDS[: 2 if obj and obj.logo else 1]
        if obj and not self.has_change_permission(request, obj):
            uploads = []
        return [
            (None, {"fields": ["agency", "name", "handle", "language", "is_active"]}),
            folded(
                "Look of the results page",
                "Make it look like your website.",
                *["home_url", "current_logo", *uploads, "header_colour", "link_colour"],
                *["shows_banner", "has_type_ahead", "no_results_message"],
            ),
            folded(
                "Sources",
                "Most sites leave these empty, and show every crawled page in their Domains.",
                *["pushed_sources", "hidden_sources"],
            ),
            folded(
                "Ranking weights",
                "How much a word counts in each part of a page. "
                "The defaults suit most sites: try a change in a sandbox first.",
                *["title_weight", "keywords_weight", "description_weight", "body_weight"],
            ),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        # Either of these can break every search box that the agency has installed.
        locked = [] if may(request.user, Role.ADMIN, obj) else ["handle", "is_active"]
        return [*super().get_readonly_fields(request, obj), "current_logo", *locked]

    def formfield_for_foreignkey(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.name == "agency":
            kwargs["queryset"] = visible(Agency.objects.all(), request.user, Role.ADMIN)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return may(request.user, Role.ADMIN)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may(request.user, Role.ADMIN, obj)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        if context["original"]:
            context |= site_context(context["original"])
        return super().render_change_form(request, context, *args, **kw)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        named, counts, lacking, protected = super().get_deleted_objects(objs, request)
        if searches := SiteDay.objects.filter(site__in=objs).aggregate(all=Sum("searches"))["all"]:
            counts["searches in its analytics"] = searches
        return named, counts, lacking, protected

    @admin.display(description="Name", ordering="name")
    def site_name(self, site: SearchSite) -> str:
        return f"{site.name} (sandbox)" if hasattr(site, "sandbox") else site.name

    @admin.display(description="Domains")
    def searches(self, site: SearchSite) -> str:
        included = [domain.prefix for domain in site.domains.all() if not domain.is_excluded]
        more = f" and {len(included) - 3} more" if len(included) > 3 else ""
        return ", ".join(included[:3]) + more or "None yet"

    @admin.display(description="Go to")
    def shortcuts(self, site: SearchSite) -> str:
        links = ((admin_url(site, task), TABS[task]) for task in SHORTCUTS)
        return format_html_join(" · ", '<a href="{}">{}</a>', links)

    @admin.display(description="Logo")
    def current_logo(self, site: SearchSite) -> str:
        if not site.logo:
            return "None"
        picture = b64encode(site.logo).decode()
        return format_html('<img class="logo" alt="Logo" src="data:image/png;base64,{}">', picture)
