"""Brings the stores up to date with this release. Safe to repeat."""

from django.core.management import call_command

from indexing.index import writer
from searchgov import clock


def prepare() -> None:
    call_command("migrate", verbosity=0, skip_checks=True)
    call_command("createcachetable")
    writer.prepare()
    clock.set_schedules()
    clock.tick()
