"""A site's results with the reasons for their order. Nothing here is logged as a search."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from ranking.best_bets import route_for
from ranking.profile import profile_of
from ranking.request import MAX_QUERY_CHARACTERS, SearchRequest
from searchgov.admin.form_parts import AddressField
from searchgov.admin.tasks import TaskAdmin
from searchgov.public.answers import answer
from searchgov.public.rows import bet_row, result_row
from searchgov.workflows.standing import FACTORS, bars, standing
from tenants.models import SearchSite

SHOWN = 20


class QueryForm(forms.Form):
    query = forms.CharField(
        label="Search for",
        required=False,
        max_length=MAX_QUERY_CHARACTERS,
        widget=forms.SearchInput({"class": "vTextField"}),
    )


class PreviewForm(QueryForm):
    url = AddressField(label="Page that should be higher (optional)", required=False)

    def clean_url(self) -> str:
        url = self.cleaned_data["url"]
        if url and self.cleaned_data.get("query") == "":
            raise forms.ValidationError("Also type the search that should find it.")
        return url


def preview(screen: TaskAdmin, request: HttpRequest, site: SearchSite) -> HttpResponse:
    form = PreviewForm(request.GET)
    context = _results(site, **form.cleaned_data) if form.is_valid() else {}
    return screen.show(request, "site/preview", "Preview", site, form=form, **context)


def _results(site: SearchSite, query: str, url: str) -> dict[str, Any]:
    profile = profile_of(site)
    asked = SearchRequest(profile, query, limit=SHOWN, explain=True)
    _, results, bets = answer(asked, repeat_bets=True)
    best_text = max((hit.factors.get("text", 0) for hit in results.hits), default=0)
    return {
        "query": query,
        "url": url,
        "results": results,
        "charted": [
            (result_row(hit, marked=True), bars(hit.factors, best_text)) for hit in results.hits
        ],
        "factors": FACTORS.values(),
        "best_bets": [bet_row(bet, marked=True) for bet in bets],
        "route": route_for(profile, query),
        "standing": url and standing(asked, results, url, best_text),
    }
