"""The one mechanism that confines an admin screen to the user's agencies."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.utils import get_fields_from_path
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, models
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.text import capfirst
from psycopg.errors import UniqueViolation

from tenants.access import may, visible
from tenants.deletion import consequences
from tenants.models import Agency, AuditEntry, Owned, Role, Setting
from tenants.scoped_forms import OneAgencyForm, scoped_form

MAX_NAMED_ROWS = 100  # on the page that confirms a deletion


class OwnRelatedFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        rows = visible(field.related_model._default_manager.select_related(), request.user)
        return [(row.pk, str(row)) for row in rows]


class Scoped(admin.options.BaseModelAdmin):
    """Shared by screens and inlines. Members may look; `edit_role` may add, change and delete."""

    edit_role = Role.EDITOR
    form: Any = OneAgencyForm

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return visible(super().get_queryset(request), request.user)

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if field and isinstance(db_field, models.DateTimeField):
            zone = timezone.get_current_timezone_name().replace("_", " ")
            field.help_text = f"{field.help_text} Time zone: {zone}.".strip()
            for box, part in zip(
                getattr(field.widget, "widgets", ()), ["date", "time"], strict=False
            ):
                box.attrs["aria-label"] = f"{field.label}: {part}"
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

    class Media:
        js = ["admin_center/inlines.js"]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may(request.user, self.edit_role, obj if obj and obj.pk else None)

    def get_formset(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        formset: Any = super().get_formset(request, obj, **kwargs)
        # A column's heading is no label for those who use a screen reader.
        formset.deletion_widget = forms.CheckboxInput({"aria-label": "Delete this row"})
        for field in formset.form.base_fields.values():
            field.widget.attrs["aria-label"] = field.label
        formset.form = scoped_form(formset.form, request.user, self.edit_role)
        return formset


class ScopedAdmin(Scoped, admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return may(request.user, self.edit_role)

    def get_row(self, request: HttpRequest, object_id: str, role: Role = Role.VIEWER) -> Any:
        """For custom views: the row, or 404 unless the user holds the role in its agency."""
        if not str(object_id).isdecimal():
            raise Http404
        rows = visible(self.get_queryset(request), request.user, role)
        return _in_its_zone(get_object_or_404(rows, pk=object_id))

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        return _in_its_zone(super().get_object(request, object_id, from_field))

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        fields = super().get_readonly_fields(request, obj)
        # Moving a row to another agency would leave its children and pages behind.
        if getattr(obj, "agency_path", "") == "agency" and "agency" not in fields:
            return [*fields, "agency"]
        return fields

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)
        return scoped_form(form, request.user, self.edit_role)

    def get_changelist_formset(self, request: HttpRequest, **kwargs: Any) -> Any:
        formset = super().get_changelist_formset(request, **kwargs)
        formset.form = scoped_form(formset.form, request.user, self.edit_role)
        return formset

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> Any:
        # For rows edited in a list, Django asks only whether the user may change any row.
        if change and not (form.instance.pk and self.has_change_permission(request, form.instance)):
            raise PermissionDenied
        return super().save_form(request, form, change)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except IntegrityError as error:  # a double click, or two rows that swap names
            if not isinstance(error.__cause__, UniqueViolation):
                raise
            messages.error(request, "Nothing was saved: an entry like this exists already.")
            return redirect(request.get_full_path())

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        """A filter on a field that no screen shows would spell out its value, letter by letter."""
        name = lookup.partition("__")[0]
        secret = name in ("password", "digest") or name.endswith(("_hash", "access_key"))
        return not secret and "\0" not in value and super().lookup_allowed(lookup, value, request)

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
        for name, (run, _, label) in super().get_actions(request).items():
            reads = list(getattr(run, "allowed_permissions", ())) == ["view"]
            role = Role.VIEWER if reads else self.edit_role
            if may(request.user, role):
                actions[name] = (_on_rows_with(role, run), name, label)
        return actions

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts what hangs from the rows. Django would load and name every page of a crawler."""
        going, needing = consequences(self.model.objects.filter(pk__in=[row.pk for row in objs]))
        counts = {
            rows.model._meta.verbose_name_plural: count
            for rows in going
            if issubclass(rows.model, Setting) or self.admin_site.is_registered(rows.model)
            if (count := rows.count())
        }
        allowed = all(self.has_delete_permission(request, row) for row in objs)
        lacking = set() if allowed else {self.opts.verbose_name}
        return _named(objs), counts, lacking, [name for rows in needing for name in _named(rows)]

    def audit(self, request: HttpRequest, row: Any, change: str) -> None:
        """A screen that saves through a workflow, which audits itself, overrides this."""
        AuditEntry.record(request.user, row, change)

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        self.audit(request, obj, "Added.")
        return super().log_addition(request, obj, message)

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        entry = super().log_change(request, obj, message)
        if message:
            self.audit(request, obj, entry.get_change_message())
        return entry

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        for row in queryset:
            self.audit(request, row, "Deleted.")
        return super().log_deletions(request, queryset)


def _in_its_zone(row: Any) -> Any:
    """Show and read times in the row's agency's zone. The admin site undoes this afterwards."""
    if isinstance(row, Owned) and row.owning_agency_id:
        timezone.activate(Agency.objects.get(pk=row.owning_agency_id).zone)
    return row


def _named(rows: Any) -> list[str]:
    return [f"{capfirst(row._meta.verbose_name)}: {row}" for row in rows[:MAX_NAMED_ROWS]]


def _on_rows_with(role: Role, action: Callable[..., Any]) -> Callable[..., Any]:
    def run(screen: admin.ModelAdmin, request: HttpRequest, rows: QuerySet) -> Any:
        allowed = visible(rows, request.user, role)
        if role > Role.VIEWER and allowed.count() < rows.count():
            messages.error(request, f"Nothing was done: you must be {role.label} for every row.")
            return None
        return action(screen, request, allowed)

    return run
