from typing import Any

from django.contrib import admin
from django.http import HttpRequest


class AdminCenter(admin.AdminSite):
    site_header = site_title = "searchgov Admin Center"
    site_url = None

    def get_log_entries(self, request: HttpRequest) -> Any:
        # Django would go on listing what a user did at an agency that they have left.
        return super().get_log_entries(request).none()
