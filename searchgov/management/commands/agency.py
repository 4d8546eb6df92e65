from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from searchgov.management.base import ActionCommand
from searchgov.workflows import leaving
from searchgov.workflows.people import find_agency
from tenants.models import Agency


class Command(ActionCommand):
    help = "Export all that an agency has here, or delete it."
    name_help = "the agency's name"
    actions = ("export", "delete")
    find = staticmethod(find_agency)

    def add_action_arguments(self, parsers: dict[str, CommandParser]) -> None:
        parsers["export"].add_argument("file", type=Path)
        parsers["delete"].add_argument("--yes", action="store_true", help="it cannot be undone")

    def export(self, agency: Agency, file: Path, dry_run: bool, **options: Any) -> str:
        """Save its settings, pages, reports and analytics as JSON Lines, without credentials."""
        if not dry_run:
            file.touch(0o600)
            with file.open("w", encoding="utf-8") as stream:
                leaving.export(agency, stream, self.actor)
        return f"Saved {agency} to {file}."

    def delete(self, agency: Agency, yes: bool, dry_run: bool, **options: Any) -> str:
        """Delete it with its sites, crawlers, pages and keys."""
        if not (yes or dry_run):
            raise CommandError("This cannot be undone. Try --dry-run, then give --yes.")
        gone = leaving.delete(agency, self.actor)
        return "\n".join(
            [f"Deleted {agency}:", *(f"  {n:,} {kind}" for kind, n in gone.most_common())]
        )
