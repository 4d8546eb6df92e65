from typing import Any

from django.core.management import CommandError, CommandParser

from indexing.models import Content
from ranking.meaning.model import model_problem
from searchgov import clock, health
from searchgov.management.base import SupportCommand, add_json, as_json
from searchgov.management.waiting import wait_until


class Command(SupportCommand):
    help = "Show the service's health and its backlog."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--wait", action="store_true", help="until no work is due or unfinished"
        )
        add_json(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        pages = Content.objects.count()  # fails at once if nothing is running
        if options["wait"]:
            wait_until(lambda: not any(clock.backlog().values()), _describe_backlog)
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


def _describe_backlog() -> str:
    waiting = [f"{count:,} {name}" for name, count in clock.backlog().items() if count]
    return f"Backlog: {', '.join(waiting) or 'none'}"
