"""An agency's own settings, and the trail of changes made in it."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from tenants.access import is_operator
from tenants.models import Agency, AuditEntry, Role
from tenants.scoped_admin import ScopedAdmin


@admin.register(Agency)
class AgencyAdmin(ScopedAdmin):
    edit_role = Role.ADMIN
    list_display = fields = ("name", "time_zone", "requires_second_factor")
    search_fields = ["name"]
    actions = None  # an agency is deleted from its own screen, which says what will go

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        # Commands find an agency by its name, and a clash of names would reveal another agency.
        return [] if is_operator(request.user) else ["name"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return is_operator(request.user)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return is_operator(request.user)


@admin.register(AuditEntry)
class AuditAdmin(ScopedAdmin):
    purpose = "Who changed what, on these screens or by command. Nobody can edit it."
    list_display = fields = ("at", "actor", "subject", "change", "agency")
    list_display_links = None
    list_filter = ["agency", "at"]
    list_select_related = ["agency"]
    search_fields = ["actor", "subject", "change"]
    actions = None

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
