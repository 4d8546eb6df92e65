from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from searchgov.management.base import SupportCommand, add_dry_run
from searchgov.workflows import people


class Command(SupportCommand):
    help = "Forget a user's authenticator app and recovery codes, and sign them out everywhere."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        add_dry_run(parser)

    @transaction.atomic
    def handle(self, *args: Any, email: str, dry_run: bool, **options: Any) -> str:
        user = people.find_user(email)
        people.reset_second_factor(user, self.actor)
        transaction.set_rollback(dry_run)
        return f"{'Would reset' if dry_run else 'Reset'} two-step sign-in for {user}."
