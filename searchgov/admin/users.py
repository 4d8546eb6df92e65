"""Accounts, for operators alone: one account may open several agencies."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from searchgov.admin.members import reset_second_factors
from searchgov.workflows import people
from tenants.models import AuditEntry, User


@admin.register(User)
class UserAdmin(admin.ModelAdmin):
    list_display = ["email", "agencies", "is_operator", "is_active", "last_login"]
    list_filter = ["is_operator", "is_active"]
    search_fields = ["email", "name"]
    fields = ["email", "name", "agencies", "is_active", "is_operator", "last_login"]
    actions = ["reset_second_factor"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).prefetch_related("memberships__agency")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        # Operators cannot demote or block themselves, so one is always left.
        own = ["is_active", "is_operator"] if obj == request.user else []
        return ["email", "agencies", "last_login", *own]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """People are invited and removed under Members, which keeps the rules about admins."""
        return False

    has_delete_permission = has_add_permission

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.save(update_fields=form.changed_data)
        if "is_operator" in form.changed_data:
            now = "Made an operator." if obj.is_operator else "No longer an operator."
            AuditEntry.record(request.user, obj, now)
        if "is_active" in form.changed_data:
            obj.end_sessions()
            people.audit(request.user, obj, "Allowed to sign in." if obj.is_active else "Blocked.")

    @admin.action(description="Reset two-step sign-in (for a lost phone)", permissions=["change"])
    def reset_second_factor(self, request: HttpRequest, rows: QuerySet[User]) -> None:
        reset_second_factors(request, rows)

    @admin.display
    def agencies(self, user: User) -> str:
        held = user.memberships.all()
        return ", ".join(f"{each.agency} ({each.get_role_display().lower()})" for each in held)
