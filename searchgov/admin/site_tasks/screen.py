"""What the screens under a site share."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import reverse

from searchgov.models import Sandbox
from tenants.access import may
from tenants.models import Role, SearchSite

TABS = {
    "change": "Settings",
    "preview": "Preview",
    "curation": "Curation",
    "analytics": "Analytics",
    "relaunch": "Sandbox",
    "search_box": "Search box",
}


def site_url(site: SearchSite, task: str, **query: Any) -> str:
    return reverse(f"admin:tenants_searchsite_{task}", args=[site.pk], query=query)


def site_context(request: HttpRequest, site: SearchSite) -> dict[str, Any]:
    return {
        "search_site": site,
        "sandbox": Sandbox.objects.filter(site=site).select_related("live").first(),
        "tabs": [(label, site_url(site, task)) for task, label in TABS.items()],
        "may_curate": may(request.user, Role.EDITOR, site),
        "may_manage": may(request.user, Role.ADMIN, site),
    }


def screen(
    request: HttpRequest, site: SearchSite, template: str, title: str, **context: Any
) -> TemplateResponse:
    shared = admin.site.each_context(request) | site_context(request, site)
    context |= {"title": title, "subtitle": str(site), "opts": site._meta}
    return TemplateResponse(request, f"admin/site/{template}.html", shared | context)


def posted(request: HttpRequest) -> Any:
    """A form's data: none until it is submitted."""
    return request.POST if request.method == "POST" else None
