"""The hosted results page."""

import logging
import math
from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.constants import NONCE, NONE, SELF
from csp.decorators import csp
from csp.middleware import CSPMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone, translation
from django.utils.decorators import decorator_from_middleware
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_safe

from indexing.index.engine import EngineError
from ranking.best_bets import Recommendation, route_for
from ranking.profile import Profile, site_profile
from ranking.request import MAX_QUERY_CHARACTERS
from searchgov.public import controls
from searchgov.public.answers import Answer, answer, best_bets
from searchgov.public.clients import ClientThrottle
from searchgov.public.endpoint import OUTAGES, RETRY_SOON
from searchgov.public.look import look_of, page_language
from searchgov.public.page_query import LAST_PAGE, PAGE_SIZE, PageQuery
from searchgov.public.parameters import PLACEHOLDERS
from searchgov.public.rows import bet_row, result_row
from searchgov.public.visits import note_route, note_search

# No form-action: browsers apply it to redirects, which would stop routed queries.
POLICY = {
    "default-src": [NONE],
    "style-src": [SELF, NONCE],  # the nonce is for the site's colours
    "base-uri": [NONE],
    **{name: [SELF] for name in ("script-src", "img-src", "font-src", "connect-src")},
    "frame-ancestors": [SELF],
}
FILE_TYPES = {
    "pdf": "PDF",
    "doc": "Microsoft Word",
    "xls": "Microsoft Excel",
    "ppt": "Microsoft PowerPoint",
    "txt": "TXT",
}

log = logging.getLogger(__name__)


def site_page(view: Callable[..., HttpResponse]) -> Callable[..., Any]:
    """Calls `view(request, profile)` in the site's language, or says why it cannot."""

    @decorator_from_middleware(CSPMiddleware)
    @csp(POLICY)
    @xframe_options_sameorigin
    @require_safe
    @wraps(view)
    def page(request: HttpRequest, **options: Any) -> HttpResponse:
        if not (throttle := ClientThrottle()).allow_request(request):
            return _refusal(request, "busy", 429, {"Retry-After": str(throttle.wait())})
        try:
            profile = site_profile(request.GET.get("affiliate", "").strip())
            if not (profile and profile.site):
                return _refusal(request, "unknown", 404)
            with translation.override(page_language(profile.site)):
                if not profile.site.is_active:
                    return _refusal(request, "inactive", 503)
                return view(request, profile, **options)
        except OUTAGES as error:
            log.error("Search is unavailable: %s", error)
            return _refusal(request, "down", 503, RETRY_SOON)

    return page


@site_page
def results(request: HttpRequest, profile: Profile, in_collection: bool = False) -> HttpResponse:
    asked = PageQuery(request, profile, in_collection)
    query = asked.request.query
    if asked.terms.lower() in PLACEHOLDERS:
        return _show(request, asked, state="blank")
    if len(query) > MAX_QUERY_CHARACTERS:
        return _show(request, asked, state="too long", limit=MAX_QUERY_CHARACTERS)
    url = "" if in_collection else route_for(profile, query)
    if url and not _came_from(request, url):
        note_route(request, asked.site, query, url)
        return HttpResponseRedirect(url)
    try:
        answered = answer(asked.request, repeat_bets=False)
    except EngineError as error:
        log.error("Search is unavailable: %s", error)
        reply = _show(request, asked, state="down", bets=_bet_rows(asked, best_bets(asked.request)))
        return HttpResponse(reply.content, status=503, headers=RETRY_SOON)
    found, bets = answered.results, answered.bets
    last = min(max(1, math.ceil(found.total / PAGE_SIZE)), LAST_PAGE)
    if asked.page > last:
        return HttpResponseRedirect(asked.link(page=last))
    if asked.page == 1:
        note_search(request, asked.site, query, found.total + len(bets))
    return _show(
        request,
        asked,
        state="found" if found.total or bets else "nothing",
        bets=_bet_rows(asked, bets) if asked.page == 1 else [],
        pager=controls.pager(asked, last),
        **_listing(asked, answered),
    )


@site_page
def advanced(request: HttpRequest, profile: Profile) -> HttpResponse:
    asked = PageQuery(request, profile, in_collection=True)
    words = [
        ("query", _("All of these words")),
        ("query-quote", _("This exact phrase")),
        ("query-or", _("Any of these words")),
        ("query-not", _("None of these words")),
    ]
    fields = [(name, label, asked[name]) for name, label in words]
    example = str(profile.domains[0]) if profile.domains else ""
    return _show(
        request, asked, "advanced.html", fields=fields, file_types=FILE_TYPES, example=example
    )


@site_page
def logo(request: HttpRequest, profile: Profile) -> HttpResponse:
    if not (profile.site and profile.site.logo):
        return HttpResponse(status=404)
    kept = {"Cache-Control": "public, max-age=86400"} if "v" in request.GET else {}
    return HttpResponse(bytes(profile.site.logo), "image/png", headers=kept)


def _came_from(request: HttpRequest, url: str) -> bool:
    """A page that sends its visitors to a routed query must not get them straight back."""
    return request.headers.get("Referer", "").partition("://")[2] == url.partition("://")[2]


def _bet_rows(asked: PageQuery, bets: list[Recommendation]) -> list[dict[str, Any]]:
    return [bet_row(one, asked["hl"] != "false") for one in bets]


def _listing(asked: PageQuery, answered: Answer) -> dict[str, Any]:
    found = answered.results
    spelling = found.corrected or found.suggestion
    return {
        "found": found,
        "total": f"{found.total:,}",
        "rows": [result_row(hit, asked["hl"] != "false") for hit in found.hits],
        "respelt_url": spelling and asked.link_to_query(spelling),
        "as_typed_url": found.corrected and asked.link(spelling="false"),
        "orders": controls.orders(asked),
        "filters": controls.filters(asked, answered),
        "narrowings": list(controls.narrowings(asked)),
        "unfiltered_url": controls.without_filters(asked),
    }


def _show(
    request: HttpRequest, asked: PageQuery, template: str = "results.html", **context: Any
) -> HttpResponse:
    look = asked.request.profile.derived(look_of)
    context |= {
        "site": asked.site,
        "look": look,
        "alert": look.alert if look.alert and look.alert.shows_at(timezone.now()) else None,
        "tabs": controls.tabs(asked),
        "advanced_url": asked.link("/search/advanced"),
        # Named one by one: a template would read any attribute of `asked` as a parameter.
        **{name: getattr(asked, name) for name in ("typed", "tab", "first_day", "last_day")},
        "sent": {name: asked[name] for name in ("sitelimit", "filetype", "sort_by")},
        "query": asked.request.query,
        "page": asked.page,
        "first_position": asked.request.offset + 1,
    }
    return render(request, f"search/{template}", context)


def _refusal(
    request: HttpRequest, reason: str, status: int, headers: dict | None = None
) -> HttpResponse:
    reply = render(request, "search/refusal.html", {"reason": reason})
    return HttpResponse(reply.content, status=status, headers=headers)
