from typing import Any

from django.core.management import CommandError, CommandParser

from searchgov.management.base import SupportCommand
from searchgov.workflows.people import find_agency
from tenants.models import ApiKey, AuditEntry


class Command(SupportCommand):
    help = "Print a new key for the federated search API. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--agency", required=True, metavar="NAME")
        parser.add_argument("--name", default="Command-line key", help="what will use it")
        parser.add_argument("--source", metavar="NAME", help="limit the key to this Source")
        parser.add_argument("--read-only", action="store_true")

    def handle(self, *args: Any, **options: Any) -> str:
        agency = find_agency(options["agency"])
        key = ApiKey(agency=agency, name=options["name"], can_write=not options["read_only"])
        if options["source"] is not None:
            key.source = agency.source_set.filter(name=options["source"]).first()
            if key.source is None:
                raise CommandError(f"{agency} has no Source named “{options['source']}”.")
        key.clean_fields(exclude=["digest", "ending"])
        secret = key.issue()
        AuditEntry.record(self.actor, key, "Added.")
        return secret
