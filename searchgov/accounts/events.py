"""What follows when people change how they sign in."""

from typing import Any

from allauth.account import signals as account
from allauth.mfa import signals as mfa
from allauth.mfa.models import Authenticator
from django.contrib.auth import update_session_auth_hash
from django.dispatch import receiver
from django.http import HttpRequest

from searchgov.workflows.people import audit
from tenants.models import User


@receiver([account.password_set, account.password_changed, account.password_reset])
def password_chosen(user: User, **kwargs: Any) -> None:
    audit(user, user, "Chose a new password.")


@receiver(mfa.authenticator_added)
def second_factor_added(request: HttpRequest, user: User, authenticator: Any, **_: Any) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        user.end_sessions()  # the others were opened without it
        update_session_auth_hash(request, user)
        audit(user, user, "Turned two-step sign-in on.")


@receiver(mfa.authenticator_removed)
def second_factor_removed(user: User, authenticator: Any, **_: Any) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        audit(user, user, "Turned two-step sign-in off.")
