"""Search.gov's type-ahead API, /sayt."""

import re

import orjson
from django.http import HttpResponse
from rest_framework.request import Request

from ranking.best_bets import starting_with
from ranking.profile import Profile
from ranking.request import MAX_QUERY_CHARACTERS
from ranking.typeahead.suggest import suggest
from searchgov.public import openapi
from searchgov.public.clients import TypeAheadThrottle
from searchgov.public.endpoint import PublicEndpoint, active_profile, json_reply
from searchgov.public.parameters import Parameters, one_line, whole_number
from tenants.models import SearchSite

MAX_ITEMS, MAX_BEST_BETS = 5, 2
CALLBACK = re.compile(r"(?=.{1,100}$)[A-Za-z_$][\w$]*(\.[A-Za-z_$][\w$]*)*", re.ASCII)


class TypeAheadAPI(PublicEndpoint):
    throttle_classes = (TypeAheadThrottle,)

    @openapi.type_ahead
    def get(self, request: Request) -> HttpResponse:
        sent = Parameters(request.query_params.lists())
        callback, typed = sent["callback"], one_line(sent["q"].replace("\\", ""))
        if callback and not CALLBACK.fullmatch(callback):
            return json_reply(self.refusal(["callback must be the name of a function"]), 400)
        profile = active_profile(sent["name"] or _handle(sent["aid"]))
        if not (typed and profile and profile.site and profile.site.has_type_ahead):
            return HttpResponse(content_type="text/plain")
        items = _items(profile, typed[:MAX_QUERY_CHARACTERS], bool(sent["extras"]))
        if not callback:
            return json_reply(items)
        # The comment keeps the caller from choosing the first bytes, by which plug-ins sniff.
        script = b"/**/%s(%s)" % (callback.encode(), orjson.dumps(items))
        return HttpResponse(script, content_type="text/javascript; charset=utf-8")


def _handle(site_id: str) -> str:
    handles = SearchSite.objects.filter(pk=whole_number(site_id)).values_list("handle", flat=True)
    return handles.first() or ""


def _items(profile: Profile, typed: str, extras: bool) -> list:
    phrases = suggest(profile, typed)
    if not extras:
        return phrases
    pages = [
        {"section": "Recommended Pages", "label": bet.title, "data": bet.url}
        for bet in starting_with(profile, typed)[:MAX_BEST_BETS]
    ]
    kept = phrases[: MAX_ITEMS - len(pages)]
    return [{"section": "default", "label": phrase} for phrase in kept] + pages
