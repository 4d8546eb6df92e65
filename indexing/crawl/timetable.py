"""When a crawler runs, and when a page is next due."""

from datetime import UTC, datetime, time, timedelta
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from indexing.models import Crawler

REVISIT_STEPS = 6
DAY = timedelta(days=1)


def next_run(crawler: "Crawler", now: datetime) -> datetime:
    daily = _next(crawler.run_at, crawler, now)
    return min(daily, now + timedelta(hours=crawler.min_revisit_hours))


def window_opens(crawler: "Crawler", now: datetime) -> datetime:
    """`now` while the crawler's window is open, else the moment it next opens."""
    start, end = crawler.window_start, crawler.window_end
    if start is None or end is None or start == end:
        return now
    opens = _next(start, crawler, now)
    return now if _next(end, crawler, now) < opens else opens


def next_visit(crawler: "Crawler", step: int, run_started: datetime) -> datetime:
    low, high = crawler.min_revisit_hours, crawler.max_revisit_hours
    wait = timedelta(hours=low + (high - low) * step / (REVISIT_STEPS - 1))
    # A little early, or a run that starts a minute sooner than this one would miss the page.
    return run_started + wait - min(wait / 10, timedelta(hours=2))


def next_retry(crawler: "Crawler", failures: int, run_started: datetime) -> datetime:
    """The next run for the first two failures, then after 1, 3, 7… days."""
    days = 2 ** min(max(failures - 2, 0), 8) - 1
    return min(run_started + days * DAY, next_visit(crawler, REVISIT_STEPS - 1, run_started))


def _next(clock: time, crawler: "Crawler", now: datetime) -> datetime:
    zone = crawler.agency.zone
    today = now.astimezone(zone).date()
    moments = (datetime.combine(today + days * DAY, clock, zone) for days in (0, 1))
    return next(moment.astimezone(UTC) for moment in moments if moment > now)
