"""What the forms of several screens share."""

from typing import Any

from django import forms
from django.db import models
from django.http import HttpRequest

from tenants.addresses import clean_url

WIDGETS: dict[Any, Any] = {
    models.TextField: {"widget": forms.Textarea({"rows": 4, "class": "vLargeTextField"})},
    models.ManyToManyField: {"widget": forms.CheckboxSelectMultiple},
    # The browser's own pickers are labelled, and do not warn about the server's clock.
    models.TimeField: {"widget": forms.TimeInput({"type": "time"}, "%H:%M")},
    models.DateField: {"widget": forms.DateInput({"type": "date"}, "%Y-%m-%d")},
    models.DateTimeField: {
        "form_class": forms.DateTimeField,
        "widget": forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    },
}


class AddressField(forms.CharField):
    widget = forms.TextInput({"class": "vURLField", "inputmode": "url"})

    def clean(self, value: Any) -> str:
        typed = super().clean(value)
        return typed and clean_url(typed)


def folded(title: str, description: str, *fields: str) -> tuple[str, dict[str, Any]]:
    return title, {"classes": ["collapse"], "description": description, "fields": fields}


def posted(request: HttpRequest) -> Any:
    """A form's data: none until it is submitted."""
    return request.POST if request.method == "POST" else None
