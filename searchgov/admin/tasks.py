"""Screens and buttons of our own beside a model's stock ones."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ClassVar

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse

from tenants.access import may
from tenants.models import Role
from tenants.scoped_admin import ScopedAdmin

Task = Callable[..., Any]


def admin_url(target: Any, view: str, **query: Any) -> str:
    """The address of one of a row's screens or, given a model, one of its list's."""
    name = f"admin:{target._meta.app_label}_{target._meta.model_name}_{view}"
    return reverse(name, args=[target.pk] if isinstance(target, Model) else [], query=query)


def button(act: Task) -> Task:
    """A task that acts only on POST, and shows a refusal as a message.

    `act` returns where to go next. With none, that is the row's front screen.
    """

    @wraps(act)
    def view(screen: "TaskAdmin", request: HttpRequest, row: Model) -> HttpResponse:
        destination = None
        try:
            if request.method == "POST":
                destination = act(screen, request, row)
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        return redirect(destination or admin_url(row, screen.front_screen))

    return view


class TaskAdmin(ScopedAdmin):
    """Serves each task, a function of the screen and request, as admin:APP_MODEL_NAME."""

    list_tasks: ClassVar[dict[Task, Role]] = {}
    row_tasks: ClassVar[dict[Task, Role]] = {}  # these also get the row
    front_screen = "change"
    purpose = ""  # shown above the list

    def get_urls(self) -> list[URLPattern]:
        urls = [self._url("", task, role) for task, role in self.list_tasks.items()]
        urls += [self._url("<object_id>/", task, role) for task, role in self.row_tasks.items()]
        return urls + super().get_urls()

    def _url(self, folder: str, task: Task, role: Role) -> URLPattern:
        def view(request: HttpRequest, object_id: str = "") -> HttpResponse:
            if folder:
                return task(self, request, self.get_row(request, object_id, role))
            if not may(request.user, role):
                raise PermissionDenied
            return task(self, request)

        return path(
            f"{folder}{task.__name__.replace('_', '-')}/",
            self.admin_site.admin_view(view),
            name=f"{self.opts.app_label}_{self.opts.model_name}_{task.__name__}",
        )

    def show(
        self, request: HttpRequest, template: str, title: str, row: Any = None, **context: Any
    ) -> TemplateResponse:
        shared = self.admin_site.each_context(request) | {
            "title": title,
            "opts": self.opts,
            "original": row,
            "may_edit": may(request.user, Role.EDITOR, row),
            "may_manage": may(request.user, Role.ADMIN, row),
        }
        return TemplateResponse(request, f"admin/{template}.html", shared | context)


class ReadOnlyAdmin(TaskAdmin):
    """For rows that staff cannot edit or delete with the stock screens."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
