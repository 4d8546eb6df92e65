"""Links that let someone in. Each stands in for the password, never for the second factor."""

import secrets
from datetime import timedelta

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.utils import timezone

from tenants.models import SignInLink, User
from tenants.models.keys import digest_of

LINK_MINUTES = 15


def login_link(user: User) -> str:
    secret = secrets.token_urlsafe(32)
    expires_at = timezone.now() + timedelta(minutes=LINK_MINUTES)
    SignInLink.objects.create(user=user, digest=digest_of(secret), expires_at=expires_at)
    # Not reverse(): loading every view would slow the commands that print a link.
    return f"{settings.PUBLIC_URL}/accounts/link/{secret}/"


def password_link(user: User) -> str:
    """Where to choose a password. Opening it does not use it up, since mail scanners open links."""
    key = f"{user_pk_to_url_str(user)}-{default_token_generator.make_token(user)}"
    return f"{settings.PUBLIC_URL}/accounts/password/key/{key}/"


def redeem(secret: str) -> User | None:
    """Use the link up. Of requests that race, only the one that deletes the row gets the user."""
    SignInLink.objects.filter(expires_at__lte=timezone.now()).delete()
    link = SignInLink.objects.filter(digest=digest_of(secret)).select_related("user").first()
    return link.user if link and link.delete()[0] else None
