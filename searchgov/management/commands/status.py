import json
from typing import Any

from django.core.management import CommandError, CommandParser

from indexing.index import engine
from indexing.models import Content, OutgoingMail
from searchgov import clock
from searchgov.management.base import SupportCommand
from searchgov.management.waiting import wait_until


class Command(SupportCommand):
    help = "Show the service's health and its backlog."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--wait", action="store_true", help="until no work is due or unfinished"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        clock.backlog()  # fails at once if nothing is running
        if options["wait"]:
            wait_until(lambda: not any(clock.backlog().values()), _describe_backlog)
        unsent = OutgoingMail.objects.exclude(error="").first()
        problems = {
            "engine": "" if engine.is_up() else "The search engine does not answer.",
            "mail": f"Mail waits to be sent again: {unsent.error}" if unsent else "",
        }
        status = {
            "healthy": not problems["engine"],
            "pages": Content.objects.count(),
            "backlog": clock.backlog(),
            "problems": {name: text for name, text in problems.items() if text},
        }
        if options["json"]:
            self.stdout.write(json.dumps(status))
        else:
            lines = [f"Searchable pages: {status['pages']:,}", _describe_backlog()]
            self.stdout.write("\n".join(filter(None, [*lines, *problems.values()])))
        if not status["healthy"]:
            raise CommandError(problems["engine"])


def _describe_backlog() -> str:
    waiting = [f"{count:,} {name}" for name, count in clock.backlog().items() if count]
    return f"Backlog: {', '.join(waiting) or 'none'}"
