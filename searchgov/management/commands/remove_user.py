from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import transaction

from searchgov.management.base import SupportCommand, add_dry_run
from searchgov.workflows import people


class Command(SupportCommand):
    help = "Remove someone from an agency or, with no --agency, delete their account."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--agency", metavar="NAME")
        parser.add_argument("--successor", metavar="EMAIL", help="the admin to own their crawlers")
        add_dry_run(parser)

    @transaction.atomic
    def handle(self, *args: Any, email: str, dry_run: bool, **options: Any) -> str:
        user = people.find_user(email)
        successor = options["successor"] and people.find_user(options["successor"])
        held, crawlers = user.memberships.all(), user.crawlers.all()
        if options["agency"] is not None:
            agency = people.find_agency(options["agency"])
            held, crawlers = held.filter(agency=agency), crawlers.filter(agency=agency)
            if not held:
                raise CommandError(f"{user} is not a member of {agency}.")

        done = [f"Handed the crawler “{crawler}” to {successor}." for crawler in crawlers]
        for membership in held:
            people.remove(membership, self.actor, successor)
            done.append(f"Removed {user} from {membership.agency}.")
        if options["agency"] is None:
            people.delete_account(user, self.actor)
            done.append(f"Deleted the account {user}.")
        if dry_run:
            transaction.set_rollback(True)
            done.append("This was a dry run: nothing was changed.")
        return "\n".join(done)
