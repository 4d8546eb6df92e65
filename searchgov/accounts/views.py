from allauth.account.utils import perform_login
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from searchgov.accounts.links import redeem


@require_GET
@never_cache
def open_link(request: HttpRequest, secret: str) -> HttpResponse:
    user = redeem(secret)
    if user is None:
        messages.error(request, "That sign-in link has expired or was used already.")
        return redirect("account_login")
    auth.logout(request)
    return perform_login(request, user)
