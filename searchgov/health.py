"""Whether the service can answer searches."""

from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from indexing.index import engine
from tenants.models import Agency


def database_is_up() -> bool:
    try:
        Agency.objects.exists()
    except DatabaseError:
        return False
    return True


def healthz(request: HttpRequest) -> JsonResponse:
    checks = {"database": database_is_up(), "engine": engine.is_up()}
    return JsonResponse(checks, status=200 if all(checks.values()) else 503)
