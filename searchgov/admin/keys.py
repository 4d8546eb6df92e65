from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from searchgov.admin.tasks import TaskAdmin
from tenants.models import ApiKey, AuditEntry, Role


@admin.register(ApiKey)
class ApiKeyAdmin(TaskAdmin):
    purpose = "A key lets a program push records, search them and manage best bets."
    edit_role = Role.ADMIN
    list_display = ["name", "ending", "agency", "can_write", "source", "last_used_at", "revoked_at"]
    list_select_related = ["agency", "source"]
    list_filter = ["agency"]
    search_fields = ["name", "ending"]
    actions = ["revoke"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        # What a key may do is fixed when it is issued: whoever holds it must not gain more.
        fixed = ["can_write", "source", "ending", "created_at", "last_used_at", "revoked_at"]
        return [*super().get_readonly_fields(request, obj), *(fixed if obj else [])]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=["name"])
        else:
            obj.secret = obj.issue()

    def response_add(self, request: HttpRequest, obj: Any, *args: Any) -> HttpResponse:
        # A page of its own, because a message would put the key in a cookie or the session.
        return self.show(request, "federated/new_key", "Copy your new key", key=obj)

    @admin.action(description="Revoke selected keys")
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        for key in keys.filter(revoked_at=None):
            key.revoked_at = timezone.now()
            key.save(update_fields=["revoked_at"])
            AuditEntry.record(request.user, key, "Revoked.")
            self.message_user(request, f"“{key}” no longer works.")
