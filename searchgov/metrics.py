"""Prometheus metrics, for whoever has SEARCHGOV_METRICS_TOKEN. Without it nothing is counted."""

import hmac
import os
import time
from collections.abc import Iterator
from datetime import timedelta
from functools import cache

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django_q.models import OrmQ
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from indexing.models import Crawl, IndexChange
from searchgov import clock, health
from searchgov.public.middleware import Handler

SECONDS = Histogram(
    "searchgov_request_seconds",
    "Time taken to answer",
    ["route", "status"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
_series = cache(SECONDS.labels)


def time_requests(get_response: Handler) -> Handler:
    if not settings.METRICS_TOKEN:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        reply = get_response(request)
        if match := request.resolver_match:
            route = match.route.partition("/")[0] if match.namespace == "admin" else match.route
            _series(route, reply.status_code).observe(time.perf_counter() - started)
        return reply

    return middleware


def metrics(request: HttpRequest) -> HttpResponse:
    given, wanted = request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"
    if not (settings.METRICS_TOKEN and hmac.compare_digest(given.encode(), wanted.encode())):
        raise Http404
    registry = CollectorRegistry()
    registry.register(SharedState())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(SECONDS)
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)


class SharedState(Collector):
    """Read from PostgreSQL at each scrape, so every machine gives the same values."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = timezone.now()
        oldest = IndexChange.objects.order_by("pk").values_list("at", flat=True).first() or now
        for name, meaning, value in [
            (
                "index_lag_seconds",
                "Age of the oldest unsent change",
                (now - oldest).total_seconds(),
            ),
            (
                "queued_tasks",
                "Tasks waiting for a worker",
                OrmQ.objects.filter(lock__lte=now).count(),
            ),
            ("workers_up", "Whether any worker is running", not health.workers_problem()),
        ]:
            yield GaugeMetricFamily(f"searchgov_{name}", meaning, float(value))
        yield _by("work", "searchgov_backlog", "Work that is due", clock.backlog())
        ended = Crawl.objects.filter(finished_at__gt=now - timedelta(1)).order_by()
        states = dict(ended.values_list("state").annotate(Count("pk")))
        yield _by("state", "searchgov_crawls_last_day", "Runs that ended", states)
        visits = ended.filter(visits__kind="page").values_list("visits__outcome")
        outcomes = dict(visits.annotate(Count("pk")))
        yield _by("outcome", "searchgov_visits_last_day", "Pages in those runs", outcomes)


def _by(label: str, name: str, meaning: str, counts: dict[str, int]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for value, count in counts.items():
        family.add_metric([value], count)
    return family
