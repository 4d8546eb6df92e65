from django.contrib import admin
from django.urls import include, path

from searchgov.health import healthz
from searchgov.metrics import metrics

admin.autodiscover()

urlpatterns = [
    path("healthz", healthz),
    path("metrics", metrics),
    path("accounts/", include("searchgov.accounts.urls")),
    path("admin/", admin.site.urls),
    path("", include("searchgov.public.urls")),
    path("", include("searchgov.federated.urls")),
    path("api/", include("searchgov.public.reference")),
]
