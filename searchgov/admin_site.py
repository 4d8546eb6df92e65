from typing import Any

from django.http import HttpRequest

from searchgov.accounts.admin_site import SignInSite


class AdminCenter(SignInSite):
    site_header = site_title = "searchgov Admin Center"
    site_url = None

    def get_log_entries(self, request: HttpRequest) -> Any:
        # Django would go on listing what a user did at an agency that they have left.
        return super().get_log_entries(request).none()
