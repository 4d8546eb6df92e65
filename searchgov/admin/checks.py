from typing import Any

from django.contrib import admin, messages
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.http import HttpRequest
from django.utils.html import format_html

from ranking.profile import profile_of
from searchgov.admin.curation import SiteRowAdmin
from searchgov.models import SavedCheck
from searchgov.workflows.checks import run_check


@admin.register(SavedCheck)
class SavedCheckAdmin(SiteRowAdmin):
    purpose = (
        "A saved check says that a search must find a page near the top. It reruns after each "
        "crawl or change to the site, and mails its owner when it starts to fail."
    )
    list_display = ["query", "site", "expects", "is_passing", "position_now"]
    list_filter = ["site", "is_passing"]
    search_fields = ["query", "url"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"owner": request.user.pk, **super().get_changeform_initial_data(request)}

    def save_model(self, request: HttpRequest, obj: SavedCheck, form: Any, change: bool) -> None:
        run_check(obj, profile_of(obj.site))
        if not obj.is_passing:
            messages.warning(request, f"This check fails at the moment. {obj.outcome}.")
        super().save_model(request, obj, form, change)

    @admin.display(description="Must find")
    def expects(self, check: SavedCheck) -> str:
        return f"{check.url} in the top {check.top}"

    @admin.display(description="Position", ordering="position")
    def position_now(self, check: SavedCheck) -> str:
        ago = f"checked {naturaltime(check.checked_at)}" if check.checked_at else ""
        link = '<a href="{}">{}</a><br>{}'
        return format_html(link, check.preview_url, check.outcome, ago)
