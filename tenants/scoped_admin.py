"""The one mechanism that confines an admin screen to the user's agencies."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.utils import get_fields_from_path
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from tenants.access import is_operator, may, visible
from tenants.models import AuditEntry, Owned, Role


class OneAgencyForm(forms.ModelForm):
    """Someone who works for two agencies still cannot tie one's rows to the other's."""

    def clean(self) -> dict[str, Any] | None:
        cleaned = super().clean()
        rows = [self.instance] if self.instance.pk else []
        for value in self.cleaned_data.values():
            rows += value if isinstance(value, QuerySet) else [value]
        agencies = {row.owning_agency_id for row in rows if isinstance(row, Owned) and row.pk}
        if len(agencies - {None}) > 1:
            raise ValidationError("Everything chosen here must belong to the same agency.")
        return cleaned


class OwnRelatedFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        rows = visible(field.related_model._default_manager.all(), request.user)
        return [(row.pk, str(row)) for row in rows]


class Scoped(admin.options.BaseModelAdmin):
    """Shared by screens and inlines. Members may look; `edit_role` may add, change and delete."""

    edit_role = Role.EDITOR
    form = OneAgencyForm

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return visible(super().get_queryset(request), request.user)

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
            field.queryset = visible(field.queryset, request.user, self.edit_role)
            if db_field.name == "agency" and not is_operator(request.user):
                field.required = True  # a row with no agency is the operator's
            if field.required and len(only := field.queryset[:2]) == 1:
                field.initial = only[0].pk
        return field

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may(request.user, Role.VIEWER, obj)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may(request.user, self.edit_role, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may(request.user, self.edit_role, obj)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return may(request.user, Role.VIEWER)


class ScopedInline(Scoped, admin.TabularInline):
    extra = 1

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may(request.user, self.edit_role, obj if obj and obj.pk else None)


class ScopedAdmin(Scoped, admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return may(request.user, self.edit_role)

    def get_row(self, request: HttpRequest, object_id: str, role: Role = Role.VIEWER) -> Any:
        """For custom views: the row, or 404 unless the user holds the role in its agency."""
        if not object_id.isdecimal():
            raise Http404
        rows = visible(self.get_queryset(request), request.user, role)
        return get_object_or_404(rows, pk=object_id)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        fields = super().get_readonly_fields(request, obj)
        # Moving a row to another agency would leave its children and pages behind.
        return [*fields, "agency"] if obj and self.model.agency_path == "agency" else fields

    def get_list_filter(self, request: HttpRequest) -> Any:
        return [self._scoped_filter(item) for item in super().get_list_filter(request)]

    def _scoped_filter(self, item: Any) -> Any:
        if not isinstance(item, str):
            return item
        field = get_fields_from_path(self.model, item)[-1]
        if field.is_relation:
            return item, OwnRelatedFilter
        if "__" in item and not (field.choices or isinstance(field, models.BooleanField)):
            raise TypeError(f"The filter {item} would list every agency's values.")
        return item

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """An action needs `edit_role` for each row, unless it declares permissions=["view"]."""
        actions = {}
        for name, (run, _, label) in super().get_actions(request).items():  # type: ignore[misc]
            reads = list(getattr(run, "allowed_permissions", ())) == ["view"]
            role = Role.VIEWER if reads else self.edit_role
            if may(request.user, role):
                actions[name] = (_on_rows_with(role, run), name, label)
        return actions

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Whoever may delete a row may delete what hangs from it, read-only screens included.
        listed, counts, _, protected = super().get_deleted_objects(objs, request)
        return listed, counts, set(), protected

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        AuditEntry.record(request.user, obj, "Added.")
        return super().log_addition(request, obj, message)

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        entry = super().log_change(request, obj, message)
        AuditEntry.record(request.user, obj, entry.get_change_message())
        return entry

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        for row in queryset:
            AuditEntry.record(request.user, row, "Deleted.")
        return super().log_deletions(request, queryset)


def _on_rows_with(role: Role, action: Callable[..., Any]) -> Callable[..., Any]:
    def run(screen: admin.ModelAdmin, request: HttpRequest, rows: QuerySet) -> Any:
        return action(screen, request, visible(rows, request.user, role))

    return run
