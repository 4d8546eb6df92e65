from typing import Any

from django.core.management import CommandError, CommandParser

from searchgov.management.base import SupportCommand
from searchgov.workflows import people
from tenants.models import Role


class Command(SupportCommand):
    help = "Invite someone to an agency or as an operator, or change a member's role."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        where = parser.add_mutually_exclusive_group(required=True)
        where.add_argument("--agency", metavar="NAME")
        where.add_argument("--operator", action="store_true", help="sees every agency")
        roles = [role.name.lower() for role in Role]
        parser.add_argument("--role", type=str.lower, choices=roles, help="default: editor")
        parser.add_argument("--successor", metavar="EMAIL", help="takes a demoted admin's crawlers")

    def handle(self, *args: Any, email: str, **options: Any) -> str:
        if options["operator"]:
            return f"Invited {people.invite_operator(email, self.actor)} as an operator."
        agency = people.find_agency(options["agency"])
        role = Role[(options["role"] or "editor").upper()]
        member = people.find_member(agency, email)
        if member is None:
            member = people.invite(agency, email, role, self.actor)
            return f"Invited {member} as {role.label.lower()}."
        if options["role"] is None:
            raise CommandError(f"{email} is already a member. Give --role to change their role.")
        successor = options["successor"] and people.find_user(options["successor"])
        people.change_role(member, role, self.actor, successor)
        return f"{member} is now {role.label.lower()}."
