import os
from typing import Any

from django.core.management import CommandParser

from searchgov.embedded.processes import web_command
from searchgov.management.base import SupportCommand
from searchgov.prepare import prepare
from searchgov.production import refuse_unsafe_settings


class Command(SupportCommand):
    help = "Bring the database up to date, then run only the web server."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--bind", default="127.0.0.1:8000", metavar="HOST:PORT", help="default: %(default)s"
        )

    def handle(self, *args: Any, bind: str, **options: Any) -> None:
        refuse_unsafe_settings(is_one_of_several=True)
        prepare()
        command = web_command(bind)
        os.execv(command[0], command)
