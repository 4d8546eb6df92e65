"""Errors in Zendesk's shape: {"errors": [{"code": …, "status": …, "title": …}]}."""

import logging
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.core.exceptions import ValidationError as ModelValidationError
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response

from searchgov.public.endpoint import OUTAGES, RETRY_SOON

INVALID = 422
VALIDATION_ERRORS = (exceptions.ValidationError, ModelValidationError)

log = logging.getLogger(__name__)


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField()
    status = serializers.IntegerField()
    title = serializers.CharField()


class InvalidToken(exceptions.AuthenticationFailed):
    default_detail = "This key or token is unknown, expired or revoked."


class TooLarge(exceptions.APIException):
    status_code = 413


def problems(error: Any) -> list[str]:
    """A sentence for each thing that failed validation."""
    return list(_sentences(serializers.as_serializer_error(error), ""))


def invalid(error: Any) -> list[dict[str, Any]]:
    return [_entry(INVALID, f"Validation failed: {problem}") for problem in problems(error)]


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, VALIDATION_ERRORS):
        return Response({"errors": invalid(error)}, INVALID)
    if isinstance(error, OUTAGES):
        log.error("The API is unavailable: %s", error)
        return Response({"errors": [_entry(503, "Try again shortly.")]}, 503, headers=RETRY_SOON)
    response = views.exception_handler(error, context)
    if response is not None:
        response.data = {"errors": [_entry(response.status_code, response.data["detail"])]}
        if isinstance(error, InvalidToken):
            response.data["error"] = "invalid_token"  # on which Zendesk's client renews its token
    return response


def _entry(status: int, title: str) -> dict[str, Any]:
    code = "Invalid" if status == INVALID else HTTPStatus(status).name.title().replace("_", "")
    return {"code": code, "status": status, "title": title}


def _sentences(detail: Any, field: str) -> Iterator[str]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            whole = name in ("non_field_errors", "__all__")
            yield from _sentences(inner, field if whole else f"{field}.{name}".lstrip("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _sentences(inner, field)
    else:
        yield f"{field}: {detail}" if field else str(detail)
