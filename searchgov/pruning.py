"""Deleting rows that have served their time. The query log has a task of its own."""

from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Max
from django.utils import timezone
from django_q.models import Failure

from indexing.background import wake
from indexing.models import Crawl, Host, RobotsFile
from tenants.models import SignInLink

CRAWL_DAYS = 90
SCRATCH_DAYS = 7
CRAWLS_PER_SLICE = 20


def prune() -> None:
    now = timezone.now()
    stale = now - timedelta(SCRATCH_DAYS)
    Failure.objects.filter(stopped__lt=stale).delete()
    RobotsFile.objects.filter(fetched_at__lt=stale).delete()
    Host.objects.filter(next_request_at__lt=stale).delete()
    SignInLink.objects.filter(expires_at__lt=now).delete()
    SessionStore.clear_expired()

    # A paused crawler keeps its last report, and held changes wait for their decision.
    full = Crawl.objects.exclude(extent=Crawl.Extent.LISTED).order_by()
    latest = full.values("crawler").annotate(last=Max("pk")).values("last")
    old = Crawl.objects.filter(finished_at__lt=now - timedelta(CRAWL_DAYS))
    old = old.exclude(pk__in=latest).exclude(state=Crawl.State.HELD)
    for crawl in old[:CRAWLS_PER_SLICE]:
        crawl.delete()
    if old.exists():
        wake(prune)
