"""The OAuth client-credentials exchange. The client secret is an API key."""

from typing import Any

from django.http import QueryDict
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from searchgov.federated import errors
from searchgov.federated.authentication import basic_password
from searchgov.federated.base import BoundedJSONParser, Endpoint
from tenants.credentials import access_token, check_key

DEFAULT_TOKEN_SECONDS = 3600
MAX_TOKEN_SECONDS = 2 * 24 * 3600
MAX_EXCHANGE_BYTES = 10_000


class ExchangeParser(BoundedJSONParser):
    """Zendesk's client sends JSON, and OAuth libraries send a form."""

    limit = MAX_EXCHANGE_BYTES

    def read(self, body: bytes) -> Any:
        return super().read(body) if body.lstrip().startswith(b"{") else QueryDict(body)


class ExchangeSerializer(serializers.Serializer):
    grant_type = serializers.ChoiceField(["client_credentials"])
    client_id = serializers.CharField(required=False, allow_blank=True, help_text="Any name.")
    client_secret = serializers.CharField(required=False, help_text="An API key.")
    scope = serializers.CharField(default="hc:read hc:write")
    expires_in = serializers.IntegerField(min_value=1, default=DEFAULT_TOKEN_SECONDS)


class TokenSerializer(serializers.Serializer):
    access_token = serializers.CharField()
    token_type = serializers.CharField()
    scope = serializers.CharField()
    expires_in = serializers.IntegerField()


class Tokens(Endpoint):
    authentication_classes = []
    parser_classes = [ExchangeParser]

    def check_permissions(self, request: Any) -> None:
        """The key is in the body."""

    @extend_schema(
        "create_token",
        request=ExchangeSerializer,
        responses={
            200: TokenSerializer,
            "4XX": inline_serializer(
                "OAuthError", {"error": serializers.CharField(required=False)}
            ),
        },
        tags=["tokens"],
    )
    def create(self, request: Request) -> Response:
        """Exchange an API key for a short-lived access token, which allows no more than the key."""
        exchange = ExchangeSerializer(data=self.body())
        try:
            exchange.is_valid(raise_exception=True)
        except serializers.ValidationError as error:
            code = "unsupported_grant_type" if "grant_type" in error.detail else "invalid_request"
            return _refusal(400, code, " ".join(errors.problems(error)))
        asked = exchange.validated_data
        grant = check_key(asked.get("client_secret") or basic_password(request))
        if grant is None:
            return _refusal(401, "invalid_client", "The client secret is not a live API key.")
        if not {"write", "hc:write"} & set(asked["scope"].split()):
            grant = grant._replace(can_write=False)
        seconds = min(asked["expires_in"], MAX_TOKEN_SECONDS)
        token = {
            "access_token": access_token(grant, seconds),
            "token_type": "bearer",
            "scope": "hc:read hc:write" if grant.can_write else "hc:read",
            "expires_in": seconds,
        }
        return Response(token, headers={"Cache-Control": "no-store"})


def _refusal(status: int, code: str, description: str) -> Response:
    return Response({"error": code, "error_description": description}, status)
