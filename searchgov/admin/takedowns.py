"""The Takedown screen. A takedown is made or undone, never edited, so its record stays true."""

from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest
from django.shortcuts import redirect

from searchgov.admin.tasks import ReadOnlyAdmin, TaskAdmin, admin_url, button
from searchgov.workflows import takedowns
from tenants.access import may
from tenants.models import Role, Takedown


@button
def undo(screen: TaskAdmin, request: HttpRequest, takedown: Takedown) -> str:
    takedowns.undo(takedown, request.user)
    messages.success(request, f"The takedown was undone: {takedown}.")
    return admin_url(Takedown, "changelist")


@admin.register(Takedown)
class TakedownAdmin(ReadOnlyAdmin):
    purpose = (
        "A takedown keeps an address out of results and suggestions from the very next search, "
        "whatever later crawls find, until you undo it. The part after # is ignored: a takedown "
        "of /faq#fees hides /faq, and the pushed records at all of its other parts."
    )
    row_tasks = {undo: Role.EDITOR}
    add_form_template = "admin/takedown/add_form.html"
    fields = ["url", "is_prefix", "reason", "agency"]
    list_display = ["__str__", "reason", "made_by", "made_at", "holds_for"]
    list_select_related = ["agency"]
    search_fields = ["url", "reason"]
    actions = None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return may(request.user, Role.EDITOR)

    def formfield_for_foreignkey(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if request.user.is_operator:
            kwargs["help_text"] = "Leave this empty to take it down on every agency's sites."
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        return self.show(request, "takedown/record", "Takedown", self.get_row(request, object_id))

    def save_model(self, request: HttpRequest, obj: Takedown, form: Any, change: bool) -> None:
        made = takedowns.take_down(obj.url, obj.reason, request.user, obj.agency, obj.is_prefix)
        obj.pk = made.pk

    def audit(self, request: HttpRequest, row: Any, change: str) -> None:
        """The workflow does."""

    def response_add(self, request: HttpRequest, obj: Takedown, *args: Any, **kwargs: Any) -> Any:
        messages.success(request, f"Taken down: {obj}.")
        return redirect(admin_url(obj, "change"))

    @admin.display
    def holds_for(self, takedown: Takedown) -> str:
        return str(takedown.agency or "Every agency")
