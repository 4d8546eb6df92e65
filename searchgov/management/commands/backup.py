from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from searchgov.backups import back_up
from searchgov.management.base import SupportCommand


class Command(SupportCommand):
    help = "Save everything to one file while the service runs. The file holds secrets."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> str:
        if not file.parent.is_dir() or (file.exists() and not file.is_file()):
            raise CommandError(f"Cannot write {file}. Name a file in a folder that exists.")
        back_up(file)
        return f"Saved {file} ({file.stat().st_size / 2**20:,.1f} MB)."
