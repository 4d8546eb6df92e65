"""Who belongs to an agency, and in what role."""

from django.core.exceptions import ValidationError

from tenants.models import AuditEntry, User


def find_user(email: str) -> User:
    try:
        return User.objects.get_by_natural_key(email)
    except User.DoesNotExist:
        raise ValidationError(f"There is no user with the address {email}.") from None


def audit(actor: object, user: User, change: str) -> None:
    """Note a change to an account in the trail of each of its agencies."""
    for row in user.memberships.select_related("user", "agency") or [user]:
        AuditEntry.record(actor, row, change)
