"""The scheduled tasks. Each wakes work that is due, or that a crash left unfinished."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.utils import timezone
from django_q.models import Schedule

from indexing.background import wake
from indexing.index.writer import send_changes
from indexing.mail import send_mail
from indexing.models import IndexChange, OutgoingMail
from ranking.log.expiry import expire_log


@dataclass(frozen=True)
class Work:
    name: str
    backlog: Callable[[], int]  # how much is due now
    task: Callable[[], Any]


WORK = [
    Work("index changes", IndexChange.objects.count, send_changes),
    Work(
        "mails", lambda: OutgoingMail.objects.filter(send_at__lte=timezone.now()).count(), send_mail
    ),
]
DAILY: list[Callable[[], Any]] = [
    expire_log,
]


def tick() -> None:
    for work in WORK:
        if work.backlog():
            wake(work.task)


def daily() -> None:
    for task in DAILY:
        wake(task)


def set_schedules() -> None:
    for task, kind in [(tick, Schedule.MINUTES), (daily, Schedule.DAILY)]:
        plan = {"func": f"{__name__}.{task.__name__}", "schedule_type": kind, "minutes": 1}
        Schedule.objects.update_or_create(name=task.__name__, defaults=plan)
