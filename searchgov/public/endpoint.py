"""What the public APIs have in common."""

import hmac
import logging
from typing import Any

import orjson
from django.db import InterfaceError, OperationalError
from django.http import HttpResponse
from rest_framework.exceptions import APIException, Throttled
from rest_framework.request import Request
from rest_framework.views import APIView

from indexing.index.engine import EngineError
from ranking.profile import Profile, site_profile
from searchgov.public.clients import ClientThrottle
from tenants.models import SearchSite

JSON = "application/json; charset=utf-8"
OUTAGES = (EngineError, OperationalError, InterfaceError)
RETRY_SOON = {"Retry-After": "5"}

log = logging.getLogger(__name__)


def json_reply(body: Any, status: int = 200, headers: dict | None = None) -> HttpResponse:
    return HttpResponse(orjson.dumps(body), JSON, status, headers=headers)


def active_profile(handle: str) -> Profile | None:
    profile = site_profile(handle)
    return profile if profile and profile.site and profile.site.is_active else None


def has_key(site: SearchSite, key: str) -> bool:
    return hmac.compare_digest(site.access_key.encode(), key.encode())


class PublicEndpoint(APIView):
    """Anonymous, rate-limited and always JSON, whatever the caller's Accept header says."""

    authentication_classes = ()
    permission_classes = ()
    throttle_classes = (ClientThrottle,)
    metadata_class = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.check_throttles(request)

    def refusal(self, errors: list[str]) -> Any:
        return {"errors": errors}

    def handle_exception(self, exc: Exception) -> Any:
        if isinstance(exc, Throttled):
            wait = {"Retry-After": str(ClientThrottle().wait())}
            return json_reply(self.refusal(["rate limit exceeded"]), 429, wait)
        if isinstance(exc, APIException):
            return json_reply(self.refusal([str(exc.detail)]), exc.status_code)
        if isinstance(exc, OUTAGES):
            log.error("Search is unavailable: %s", exc)
            return json_reply(self.refusal(["search is unavailable for now"]), 503, RETRY_SOON)
        raise exc
