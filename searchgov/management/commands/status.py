import time
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import connection

from indexing.models import Content
from ranking.meaning.model import model_problem
from searchgov import clock, health
from searchgov.embedded.data_folder import DataFolder
from searchgov.management.base import SupportCommand, add_json, as_json
from searchgov.management.waiting import POLL_SECONDS, wait_until

WORKER_START_SECONDS = 12  # the web server may be ready before them


class Command(SupportCommand):
    help = "Show the service's health and its backlog."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--wait", action="store_true", help="until no work is due or unfinished"
        )
        add_json(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if not DataFolder().has_running_services():  # else the database may be restarting
            connection.ensure_connection()
        if options["wait"]:
            wait_until(_is_settled, _describe_backlog)
        deadline = time.monotonic() + WORKER_START_SECONDS
        while health.workers_problem() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
        pages = Content.objects.count()
        problems = {
            "engine": health.engine_problem(),
            "workers": health.workers_problem(),
            "tasks": health.task_problem(),
            "mail": health.mail_problem(),
            "model": model_problem(),
        }
        fault = problems["engine"] or problems["workers"]
        if options["json"]:
            status = {"healthy": not fault, "pages": pages, "backlog": clock.backlog()}
            found = {name: text for name, text in problems.items() if text}
            self.stdout.write(as_json(status | {"problems": found}))
        else:
            remarks = [text for text in problems.values() if text and text != fault]
            self.stdout.write(
                "\n".join([f"Searchable pages: {pages:,}", _describe_backlog(), *remarks])
            )
        if fault:
            raise CommandError(fault)


def _is_settled() -> bool:
    return not (any(clock.backlog().values()) or health.engine_problem())


def _describe_backlog() -> str:
    waiting = [f"{count:,} {name}" for name, count in clock.backlog().items() if count]
    return f"Backlog: {', '.join(waiting) or 'none'}"
