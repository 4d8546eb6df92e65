from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from searchgov.admin.tasks import TaskAdmin, admin_url
from searchgov.workflows.analytics import QUERY_LISTS, Report, Totals
from searchgov.workflows.monthly_mail import readers
from tenants.models import SearchSite
from tenants.spreadsheets import csv_download

DEFAULT_DAYS = 30
MAX_DAYS = 731
QUERIES_LISTED = 25
CHARTS = [
    ("Searches", "searches", ""),
    ("Clicks", "clicks", ""),
    ("Click-through", "click_through", "%"),
]


class RangeForm(forms.Form):
    first = forms.DateField(label="From", widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    last = forms.DateField(label="To", widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))

    def __init__(self, request: HttpRequest, site: SearchSite) -> None:
        today = site.agency.today
        recent = {"first": today - timedelta(DEFAULT_DAYS - 1), "last": today}
        super().__init__({name: request.GET.get(name) or day for name, day in recent.items()})

    def clean(self) -> None:
        if not self.errors:
            days = (self.cleaned_data["last"] - self.cleaned_data["first"]).days + 1
            if days < 1:
                raise forms.ValidationError("The range ends before it starts.")
            if days > MAX_DAYS:
                raise forms.ValidationError("Choose a range of at most two years.")


def analytics(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponse:
    # An operator can look at any site, but only its agency's people are mailed.
    member = site.agency.memberships.filter(user=request.user.pk).first()
    if member and (choice := request.POST.get("monthly_mail")):
        wanted = {"is_wanted": choice == "on"}
        site.monthly_mails.update_or_create(user=member.user, defaults=wanted)
        messages.success(request, "Your choice about the monthly mail was saved.")
        return redirect(admin_url(site, "analytics"))
    form = RangeForm(request, site)
    context: dict[str, Any] = {
        "is_member": bool(member),
        "gets_mail": request.user in readers(site),
    }
    if form.is_valid():
        report = Report(site, **form.cleaned_data)
        context |= {
            "report": report,
            "charts": [_chart(report.periods, *chart) for chart in CHARTS],
            "query_lists": report.query_lists(QUERIES_LISTED),
            "csv_url": admin_url(site, "analytics_csv", **form.cleaned_data),
        }
    return screen.show(request, "site/analytics", "Analytics", site, form=form, **context)


def analytics_csv(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponseBase:
    form = RangeForm(request, site)
    if not form.is_valid():
        return analytics(screen, request, site)
    report = Report(site, **form.cleaned_data)
    name = request.GET["list"] if request.GET.get("list") in QUERY_LISTS else "days"
    return csv_download(f"{site.handle}-{name}-{report.first}-{report.last}.csv", report.csv(name))


def _chart(periods: Sequence[Totals], title: str, measure: str, unit: str) -> dict[str, Any]:
    """Bars for an SVG whose height is 100, and whose width is their number."""
    values = [getattr(period, measure) for period in periods]
    top = max(values)
    bars = [
        {"label": f"{period.label}: {value:,}{unit}", "height": f"{100 * value / (top or 1):.1f}"}
        for period, value in zip(periods, values, strict=True)
    ]
    peak = periods[values.index(top)].label
    return {"title": title, "bars": bars, "peak": f"{top:,}{unit} ({peak})" if top else "0"}
