"""Who belongs to an agency, and in what role."""

from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from indexing.mail import mail
from indexing.models import Crawler
from searchgov.accounts.links import password_link
from tenants.models import Agency, AuditEntry, Membership, Role, User

MAX_INVITATIONS_A_DAY = 100  # for each agency: an invitation mails any address, in our name
INVITED = "Invited as"


def find_user(email: str) -> User:
    try:
        return User.objects.get_by_natural_key(email)
    except User.DoesNotExist:
        raise ValidationError(f"There is no user with the address {email}.") from None


def find_agency(name: str) -> Agency:
    if agency := Agency.objects.filter(name__iexact=name.strip()).first():
        return agency
    raise ValidationError(f"There is no agency named “{name}”.")


def find_member(agency: Agency, email: str) -> Membership | None:
    return agency.memberships.filter(user__email=email.strip().lower()).first()


def audit(actor: object, user: User, change: str) -> None:
    """Note a change to an account in the trail of each agency that its user has joined."""
    for row in user.memberships.filter(is_invited=False).select_related("agency") or [user]:
        AuditEntry.record(actor, row, change)


def check_invitation(agency: Agency, email: str) -> None:
    if find_member(agency, email):
        raise ValidationError(f"{email} is already a member of {agency}.")
    _check_allowance(agency)


def _check_allowance(agency: Agency) -> None:
    """Counted in the audit trail, which removing the invited does not shorten."""
    _lock(agency.pk)
    recent = AuditEntry.objects.filter(agency=agency, at__gt=timezone.now() - timedelta(days=1))
    if recent.filter(change__startswith=INVITED).count() >= MAX_INVITATIONS_A_DAY:
        raise ValidationError(
            f"An agency can send at most {MAX_INVITATIONS_A_DAY} invitations in 24 hours. "
            "Try again tomorrow."
        )


def _lock(agency_id: int) -> Agency:
    """Other changes to the agency's members wait until this transaction ends."""
    return Agency.objects.select_for_update(no_key=True).get(pk=agency_id)


@transaction.atomic
def invite(agency: Agency, email: str, role: Role, actor: object) -> Membership:
    """To the inviter, this looks the same whether or not the address has an account."""
    check_invitation(agency, email)
    user = User.objects.for_email(email)
    membership = agency.memberships.create(user=user, role=role, is_invited=True)
    _send_invitation(membership, actor)
    return membership


@transaction.atomic
def invite_again(membership: Membership, actor: object) -> None:
    _check_allowance(membership.agency)
    _send_invitation(membership, actor)


def _send_invitation(membership: Membership, actor: object) -> None:
    role = membership.get_role_display().lower()
    _welcome(membership.user, f"{membership.agency} as {role}")
    AuditEntry.record(actor, membership, f"{INVITED} {role}.")


@transaction.atomic
def invite_operator(email: str, actor: object) -> User:
    user = User.objects.for_email(email)
    user.is_operator = True
    user.save()
    _welcome(user, "as an operator")
    AuditEntry.record(actor, user, "Invited as operator.")
    return user


def _welcome(user: User, position: str) -> None:
    is_new = not user.has_usable_password()
    link = password_link(user) if is_new else f"{settings.PUBLIC_URL}/admin/"
    context = {"position": position, "is_new": is_new, "link": link}
    mail(user.email, "You are invited to the searchgov Admin Center", "invitation", context)


def owned_crawlers(membership: Membership) -> QuerySet[Crawler]:
    return Crawler.objects.filter(agency=membership.agency_id, owner=membership.user_id)


def other_admins(membership: Membership) -> QuerySet[User]:
    admins = Membership.objects.filter(agency=membership.agency_id, role=Role.ADMIN)
    return User.objects.filter(is_active=True, memberships__in=admins.exclude(pk=membership.pk))


def check_step_down(membership: Membership, successor: User | None, actor: object) -> None:
    """Refuse to leave an agency without an admin, or a crawler without an owner who is one.

    Call it in the transaction that makes the change: it makes other such changes wait.
    """
    agency = _lock(membership.agency_id)
    user, others = membership.user, other_admins(membership)
    admins = agency.memberships.filter(role=Role.ADMIN)
    if admins.filter(user=user).exists():
        if not others:
            raise ValidationError(
                f"{user} is the last admin of {agency}. Make someone else one first."
            )
        # An invitation may have gone to a mistyped address.
        if actor == user and not admins.filter(user__in=others, is_invited=False).exists():
            raise ValidationError(f"Wait until another admin of {agency} has signed in.")
    if (crawlers := owned_crawlers(membership)) and successor not in others:
        names = ", ".join(f"“{crawler}”" for crawler in crawlers)
        raise ValidationError(
            f"{user} owns these crawlers: {names}. Choose a successor among the other admins of "
            f"{agency}: {', '.join(map(str, others))}."
        )


def _step_down(membership: Membership, successor: User | None, actor: object) -> None:
    check_step_down(membership, successor, actor)
    for crawler in owned_crawlers(membership):
        AuditEntry.record(actor, crawler, f"Handed from {membership.user} to {successor}.")
    owned_crawlers(membership).update(owner=successor)


@transaction.atomic
def change_role(
    membership: Membership, role: Role, actor: object, successor: User | None = None
) -> None:
    if role < Role.ADMIN:
        _step_down(membership, successor, actor)
    membership.role = role
    membership.save(update_fields=["role"])
    AuditEntry.record(actor, membership, f"Made {role.label.lower()}.")


@transaction.atomic
def remove(membership: Membership, actor: object, successor: User | None = None) -> None:
    _step_down(membership, successor, actor)
    AuditEntry.record(actor, membership, "Removed.")
    membership.delete()


@transaction.atomic
def delete_account(user: User, actor: object) -> None:
    for membership in user.memberships.all():
        remove(membership, actor)
    AuditEntry.record(actor, user, "Deleted.")
    user.delete()


@transaction.atomic
def reset_second_factor(user: User, actor: object) -> None:
    """For a lost phone. Whoever has it may be signed in, so the user's sessions end too."""
    if not user.authenticator_set.all().delete()[0]:  # type: ignore[attr-defined]
        raise ValidationError(f"{user} has not set up two-step sign-in.")
    user.end_sessions()
    audit(actor, user, "Reset two-step sign-in.")
    mail(user.email, "Your two-step sign-in was reset", "second_factor_reset", {"actor": actor})
