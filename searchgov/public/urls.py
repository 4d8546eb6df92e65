"""Search.gov's addresses. Each is a fixed path in lower case, as the middleware expects."""

from django.urls import path
from django.views.generic import RedirectView

from searchgov.public import page
from searchgov.public.clicks import ClickAPI, PageClick
from searchgov.public.results_api import ResultsAPI
from searchgov.public.type_ahead import TypeAheadAPI

GATEWAY = "technology/searchgov"  # the paths at api.gsa.gov
IN_COLLECTION = {"in_collection": True}

urlpatterns = [
    path("search", page.results, name="search"),
    path("search/docs", page.results, IN_COLLECTION),
    path("search/advanced", page.advanced),
    path("search/logo", page.logo),
    path("search/news", RedirectView.as_view(url="/search", query_string=True)),
    path("javascripts/remote.loader.js", RedirectView.as_view(url="/static/search/type-ahead.js")),
    path("clicked", PageClick.as_view()),
    path("api/v2/search", ResultsAPI.as_view()),
    path("api/v2/search/i14y", ResultsAPI.as_view()),
    path("api/v2/search/docs", ResultsAPI.as_view(), IN_COLLECTION),
    path("api/v2/click", ClickAPI.as_view()),
    path("sayt", TypeAheadAPI.as_view()),
    path(f"{GATEWAY}/v2/results/i14y", ResultsAPI.as_view()),
    path(f"{GATEWAY}/v2/clicks", ClickAPI.as_view()),
    path(f"{GATEWAY}/v1/suggestions", TypeAheadAPI.as_view()),
]
