"""Hands a visitor's searches and clicks to the log."""

from django.http import HttpRequest

from ranking.log.record import record_click, record_search
from searchgov.public.clients import client_address
from tenants.models import SearchSite


def note_search(request: HttpRequest, site: SearchSite, query: str, found: int) -> None:
    record_search(site, query, found, client_address(request), user_agent(request))


def note_click(request: HttpRequest, site: SearchSite, query: str, url: str) -> None:
    record_click(site, query, url, client_address(request), user_agent(request))


def note_route(request: HttpRequest, site: SearchSite, query: str, url: str) -> None:
    """As a search whose one result was clicked, so that no report calls it a failure."""
    note_search(request, site, query, 1)
    note_click(request, site, query, url)


def user_agent(request: HttpRequest) -> str:
    return request.META.get("HTTP_USER_AGENT", "")
