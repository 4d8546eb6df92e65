"""The home screen, and the menu of screens by task."""

from typing import Any

from django.http import HttpRequest

from indexing.models import Crawler, Page
from searchgov.admin.page_diagnosis import TITLE, QuestionForm
from searchgov.admin.tasks import admin_url
from searchgov.workflows.attention import survey
from tenants.access import may
from tenants.models import Role

MENU = {
    "Search sites": ["Start", "SearchSite"],
    "Pages and crawling": ["Why", "Page", "Takedown", "Crawler", "Crawl"],
    "Curate results": [
        *["BestBet", "Synonym", "RoutedQuery", "Collection", "Alert", "BlockedSuggestion"],
        "SavedCheck",
    ],
    "Sources and programs": ["Source", "Type", "ApiKey"],
    "People": ["Membership", "Agency", "User", "AuditEntry"],
}


def menu(request: HttpRequest, apps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Django's list of apps, regrouped. It keeps that shape, which the stock sidebar reads."""
    screens = {screen["object_name"]: screen for app in apps for screen in app["models"]}
    if "Page" in screens:
        screens["Why"] = {"name": TITLE, "admin_url": admin_url(Page, "why")}
    if may(request.user, Role.ADMIN):
        screens["Start"] = {"name": "Set up search", "admin_url": admin_url(Crawler, "start")}
    here = [screen for screen in screens.values() if request.path.startswith(screen["admin_url"])]
    if here:
        max(here, key=lambda screen: len(screen["admin_url"]))["is_current"] = True
    groups = {
        task: [screens.pop(name) for name in names if name in screens]
        for task, names in MENU.items()
    }
    groups["More"] = list(screens.values())
    return [{"name": task, "models": listed} for task, listed in groups.items() if listed]


def home_context(request: HttpRequest) -> dict[str, Any]:
    healths, concerns = survey(request.user)
    return {
        "title": "Home",
        "healths": healths,
        "concerns": [(one, one.row and admin_url(one.row, one.screen)) for one in concerns],
        "question": QuestionForm(request.user),
        "may_manage": may(request.user, Role.ADMIN),
    }
