"""The OpenAPI description of every API, and a page for browsing it."""

from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from searchgov.public.clients import ClientThrottle


class SchemaThrottle(ClientThrottle):
    per_minute = 60  # the description is worked out afresh each time


urlpatterns = [
    path(
        "openapi.json",
        SpectacularJSONAPIView.as_view(throttle_classes=[SchemaThrottle]),
        name="schema",
    ),
    path("docs", SpectacularSwaggerSplitView.as_view(), name="api-reference"),
]
