"""The door to every admin screen."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import REDIRECT_FIELD_NAME
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import SimpleTemplateResponse
from django.urls import reverse
from django.utils import timezone

from tenants.access import memberships

# Groups mean nothing here, allauth's show authenticator secrets, and django-q's run any function.
HIDDEN_SCREENS = ("django.contrib.auth.", "allauth.", "django_q.")


class SignInSite(admin.AdminSite):
    """Leaves signing in to allauth, and holds members to what their agencies require."""

    def register(self, model_or_iterable: Any, *args: Any, **options: Any) -> None:
        models = [model_or_iterable] if isinstance(model_or_iterable, type) else model_or_iterable
        wanted = [model for model in models if not model.__module__.startswith(HIDDEN_SCREENS)]
        super().register(wanted, *args, **options)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        destination = request.GET.get(REDIRECT_FIELD_NAME, reverse("admin:index"))
        return redirect(reverse("account_login", query={REDIRECT_FIELD_NAME: destination}))

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_change_password")

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def for_member(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            held = memberships(request.user)
            if view != self.logout and _lacks_second_factor(request.user):
                messages.warning(request, "Your agency requires two-step sign-in. Set it up here.")
                return redirect("mfa_activate_totp")
            if any(membership.is_invited for membership in held):
                held[0].user.memberships.update(is_invited=False)
            with timezone.override(held[0].agency.zone if held else None):
                response = view(request, *args, **kwargs)
                is_lazy = isinstance(response, SimpleTemplateResponse)
                return response.render() if is_lazy else response

        return super().admin_view(for_member, cacheable)


def _lacks_second_factor(user: Any) -> bool:
    is_required = any(held.agency.requires_second_factor for held in memberships(user))
    return is_required and not user.authenticator_set.filter(type="totp").exists()
