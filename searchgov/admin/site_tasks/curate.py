"""One site's curation at a glance, and its best bets as a spreadsheet."""

from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from ranking.models import BlockedSuggestion
from searchgov.admin.form_parts import posted
from searchgov.admin.tasks import TaskAdmin, admin_url
from searchgov.models import SavedCheck
from searchgov.workflows.best_bets_csv import transfer
from searchgov.workflows.best_bets_csv.cells import DateOrder
from searchgov.workflows.best_bets_csv.table import MAX_FILE_BYTES, decode
from tenants.models import Alert, BestBet, Collection, RoutedQuery, SearchSite, Synonym
from tenants.spreadsheets import csv_download

CURATED: list[Any] = [
    BestBet,
    Synonym,
    RoutedQuery,
    Collection,
    Alert,
    BlockedSuggestion,
    SavedCheck,
]


def curation(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponse:
    kinds = [
        {
            "name": model._meta.verbose_name_plural,
            "purpose": screen.admin_site.get_model_admin(model).purpose,  # type: ignore[attr-defined]
            "count": model.objects.filter(site=site).count(),
            "list_url": admin_url(model, "changelist", site__id__exact=site.pk),
            "add_url": admin_url(model, "add", site=site.pk),
        }
        for model in CURATED
    ]
    return screen.show(request, "site/curation", "Curation", site, kinds=kinds)


def export_best_bets(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponseBase:
    return csv_download(f"{site.handle}-best-bets.csv", transfer.export_lines(site))


class ImportForm(forms.Form):
    file = forms.FileField(label="CSV file", required=False)
    order = forms.ChoiceField(
        label="A date like 01/02/2027 means",
        required=False,
        choices=[
            ("", "Tell me if it is unclear"),
            (DateOrder.MONTH_FIRST, "January 2 (month first)"),
            (DateOrder.DAY_FIRST, "1 February (day first)"),
        ],
    )

    def clean(self) -> None:
        """A new file or, so that nobody has to choose it twice, the one last previewed."""
        data = b""
        if upload := self.cleaned_data.get("file"):
            data = upload.read(MAX_FILE_BYTES + 1)
        else:
            with suppress(ValueError):
                data = b64decode(self.data.get("previewed", ""), altchars=b"-_")
        if not data and not self.errors:
            raise forms.ValidationError("Choose a file.")
        self.cleaned_data["text"] = decode(data)
        self.cleaned_data["previewed"] = b64encode(data, altchars=b"-_").decode()


def import_best_bets(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponse:
    form, plan = ImportForm(posted(request), request.FILES or None), None
    if form.is_valid():
        text, order = form.cleaned_data["text"], form.cleaned_data["order"] or None
        try:
            if "confirm" in request.POST:
                done = transfer.import_best_bets(site, text, request.user, order)
                messages.success(request, f"The best bets were imported: {done.summary}.")
                return redirect(admin_url(BestBet, "changelist", site__id__exact=site.pk))
            plan = transfer.plan_import(site, text, order)
        except forms.ValidationError as error:
            form.add_error(None, error)
    return screen.show(
        request, "site/import_best_bets", "Import best bets", site, form=form, plan=plan
    )
