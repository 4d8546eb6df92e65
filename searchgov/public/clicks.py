"""Search.gov's click API. A click is reported after the fact, so nothing here redirects."""

import re
from typing import Any

import orjson
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from searchgov.public import openapi
from searchgov.public.clients import ClickThrottle
from searchgov.public.endpoint import PublicEndpoint, active_profile, has_key, json_reply
from searchgov.public.parameters import Parameters
from searchgov.public.visits import note_click, user_agent
from tenants.addresses import is_web_url

REQUIRED = ("affiliate", "query", "url", "position", "module_code")


class ClickAPI(PublicEndpoint):
    throttle_classes = (ClickThrottle,)
    needs_key = True

    @openapi.click
    def post(self, request: Request) -> HttpResponse:
        sent = Parameters([*request.query_params.lists(), *_body(request)])
        if errors := self._errors(sent, user_agent(request)):
            return json_reply(errors, 400)
        profile = active_profile(sent["affiliate"])
        if not (profile and profile.site):
            return json_reply(["Affiliate is invalid"], 400)
        if self.needs_key and not has_key(profile.site, sent["access_key"]):
            return json_reply(["Access key is invalid"], 401)
        note_click(request, profile.site, sent["query"], sent["url"])
        return HttpResponse(content_type="text/plain")

    def refusal(self, errors: list[str]) -> Any:
        return errors

    def _errors(self, sent: Parameters, agent: str) -> list[str]:
        names = (*REQUIRED, "access_key") if self.needs_key else REQUIRED
        values = {name: sent[name] for name in names} | {"user_agent": agent}
        blank = (name.replace("_", " ").capitalize() for name in values if not values[name])
        errors = [f"{name} can't be blank" for name in blank]
        if sent["url"] and not is_web_url(sent["url"]):
            errors.append("Url is not a valid format")
        if not re.fullmatch("[0-9]*", sent["position"]):
            errors.append("Position must be a whole number, 0 or more")
        if sent["module_code"] and sent["module_code"] not in openapi.MODULE_CODES:
            errors.append(f"Module code {sent['module_code'][:50]} is not a valid module")
        return errors


@extend_schema(exclude=True)
class PageClick(ClickAPI):
    """From our own results page, which does not show the site's key."""

    needs_key = False


def _body(request: Request) -> list[tuple[str, list[str]]]:
    if "json" not in request.content_type:
        return list(request.POST.lists())
    try:
        fields = orjson.loads(request.body or b"{}").items()
    except (orjson.JSONDecodeError, AttributeError):
        raise ParseError("The body must be a JSON object") from None
    return [(name, [str(value)]) for name, value in fields if isinstance(value, str | int | float)]
