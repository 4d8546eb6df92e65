import os
import signal
import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import Error, connection

from searchgov import clock
from searchgov.accounts.links import LINK_MINUTES, login_link
from searchgov.demo.agency import start_demo
from searchgov.embedded import processes
from searchgov.embedded.data_folder import DataFolder
from searchgov.embedded.stores import start_stores
from searchgov.embedded.supervisor import Supervisor, free_port
from searchgov.management.base import SupportCommand
from searchgov.management.waiting import wait_for_crawl
from searchgov.prepare import prepare
from searchgov.production import refuse_unsafe_settings
from tenants.models import User

DEFAULT_PORT = 8000


class Command(SupportCommand):
    help = "Run the database, the search engine, the workers and the web server until stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="crawl a small fictional agency")
        parser.add_argument("--port", type=int, help=f"default: {DEFAULT_PORT}, or any free port")

    def handle(self, *args: Any, demo: bool, port: int | None, **options: Any) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, _stop)
        refuse_unsafe_settings()
        folder = DataFolder()
        with Supervisor(folder) as supervisor:
            _choose_port(folder, port)
            start_stores(supervisor)
            prepare()
            demo_site, demo_crawl = start_demo() if demo else (None, None)
            supervisor.start(processes.workers())
            supervisor.start(processes.web(folder))
            if demo_site and demo_crawl:
                wait_for_crawl(demo_crawl)
                self.say(f"Search the demo: {demo_site.search_url}&query=fishing")
                self.say_link(demo_crawl.crawler.owner)
            elif not User.objects.filter(is_operator=True).exists():
                self.say_link(_first_operator())
            self.say(f"searchgov is running at {settings.PUBLIC_URL} (Ctrl-C stops it)")
            self.say(f"Data and logs: {folder.path}")
            _supervise(supervisor)

    def say_link(self, user: User) -> None:
        self.say(f"Sign in once, within {LINK_MINUTES} minutes: {login_link(user)}")
        self.say(f"For a new link: searchgov login_link {user}")

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()


def _supervise(supervisor: Supervisor) -> None:
    while True:
        connection.close()
        time.sleep(0.5)
        if supervisor.tend():
            with suppress(Error):  # the database is still away, and the clock will see to it
                clock.tick()


def _first_operator() -> User:
    user = User.objects.for_email("operator@localhost")
    user.is_operator = True
    user.save()
    return user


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
