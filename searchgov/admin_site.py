"""The admin, arranged by task. Its screens are imported late: they register themselves on it."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.shortcuts import redirect

from indexing.index.engine import EngineError
from searchgov.accounts.admin_site import SignInSite

log = logging.getLogger(__name__)


class AdminCenter(SignInSite):
    site_header = site_title = "searchgov Admin Center"
    site_url = None

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        guarded = super().admin_view(view, cacheable)

        @wraps(guarded)
        def despite_an_outage(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            try:
                return guarded(request, *args, **kwargs)
            except EngineError as error:
                log.error("The search engine failed: %s", error)
                messages.error(request, "The search engine is not answering. Try again soon.")
                return redirect("admin:index")

        return despite_an_outage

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
