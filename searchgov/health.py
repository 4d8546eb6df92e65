"""Whether the service can answer searches, and whether its background work is getting done."""

from datetime import timedelta

from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django_q.models import Failure

from indexing.background import name_of
from indexing.index import rebuild
from indexing.index.engine import EngineError
from indexing.models import OutgoingMail
from searchgov import clock
from tenants.models import Agency

WORKERS = "searchgov workers"  # how their connections name themselves to PostgreSQL
RECENT = timedelta(seconds=90)  # the clock tries unfinished work again within this


def healthz(request: HttpRequest) -> JsonResponse:
    checks = {"database": _database_is_up(), "engine": not engine_problem()}
    return JsonResponse(checks, status=200 if all(checks.values()) else 503)


def engine_problem() -> str:
    try:
        if not rebuild.is_usable():
            return "Searches are unavailable until the workers have rebuilt the index."
    except EngineError as error:
        return str(error)
    return ""


def workers_problem() -> str:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT FROM pg_stat_activity"
            " WHERE application_name = %s AND datname = current_database()",
            [WORKERS],
        )
        if cursor.rowcount:
            return ""
    return "No worker is running. Start `searchgov up` or `searchgov qcluster`."


def task_problem() -> str:
    """The error of a task that has just failed and still has work to do."""
    recent = Failure.objects.filter(stopped__gt=timezone.now() - RECENT).order_by("-stopped")
    for work in clock.WORK:
        if (failure := recent.filter(func=name_of(work.task)).first()) and work.backlog():
            return f"Work on {work.name} failed: {str(failure.result).strip().splitlines()[-1]}"
    return ""


def mail_problem() -> str:
    error = OutgoingMail.objects.exclude(error="").values_list("error", flat=True).first()
    return f"Mail waits to be sent again: {error}" if error else ""


def _database_is_up() -> bool:
    try:
        Agency.objects.exists()
    except DatabaseError:
        return False
    return True
