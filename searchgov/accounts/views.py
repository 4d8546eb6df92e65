from allauth.account.utils import perform_login
from allauth.socialaccount.providers.openid_connect import views as openid
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET
from requests import RequestException

from searchgov.accounts.adapters import NO_SINGLE_SIGN_ON, turn_away
from searchgov.accounts.links import redeem


@require_GET
@never_cache
def open_link(request: HttpRequest, secret: str) -> HttpResponse:
    user = redeem(secret)
    if user is None:
        return turn_away(request, "That sign-in link has expired or was used already.")
    auth.logout(request)
    return perform_login(request, user)


def start_single_sign_on(request: HttpRequest, provider_id: str) -> HttpResponse:
    try:
        return openid.login(request, provider_id)
    except RequestException:
        return turn_away(request, NO_SINGLE_SIGN_ON)
