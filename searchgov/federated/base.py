"""What every endpoint shares: JSON whatever the headers say, a key, and Zendesk's errors."""

import json
from typing import Any, cast

from rest_framework import exceptions, parsers, serializers
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.permissions import SAFE_METHODS
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.viewsets import ViewSet

from ranking.profile import Profile, site_profile
from searchgov.federated import errors
from searchgov.federated.authentication import KeyAuthentication
from searchgov.public.clients import ClientThrottle
from tenants.credentials import Grant
from tenants.models import ApiKey

MAX_REQUEST_BYTES = 32 * 1024 * 1024


class BoundedJSONParser(parsers.BaseParser):
    """The framework's own would stop at Django's limit for forms, which a bulk call exceeds."""

    media_type = "application/json"
    limit = MAX_REQUEST_BYTES

    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> Any:
        try:
            body = stream.read(self.limit + 1)
        except OSError:
            raise exceptions.ParseError("The body was cut short.") from None
        if len(body) > self.limit:
            raise errors.TooLarge(f"This request may hold at most {self.limit:,} bytes.")
        return self.read(body)

    def read(self, body: bytes) -> Any:
        try:
            return json.loads(body)
        except (ValueError, RecursionError) as error:
            raise exceptions.ParseError(f"The body is not valid JSON: {error}") from None


class EscapedJSONRenderer(JSONRenderer):
    ensure_ascii = True  # a refusal may repeat half of a character, which UTF-8 cannot hold


class AlwaysJSON(BaseContentNegotiation):
    """Zendesk's own client sends JSON without saying so."""

    def select_parser(self, request: Request, parsers: Any) -> Any:
        return parsers[0]

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class KeyThrottle(ClientThrottle):
    per_minute = 6000

    def identity(self, request: Any) -> Any:
        return request.auth.key.pk if request.auth else super().identity(request)


class Endpoint(ViewSet):
    authentication_classes = [KeyAuthentication]
    permission_classes = []
    throttle_classes = [KeyThrottle]
    parser_classes = [BoundedJSONParser]
    renderer_classes = [EscapedJSONRenderer]
    content_negotiation_class = AlwaysJSON
    metadata_class = None

    @property
    def key(self) -> ApiKey:
        return cast(Grant, self.request.auth).key

    @property
    def actor(self) -> str:
        return f"API key {self.key}"

    def check_permissions(self, request: Any) -> None:
        if request.method not in SAFE_METHODS and not request.auth.can_write:
            raise exceptions.PermissionDenied("This key or token is read-only.")

    def refuse_limited_key(self) -> None:
        if self.key.source_id:
            raise exceptions.PermissionDenied("A key limited to one source may not do this.")

    def own_site(self, handle: str) -> Profile:
        profile = site_profile(handle)
        if profile is None or profile.agency.pk != self.key.agency_id:
            raise exceptions.NotFound("Your agency has no site with this handle.")
        return profile

    def get_exception_handler(self) -> Any:
        return errors.handle

    def parameters(self, expected: type[serializers.Serializer]) -> dict[str, Any]:
        """The query string, checked. An empty parameter counts as absent."""
        sent = {name: ",".join(filter(None, values)) for name, values in self.request.GET.lists()}
        serializer = expected(data={name: value for name, value in sent.items() if value})
        try:
            serializer.is_valid(raise_exception=True)
        except exceptions.ValidationError as error:
            raise exceptions.ParseError(" ".join(errors.problems(error))) from None
        return serializer.validated_data

    def body(self) -> Any:
        sent = self.request.META
        if "HTTP_TRANSFER_ENCODING" in sent and sent.get("wsgi.input_terminated"):
            # Django reads a body without a length as empty. The server has joined its chunks.
            return self.get_parsers()[0].parse(sent["wsgi.input"])
        return self.request.data

    def unwrap(self, name: str, kind: type = dict) -> Any:
        """What the body holds under `name`."""
        body = self.body()
        if not (isinstance(body, dict) and isinstance(body.get(name), kind)):
            shape = f'{{"{name}": {"{…}" if kind is dict else "[…]"}}}'
            raise exceptions.ValidationError(f"Send the body as {shape}.")
        return body[name]


class NoSuchPath(Endpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise exceptions.NotFound("The API has no such path. Its paths do not end in a slash.")
