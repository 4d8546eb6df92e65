"""The admin, arranged by task. Its screens are imported late: they register themselves on it."""

from typing import Any

from django.http import HttpRequest
from django.shortcuts import redirect

from searchgov.accounts.admin_site import SignInSite


class AdminCenter(SignInSite):
    site_header = site_title = "searchgov Admin Center"
    site_url = None

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        from searchgov.admin.home import menu

        return menu(request, super().get_app_list(request, app_label))

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        from searchgov.admin.home import home_context

        return super().index(request, home_context(request))

    def app_index(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return redirect("admin:index")

    def get_log_entries(self, request: HttpRequest) -> Any:
        # Django would go on listing what a user did at an agency that they have left.
        return super().get_log_entries(request).none()
