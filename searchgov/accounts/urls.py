from allauth.account import views as account
from django.urls import include, path

from searchgov.accounts import views

urlpatterns = [
    path("link/<secret>/", views.open_link),
    path("login/", account.login, name="account_login"),
    path("inactive/", account.account_inactive, name="account_inactive"),
    path("2fa/", include("allauth.mfa.urls")),
]
