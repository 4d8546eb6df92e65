"""Where allauth's behaviour is fitted to this service."""

import time
from typing import Any

from allauth.account import app_settings
from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from indexing.mail import mail
from searchgov.accounts.links import password_link
from searchgov.public.clients import client_address
from tenants.models import User

SIGNED_IN_AT = "signed_in_at"
NO_SINGLE_SIGN_ON = "Single sign-on did not complete. Try again, or use your password."


def turn_away(request: HttpRequest, reason: str) -> HttpResponse:
    messages.error(request, reason)
    return redirect("account_login")


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_client_ip(self, request: HttpRequest) -> str:
        return client_address(request)

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        # allauth's own link would take its host from the request.
        subject = "Choose a new searchgov password"
        mail(user.email, subject, "password_reset", {"link": password_link(user)})

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("admin:index")

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        request.session[SIGNED_IN_AT] = time.time()

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """Not just after signing in, nor of someone who has neither a password nor an app."""
        age = time.time() - self.request.session.get(SIGNED_IN_AT, 0)
        return (
            age > app_settings.REAUTHENTICATION_TIMEOUT
            and super().is_reauthentication_required(app=app, **kwargs)
            and bool(self.get_reauthentication_methods(self.request.user))
        )


class SingleSignOnAdapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        """Admit only an existing user, and only on an address that the provider has verified."""
        proved = [each.email.lower() for each in sociallogin.email_addresses if each.verified]
        user = User.objects.filter(email__in=proved).first()
        if user is None or (sociallogin.is_existing and sociallogin.user != user):
            reason = "No account has that verified address. Ask your agency's admin to invite you."
            raise ImmediateHttpResponse(turn_away(request, reason))
        if not sociallogin.is_existing:
            sociallogin.connect(request, user)
        sociallogin.state["process"] = "login"

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        raise ImmediateHttpResponse(turn_away(request, NO_SINGLE_SIGN_ON))
