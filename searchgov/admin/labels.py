"""Sources and Types."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse

from indexing.records import labels
from indexing.records.writing import taking_turns
from searchgov.admin.tasks import TaskAdmin
from tenants.models import AuditEntry, Role, Source, Type


class MergeForm(forms.Form):
    keep = forms.ModelChoiceField(
        Source.objects.none(), widget=forms.RadioSelect, label="Which one stays?"
    )

    def __init__(self, chosen: QuerySet, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.fields["keep"].queryset = chosen  # type: ignore[attr-defined]


class LabelAdmin(TaskAdmin):
    edit_role = Role.ADMIN
    list_display = ["name", "agency", "ulid", "crawlers", "records"]
    list_select_related = ["agency"]
    list_filter = ["agency"]
    search_fields = ["name", "ulid"]
    actions = ["merge"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        pushed = Count("pages", filter=Q(pages__crawler=None))
        rows = super().get_queryset(request).prefetch_related("crawlers")
        return rows.annotate(record_count=pushed).order_by("name")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*super().get_readonly_fields(request, obj), *(["ulid"] if obj else [])]

    def crawlers(self, label: labels.AnyLabel) -> str:
        return ", ".join(map(str, label.crawlers.all()))

    @admin.display(description="pushed records", ordering="record_count")
    def records(self, label: Any) -> str:
        return f"{label.record_count:,}"

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts, where Django would load and list every record."""
        listed = [item for label in objs for item in (str(label), labels.losses(label))]
        obstacles = [line for label in objs for line in labels.deletion_obstacles(label)]
        counts = {self.opts.verbose_name_plural: len(objs)}
        return listed, counts, set(), obstacles

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        with taking_turns(obj.agency_id):  # or a rename could deadlock with a bulk call
            super().save_model(request, obj, form, change)

    def delete_model(self, request: HttpRequest, obj: labels.AnyLabel) -> None:
        labels.delete(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for label in queryset:
            labels.delete(label)

    @admin.action(description="Merge selected %(verbose_name_plural)s")
    def merge(self, request: HttpRequest, chosen: QuerySet) -> HttpResponse | None:
        if len(chosen) < 2:
            self.message_user(request, "Choose at least two to merge.", "warning")
            return None
        form = MergeForm(chosen, request.POST if "confirmed" in request.POST else None)
        if form.is_valid():
            kept, names = form.cleaned_data["keep"], " and ".join(f"“{one}”" for one in chosen)
            try:
                labels.merge(kept, chosen)
            except ValidationError as error:
                form.add_error(None, error)
            else:
                AuditEntry.record(request.user, kept, f"Merged {names}.")
                self.message_user(request, f"Merged {names} into “{kept}”.")
                return None
        title = f"Merge {self.opts.verbose_name_plural}"
        return self.show(request, "federated/merge", title, form=form, chosen=chosen)


@admin.register(Source)
class SourceAdmin(LabelAdmin):
    purpose = "Where pages and records come from. Visitors can filter by it."


@admin.register(Type)
class TypeAdmin(LabelAdmin):
    purpose = "What kind of content pages and records are. Visitors can filter by it."
    list_display = [*LabelAdmin.list_display, "stands_for"]
