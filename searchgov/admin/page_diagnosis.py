"""“Why isn't this page showing?”, and what staff can do about the answer."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse

from indexing import store
from indexing.models import Page
from searchgov.admin.form_parts import AddressField
from searchgov.admin.tasks import TaskAdmin, button
from searchgov.workflows.diagnosis import Diagnosis, diagnose
from searchgov.workflows.live_check import live_check
from tenants.access import is_operator, may, memberships, visible
from tenants.models import Agency, AuditEntry, Role, SearchSite

TITLE = "Why isn't this page showing?"


class QuestionForm(forms.Form):
    url = AddressField(label="Page address")
    site = forms.ModelChoiceField(
        SearchSite.objects.none(),
        label="On",
        required=False,
        to_field_name="handle",
        empty_label="Any of my search sites",
    )

    def __init__(self, user: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        sites = visible(SearchSite.objects.only("name", "handle", "agency"), user)
        self.fields["site"].queryset = sites  # type: ignore[attr-defined]


def why(screen: TaskAdmin, request: HttpRequest) -> HttpResponse:
    form = QuestionForm(request.user, request.GET if "url" in request.GET else None)
    if not form.is_valid():
        return screen.show(request, "page/why", TITLE, form=form)
    url, site = form.cleaned_data["url"], form.cleaned_data["site"]
    agencies: list[Agency | None] = [None]
    if not site and not is_operator(request.user):
        agencies = [held.agency for held in memberships(request.user)]
    answers = [diagnose(url, agency, site) for agency in agencies]
    best = max(answers, key=lambda one: (bool(one.page), bool(one.crawler), one.is_showing))
    return show(screen, request, best, form)


def show(screen: TaskAdmin, request: HttpRequest, answer: Diagnosis, form: Any = None) -> Any:
    may_edit, live = may(request.user, Role.EDITOR, answer.agency), None
    if request.method == "POST":
        if not may_edit:
            raise PermissionDenied
        try:
            live = live_check(answer)
        except ValidationError as error:
            messages.error(request, error.message)
    return screen.show(
        request,
        "page/why",
        TITLE if form else "About this page",
        form=form or QuestionForm(request.user, initial={"url": answer.url}),
        answer=answer,
        live=live,
        may_edit=may_edit,
    )


@button
def retitle(screen: TaskAdmin, request: HttpRequest, page: Page) -> None:
    field = forms.CharField(max_length=255, required=False)
    title = " ".join(field.clean(request.POST.get("title")).split())
    store.override_title(page, title)
    change = f"Its title in results is now “{title}”." if title else "It has its own title again."
    AuditEntry.record(request.user, page, change)
    messages.success(request, change)
