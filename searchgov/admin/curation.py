"""The screens on which editors steer a site's results."""

from typing import Any

from django.contrib import admin

from ranking.models import BlockedSuggestion
from searchgov.admin.form_parts import WIDGETS
from tenants.models import Alert, Collection, RoutedQuery, Synonym
from tenants.scoped_admin import ScopedAdmin


class SiteRowAdmin(ScopedAdmin):
    """A screen for rows that belong to a site. `purpose` says what they do, above the content."""

    purpose = ""
    change_form_template = "admin/parts/explained_form.html"
    list_filter = ["site"]
    list_select_related = ["site__agency"]
    formfield_overrides = WIDGETS

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if field and db_field.name == "site":
            field.label = "Search site"
            field.widget = field.widget.widget  # without buttons that edit the site itself
        return field


@admin.register(Alert)
class AlertAdmin(SiteRowAdmin):
    purpose = "An alert is a notice above the results of every search. A site has one at a time."
    list_display = ["title", "site", "is_active", "starts_at", "ends_at"]


@admin.register(Collection)
class CollectionAdmin(SiteRowAdmin):
    purpose = "A collection is a tab on the results page that searches only the folders you name."
    list_display = ["name", "site", "prefixes", "number"]
    search_fields = ["name", "prefixes"]


@admin.register(Synonym)
class SynonymAdmin(SiteRowAdmin):
    purpose = "A search for one of a synonym's words or phrases also finds pages with the others."
    list_display = ["words", "site"]
    search_fields = ["words"]


@admin.register(RoutedQuery)
class RoutedQueryAdmin(SiteRowAdmin):
    purpose = (
        "A routed query sends visitors straight to a page, with no results. "
        "If they might want anything else, make a best bet instead."
    )
    list_display = ["keywords", "site", "url"]
    search_fields = ["keywords", "url"]


@admin.register(BlockedSuggestion)
class BlockedSuggestionAdmin(SiteRowAdmin):
    purpose = (
        "The search box suggests searches while visitors type. Block a word or phrase to keep "
        "it out of the suggestions; visitors can still search for it."
    )
    list_display = ["phrase", "site"]
    search_fields = ["phrase"]
