"""Brings the stores up to date with this release. Safe to repeat."""

from django.core.management import call_command

from indexing.background import alone
from indexing.index import writer
from searchgov import clock


def prepare() -> None:
    with alone("prepare", wait=True):  # machines may start together
        call_command("migrate", verbosity=0, skip_checks=True)
        call_command("createcachetable")
        writer.check_index()
        clock.set_schedules()
        clock.tick()
