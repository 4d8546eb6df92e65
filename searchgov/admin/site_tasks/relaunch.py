"""Cloning a site, comparing the two, going live and going back."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from searchgov.admin.form_parts import posted
from searchgov.admin.site_tasks.preview import QueryForm
from searchgov.admin.tasks import TaskAdmin, admin_url
from searchgov.models import Sandbox
from searchgov.workflows import relaunch as workflow
from searchgov.workflows.analytics import Report
from searchgov.workflows.comparison import side_by_side
from searchgov.workflows.site_settings import differences, settings_of
from tenants.models import SearchSite

POPULAR_DAYS = 90
QUERIES_COMPARED = 20


class CloneForm(forms.ModelForm):
    staging: forms.Field = forms.ModelMultipleChoiceField(
        None,
        required=False,
        label="Also search these staging hosts",
        help_text="Their hosts are added to the sandbox's Domains. The live site never sees them.",
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = SearchSite
        fields = ["handle"]
        labels = {"handle": "The sandbox's handle"}
        help_texts = {"handle": "Names the sandbox in search addresses, for trying it out."}

    def __init__(self, data: Any, site: SearchSite) -> None:
        super().__init__(data, initial={"handle": f"{site.handle[:25]}-sandbox"})
        if crawlers := site.agency.crawlers.filter(is_preview=True):
            self.fields["staging"].queryset = crawlers  # type: ignore[attr-defined]
        else:
            del self.fields["staging"]


def relaunch(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponse:
    return screen.show(
        request,
        "site/relaunch",
        "Sandbox",
        site,
        sandboxes=site.sandboxes.select_related("site"),
        earlier=site.earlier_settings.first(),
    )


def clone(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponse:
    form = CloneForm(posted(request), site)
    if not form.is_valid():
        return screen.show(request, "site/clone", "Make a sandbox", site, form=form)
    chosen = form.cleaned_data
    copy = workflow.clone(site, chosen["handle"], request.user, chosen.get("staging", ()))
    messages.success(request, "The sandbox is ready. Changes here do not touch the live site.")
    return redirect(admin_url(copy, "change"))


def compare(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponse:
    """`site` is the sandbox."""
    if not (sandbox := Sandbox.objects.filter(site=site).first()):
        return redirect(admin_url(site, "relaunch"))
    form = QueryForm(request.GET)
    if form.is_valid() and form.cleaned_data["query"]:
        queries = [form.cleaned_data["query"]]
    else:
        today = site.agency.today
        report = Report(sandbox.live, today - timedelta(POPULAR_DAYS), today)
        popular = [row.label for row in report.queries("top", QUERIES_COMPARED)]
        checked = sandbox.live.saved_checks.values_list("query", flat=True)[:QUERIES_COMPARED]
        queries = list(dict.fromkeys([*popular, *checked]))
    pairs = side_by_side(sandbox, queries)
    changed = sum(not pair.is_same for pair in pairs)
    title = "Compare with the live site"
    return screen.show(
        request, "site/compare", title, site, form=form, pairs=pairs, changed=changed
    )


def go_live(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponse:
    """`site` is the sandbox."""
    if not (sandbox := Sandbox.objects.filter(site=site).first()):
        return redirect(admin_url(site, "relaunch"))
    refusal = workflow.refusal_to_go_live(sandbox)
    if "confirm" in request.POST and not refusal:
        workflow.go_live(sandbox, request.user)
        messages.success(request, "The sandbox's settings are live. You can go back below.")
        return redirect(admin_url(sandbox.live, "relaunch"))
    return screen.show(
        request,
        "site/go_live",
        "Go live",
        site,
        refusal=refusal,
        leftovers=workflow.staging_leftovers(site),
        changes=list(differences(settings_of(sandbox.live), workflow.settings_to_go_live(sandbox))),
    )


def go_back(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponse:
    earlier = site.earlier_settings.first()
    # Naming the version keeps a second click from undoing the first.
    if earlier and request.POST.get("version") == str(earlier.pk):
        workflow.go_back(site, request.user)
        messages.success(request, "The site has its earlier settings again.")
    if not earlier or request.method == "POST":
        return redirect(admin_url(site, "relaunch"))
    changes = list(differences(settings_of(site), earlier.settings))
    return screen.show(request, "site/go_back", "Go back", site, earlier=earlier, changes=changes)
