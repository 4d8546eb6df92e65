from typing import Any

from django.core.management import CommandError, CommandParser

from searchgov.accounts.links import LINK_MINUTES, login_link
from searchgov.management.base import SupportCommand
from searchgov.workflows.people import audit, find_user


class Command(SupportCommand):
    help = f"Print an address that signs a user in, once, within {LINK_MINUTES} minutes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        user = find_user(email)
        if not user.is_active:
            raise CommandError(f"{user} may not sign in. An operator can allow it under Users.")
        audit(self.actor, user, "Made a sign-in link.")
        self.stdout.write(login_link(user))
