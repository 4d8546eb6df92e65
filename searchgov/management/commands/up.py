import os
import signal
import time
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from searchgov.embedded import processes
from searchgov.embedded.data_folder import DataFolder
from searchgov.embedded.stores import start_stores
from searchgov.embedded.supervisor import Supervisor, free_port
from searchgov.management.base import SupportCommand
from searchgov.prepare import prepare

DEFAULT_PORT = 8000


class Command(SupportCommand):
    help = "Run the database, the search engine, the workers and the web server until stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="crawl a small fictional agency")
        parser.add_argument("--port", type=int, help=f"default: {DEFAULT_PORT}, or any free port")

    def handle(self, *args: Any, demo: bool, port: int | None, **options: Any) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, _stop)
        folder = DataFolder()
        with Supervisor(folder) as supervisor:
            _choose_port(folder, port)
            start_stores(supervisor)
            prepare()
            supervisor.start(processes.workers())
            supervisor.start(processes.web(folder))
            self.say(f"searchgov is running at {settings.PUBLIC_URL}. Ctrl-C stops it.")
            self.say(f"Data and logs: {folder.path}")
            while True:
                time.sleep(1)
                supervisor.restart_dead()

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()


def _choose_port(folder: DataFolder, wanted: int | None) -> None:
    if wanted is not None and not 0 < wanted < 65536:
        raise CommandError("--port must be between 1 and 65535.")
    port = free_port(wanted or DEFAULT_PORT)
    if wanted and port != wanted:
        raise CommandError(f"Port {wanted} is in use. Choose another with --port.")
    folder.write("ports", folder.read("ports") | {"web": port})
    if "SEARCHGOV_PUBLIC_URL" not in os.environ:
        settings.PUBLIC_URL = folder.web_url


def _stop(number: int, frame: object) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.SIG_IGN)  # a second Ctrl-C must not cut the shutdown short
    raise SystemExit(0)
