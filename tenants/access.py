"""Who may see and change what. Every screen asks here."""

from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from tenants.models import Membership, Owned, Role, User

M = TypeVar("M", bound=Model)


def memberships(user: Any) -> list[Membership]:
    """The user's memberships with their agencies, read once: a user object lasts one request."""
    if not user.is_active:
        return []
    if not hasattr(user, "_memberships"):
        user._memberships = list(user.memberships.select_related("agency").order_by("pk"))
    return user._memberships


def agency_ids(user: Any, role: Role = Role.VIEWER) -> list[int]:
    """The agencies in which the user holds at least this role."""
    return [held.agency_id for held in memberships(user) if held.role >= role]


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
