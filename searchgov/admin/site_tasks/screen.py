"""What the screens under a site share."""

from typing import Any

from searchgov.admin.tasks import admin_url
from tenants.models import SearchSite

TABS = {
    "change": "Settings",
    "preview": "Preview",
    "curation": "Curation",
    "analytics": "Analytics",
    "relaunch": "Sandbox",
    "search_box": "Search box",
}


def site_context(site: SearchSite) -> dict[str, Any]:
    return {
        "subtitle": str(site),
        "sandbox": getattr(site, "sandbox", None),
        "tabs": [(label, admin_url(site, task)) for task, label in TABS.items()],
    }
