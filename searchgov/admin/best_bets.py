from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from searchgov.admin.curation import SiteRowAdmin
from tenants.access import may, visible
from tenants.models import BestBet, BestBetLink, SearchSite
from tenants.scoped_admin import ScopedInline


class LinkInline(ScopedInline):
    model = BestBetLink
    classes = ["collapse"]


@admin.register(BestBet)
class BestBetAdmin(SiteRowAdmin):
    purpose = "A best bet is a page that you recommend. It shows above the results."
    inlines = [LinkInline]
    list_display = ["title", "site", "url", "keywords", "shows"]
    change_list_template = "admin/site/best_bet_list.html"
    list_filter = ["site", "is_active"]
    search_fields = ["title", "url", "description", "keywords"]
    fieldsets = [
        (None, {"fields": ["site", "title", "url", "description"]}),
        (
            "When it shows",
            {"fields": ["keywords", "keywords_only", "starts_on", "ends_on", "is_active"]},
        ),
    ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        sites = visible(SearchSite.objects.defer("logo"), request.user)
        offered = [(site, may(request.user, self.edit_role, site)) for site in sites]
        return super().changelist_view(request, {"search_sites": offered})

    @admin.display(ordering="ends_on")
    def shows(self, bet: BestBet) -> str:
        return bet.schedule
