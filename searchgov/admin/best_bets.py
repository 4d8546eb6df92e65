from django.contrib import admin

from searchgov.admin.curation import SiteRowAdmin
from tenants.models import BestBet, BestBetLink
from tenants.scoped_admin import ScopedInline


class LinkInline(ScopedInline):
    model = BestBetLink
    classes = ["collapse"]


@admin.register(BestBet)
class BestBetAdmin(SiteRowAdmin):
    purpose = "A best bet is a page that you recommend. It shows above the results."
    inlines = [LinkInline]
    list_display = ["title", "site", "url", "keywords", "is_active"]
    list_filter = ["site", "is_active"]
    search_fields = ["title", "url", "description", "keywords"]
    fieldsets = [
        (None, {"fields": ["site", "title", "url", "description"]}),
        (
            "When it shows",
            {"fields": ["keywords", "keywords_only", "starts_on", "ends_on", "is_active"]},
        ),
    ]
