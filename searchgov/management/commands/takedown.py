from typing import Any

from django.core.management import CommandError, CommandParser

from searchgov.management.base import SupportCommand, add_dry_run
from searchgov.workflows import takedowns


class Command(SupportCommand):
    help = "Remove an address from every site's results now and keep it out, or undo that."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url")
        which = parser.add_mutually_exclusive_group(required=True)
        which.add_argument("--reason", metavar="TEXT", help="only operators see it")
        which.add_argument("--undo", action="store_true", help="put it back")
        parser.add_argument("--prefix", action="store_true", help="everything below it too")
        add_dry_run(parser)

    def handle(self, *args: Any, url: str, reason: str | None, **options: Any) -> str:
        with self.changing(options["dry_run"]):
            if reason is None:
                return self.undo(url)
            if not reason.strip():
                raise CommandError("--reason must say why.")
            made = takedowns.take_down(url, reason, self.actor, is_prefix=options["prefix"])
            return f"Took down {made}."

    def undo(self, url: str) -> str:
        found = takedowns.takedowns_of(url)
        if not found:
            raise CommandError(
                f"No operator's takedown names {url}. See `searchgov list takedowns`."
            )
        for takedown in found:
            takedowns.undo(takedown, self.actor)
        return "\n".join(f"Put back {takedown}." for takedown in found)
