"""allauth's pages, named one by one so that sign-up and changes of address do not exist."""

from allauth.account import views as account
from allauth.socialaccount.providers.openid_connect import views as openid
from django.urls import include, path, re_path

from searchgov.accounts import events, views  # noqa: F401 (these views cause the events)

urlpatterns = [
    path("link/<secret>/", views.open_link),
    path("login/", account.login, name="account_login"),
    path("logout/", account.logout, name="account_logout"),
    path("inactive/", account.account_inactive, name="account_inactive"),
    path("reauthenticate/", account.reauthenticate, name="account_reauthenticate"),
    path("password/change/", account.password_change, name="account_change_password"),
    path("password/set/", account.password_set, name="account_set_password"),
    path("password/reset/", account.password_reset, name="account_reset_password"),
    path("password/reset/done/", account.password_reset_done, name="account_reset_password_done"),
    re_path(
        r"^password/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        account.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path(
        "password/chosen/",
        account.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    path("2fa/", include("allauth.mfa.urls")),
    path("oidc/<provider_id>/login/", views.start_single_sign_on, name="openid_connect_login"),
    path("oidc/<provider_id>/login/callback/", openid.callback, name="openid_connect_callback"),
]
