"""Search.gov's results API."""

import threading
from datetime import date
from functools import lru_cache

import orjson
from cachetools import TTLCache, cached
from django.http import HttpResponse, QueryDict
from rest_framework.request import Request

from ranking.best_bets import route_for
from ranking.profile import Profile
from ranking.request import MAX_QUERY_CHARACTERS, MAX_RESULTS
from ranking.results import Results
from searchgov.public import openapi
from searchgov.public.answers import Answer, answer
from searchgov.public.endpoint import JSON, PublicEndpoint, active_profile, has_key, json_reply
from searchgov.public.parameters import (
    DEFAULT_LIMIT,
    MAX_LIMIT,
    PLACEHOLDERS,
    Parameters,
    read_day,
    whole_days,
    whole_number,
    without_tags,
)
from searchgov.public.results_json import COUNTED, results_json
from searchgov.public.visits import note_route, note_search

CACHE_SECONDS, CACHED_BYTES = 10, 4 * 2**20
# Each date parameter, and what Search.gov calls it in an error.
DATES = {
    "created_since": "created_since_date",
    "created_until": "created_until_date",
    "updated_since": "since_date",
    "updated_until": "until_date",
}


class ResultsAPI(PublicEndpoint):
    @openapi.results
    def get(self, request: Request, in_collection: bool = False) -> HttpResponse:
        asked = _read(request.META.get("QUERY_STRING", ""))
        if asked.errors:
            return json_reply(self.refusal(asked.errors), 400)
        profile = active_profile(asked["affiliate"])
        if not (profile and profile.site):
            return json_reply(self.refusal(["affiliate not found"]), 400)
        if not has_key(profile.site, asked["access_key"]):
            return json_reply(self.refusal(["access_key is invalid"]), 400)
        if url := route_for(profile, asked.query):
            note_route(request, profile.site, asked.query, url)
            return json_reply({"route_to": url})
        body, found = _reply(profile, asked, in_collection)
        if not (asked.offset or asked.is_placeholder):
            note_search(request, profile.site, asked.query, found)
        return HttpResponse(body, JSON)


class ApiQuery(Parameters):
    def __init__(self, query_string: str) -> None:
        super().__init__(QueryDict(query_string.encode("latin-1")).lists())  # as WSGI holds bytes
        self.terms = without_tags(self.words("_"))
        self.query = self.with_operators(self.terms)
        self.is_placeholder = self.terms.lower() in PLACEHOLDERS
        self.offset = whole_number(self["offset"])
        self.limit = whole_number(self["limit"]) if self["limit"] else DEFAULT_LIMIT
        self.days: dict[str, date | None] = {
            name: read_day(self[name]) for name in DATES if name in self.sent
        }
        self.errors = self._errors()

    def _errors(self) -> list[str]:
        errors = [f"{one} must be present" for one in ("access_key", "affiliate") if not self[one]]
        if len(self.query) > MAX_QUERY_CHARACTERS:
            errors.append(f"query is too long (maximum is {MAX_QUERY_CHARACTERS} characters)")
        if not 0 <= self.offset <= MAX_RESULTS:
            errors.append(f"offset must be between 0 and {MAX_RESULTS}")
        if not 1 <= self.limit <= MAX_LIMIT:
            errors.append(f"limit must be between 1 and {MAX_LIMIT}")
        if not self.terms:
            errors.append("a search term must be present")
        if self["filter"] not in ("", "0", "1", "2"):
            errors.append("filter is not included in the list")
        unread = (DATES[name] for name, day in self.days.items() if day is None)
        return errors + [f"{name} must be in YYYY-mm-dd format" for name in unread]


# Popular searches arrive again and again, and would cost more to read and write than to look up.
_read = lru_cache(maxsize=1024)(ApiQuery)


@cached(
    TTLCache(CACHED_BYTES, CACHE_SECONDS, getsizeof=lambda reply: len(reply[0])),
    lock=threading.Lock(),
)
def _reply(profile: Profile, asked: ApiQuery, in_collection: bool) -> tuple[bytes, int]:
    """The body, and how many results and best bets there are. Any change makes a new Profile."""
    day = asked.days.get
    request = asked.search_request(
        profile,
        asked.query,
        asked.collection(profile) if in_collection else None,
        offset=asked.offset,
        limit=asked.limit,
        published=whole_days(day("created_since"), day("created_until")),
        updated=whole_days(day("updated_since"), day("updated_until")),
        facets=COUNTED if asked["include_facets"] == "true" else (),
    )
    if asked.is_placeholder:
        found = Answer(request, Results([], 0), [])
    else:
        # A client need not show best bets, so their pages stay among the results.
        found = answer(request, repeat_bets=True)
    body = results_json(found, marked=asked["enable_highlighting"] != "false")
    if asked["include_facets"]:
        body["web"]["include_facets"] = bool(request.facets)
    return orjson.dumps(body), found.results.total + len(found.bets)
