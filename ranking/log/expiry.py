"""How long the log is kept."""

from datetime import timedelta

from django.utils import timezone

from ranking.models import AnsweredQuery, QueryDay, SiteDay, Vote

# Totals last thirteen months, so that a month can be compared with the year before.
KEPT_DAYS = {SiteDay: 396, QueryDay: 396, Vote: 90, AnsweredQuery: 21}


def expire_log() -> None:
    for model, days in KEPT_DAYS.items():
        model._default_manager.filter(day__lt=timezone.localdate() - timedelta(days)).delete()
