"""What every admin form checks, whichever form class its screen names."""

from contextlib import suppress
from typing import Any, ClassVar

from django import forms
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import QuerySet

from tenants.access import is_operator, visible
from tenants.models import Owned, Role


def scope_choices(form: forms.BaseForm, user: Any, role: Role) -> None:
    """Offer and accept only rows of agencies in which the user holds the role."""
    for name, field in form.fields.items():
        if not isinstance(field, forms.ModelChoiceField) or field.queryset is None:
            continue
        field.queryset = rows = visible(field.queryset, user, role)
        if name == "agency" and not is_operator(user):
            field.required = True  # a row with no agency is the operator's
        takes_one = field.required and not isinstance(field, forms.ModelMultipleChoiceField)
        if takes_one and field.initial is None and len(only := rows[:2]) == 1:
            field.initial = only[0].pk


class OneAgencyForm(forms.ModelForm):
    """Someone who works for two agencies still cannot tie one's rows to the other's."""

    editor: ClassVar[tuple[Any, Role] | None] = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.editor:
            scope_choices(self, *self.editor)

    def _post_clean(self) -> None:
        if len(self._agencies_named()) > 1:
            self.add_error(None, "Everything chosen here must belong to the same agency.")
            return
        super()._post_clean()  # type: ignore[misc]
        # Inline rows are compared by these values, so two spellings of one address must be equal.
        for name, value in self.cleaned_data.items():
            if isinstance(value, str) and name in self.instance.__dict__:
                self.cleaned_data[name] = getattr(self.instance, name)

    def _agencies_named(self) -> set[int | None]:
        rows = [self.instance] if self.instance.pk else []
        for value in self.cleaned_data.values():
            rows += value if isinstance(value, QuerySet) else [value]
        agencies = set()
        for row in rows:
            with suppress(ObjectDoesNotExist):  # an inline's new parent may lack its own parent
                agencies.add(row.owning_agency_id if isinstance(row, Owned) else None)
        return agencies - {None}

    def _get_validation_exclusions(self) -> set[str]:
        # Django skips a unique constraint if one of its fields is read-only, as `agency` is.
        settled = {
            field.name
            for field in self.instance._meta.concrete_fields
            if field.is_relation
            and field.name not in self.fields
            and getattr(self.instance, field.attname)
        }
        return super()._get_validation_exclusions() - settled  # type: ignore[misc]


def scoped_form(form: Any, user: Any, role: Role) -> Any:
    """The form class, confined to what this user may choose."""
    bases = (form,) if issubclass(form, OneAgencyForm) else (OneAgencyForm, form)
    scoped: Any = type(form.__name__, bases, {"Meta": form.Meta, "editor": (user, role)})
    scoped.base_fields = form.base_fields
    return scoped
