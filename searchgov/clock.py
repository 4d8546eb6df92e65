"""The scheduled tasks. Each wakes work that is due, or that a crash left unfinished."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django_q.models import Failure, Schedule

from indexing.background import name_of, wake
from indexing.crawl import control
from indexing.crawl.worker import awake_crawls, crawl_slice
from indexing.index.writer import check_index, pages_to_rebuild, send_changes
from indexing.mail import send_mail
from indexing.models import IndexChange, OutgoingMail
from ranking.log.expiry import expire_log
from ranking.meaning import queue as embeddings
from searchgov.pruning import prune
from searchgov.workflows import checks
from searchgov.workflows.monthly_mail import send_monthly_mail

REST_AFTER_FAILURE = timedelta(seconds=10)


@dataclass(frozen=True)
class Work:
    name: str
    backlog: Callable[[], int]  # how much is due now
    task: Callable[[], Any]


# In the order that work flows, so that none is missed as it moves from one to the next.
WORK = [
    Work("due crawlers", lambda: control.due_crawlers().count(), control.start_due),
    Work("crawls", lambda: len(awake_crawls()), crawl_slice),
    Work("index changes", IndexChange.objects.count, send_changes),
    Work("pages to rebuild", pages_to_rebuild, send_changes),
    Work("saved checks", checks.count_due, checks.run_due_checks),
    Work(
        "mails", lambda: OutgoingMail.objects.filter(send_at__lte=timezone.now()).count(), send_mail
    ),
    Work("embeddings", embeddings.backlog, embeddings.embed_pages),
]
DAILY: list[Callable[[], Any]] = [check_index, prune, expire_log, send_monthly_mail]


def backlog() -> dict[str, int]:
    return {work.name: work.backlog() for work in WORK}


def tick() -> None:
    just_failed = Failure.objects.filter(stopped__gt=timezone.now() - REST_AFTER_FAILURE)
    resting = set(just_failed.values_list("func", flat=True))
    for work in WORK:
        if name_of(work.task) not in resting and work.backlog():
            wake(work.task)


def daily() -> None:
    for task in DAILY:
        wake(task)


def set_schedules() -> None:
    for task, kind in [(tick, Schedule.MINUTES), (daily, Schedule.DAILY)]:
        plan = {"func": name_of(task), "schedule_type": kind, "minutes": 1}
        Schedule.objects.update_or_create(name=task.__name__, defaults=plan)
