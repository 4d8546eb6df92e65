"""A bearer key or access token, or Basic "email/token:key"."""

from base64 import b64decode
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from searchgov.federated.errors import InvalidToken
from tenants.credentials import Grant, check_bearer, check_key


def basic_password(request: Request) -> str:
    """The name before the colon is ignored: the key alone says whose it is."""
    try:
        return b64decode(_header(request)[1]).decode().rpartition(":")[2].strip()
    except ValueError:
        return ""


def _header(request: Request) -> tuple[str, str]:
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    return scheme.lower(), value.strip()


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Grant]:
        scheme, value = _header(request)
        if scheme not in ("bearer", "basic"):
            raise AuthenticationFailed("Send an API key, as “Authorization: Bearer KEY”.")
        grant = check_bearer(value) if scheme == "bearer" else check_key(basic_password(request))
        if grant is None:
            raise InvalidToken
        return None, grant

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = ["key", "keyAsPassword"]

    def get_security_requirement(self, auto_schema: Any) -> list[dict[str, list[Any]]]:
        return [{name: []} for name in self.name]

    def get_security_definition(self, auto_schema: Any) -> list[dict[str, str]]:
        return [{"type": "http", "scheme": scheme} for scheme in ("bearer", "basic")]
