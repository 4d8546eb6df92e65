"""Who may see and change what. Every screen asks here."""

from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from tenants.models import Owned, Role, User

M = TypeVar("M", bound=Model)


def agency_ids(user: Any, role: Role = Role.VIEWER) -> list[int]:
    """The agencies in which the user holds at least this role."""
    if not user.is_active:
        return []
    if not hasattr(user, "_roles"):  # a user object lives for one request
        user._roles = dict(user.memberships.values_list("agency", "role"))
    return [agency for agency, held in user._roles.items() if held >= role]


def is_operator(user: Any) -> bool:
    return user.is_active and user.is_operator


def visible(rows: QuerySet[M], user: Any, role: Role = Role.VIEWER) -> QuerySet[M]:
    """The rows of agencies in which the user holds the role. Unowned models show nothing."""
    if is_operator(user):
        return rows
    mine = agency_ids(user, role)
    if issubclass(rows.model, Owned):
        return rows.filter(**{f"{rows.model.agency_path}__in": mine})
    if rows.model is User:
        return rows.filter(pk__in=User.objects.filter(memberships__agency__in=mine))
    return rows.none()


def may(user: Any, role: Role, row: Model | None = None) -> bool:
    """Whether the user holds the role in the row's agency or, with no row, in any agency."""
    if is_operator(user):
        return True
    if row is None:
        return bool(agency_ids(user, role))
    return isinstance(row, Owned) and row.owning_agency_id in agency_ids(user, role)
