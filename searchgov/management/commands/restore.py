from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from searchgov.backups import restore
from searchgov.management.base import SupportCommand


class Command(SupportCommand):
    help = "Fill an empty data folder from a backup, while nothing runs on it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> str:
        restore(file)
        return f"Restored into {settings.DATA_DIR}. The index is rebuilt at the next start."
