"""How far a run has come."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Min, Q
from django.utils import timezone
from django.utils.timesince import timeuntil

from indexing.crawl import timetable
from indexing.models import Crawl, Visit

RECENT = timedelta(minutes=2)


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int  # grows while links are followed
    seconds_left: float | None

    def __str__(self) -> str:
        text = f"{self.stage}: {self.done:,} of {self.total:,}" if self.total else self.stage
        if self.seconds_left is None:
            return text
        if self.seconds_left < 60:
            return f"{text}, under a minute left"
        now = timezone.now()
        return f"{text}, about {timeuntil(now + timedelta(seconds=self.seconds_left), now)} left"


def progress(crawl: Crawl) -> Progress:
    now, crawler = timezone.now(), crawl.crawler
    recent = Q(visited_at__gt=now - RECENT)
    counts = crawl.visits.filter(kind=Visit.Kind.PAGE).aggregate(
        total=Count("pk"),
        left=Count("pk", filter=Q(outcome="")),
        recent=Count("pk", filter=recent),
        since=Min("visited_at", filter=recent),
    )
    stage, seconds_left = crawl.get_state_display(), None
    may_wait = crawl.is_running and crawl.extent != Crawl.Extent.LISTED
    if may_wait and crawler.is_paused:
        stage = "Paused"
    elif may_wait and (opens := timetable.window_opens(crawler, now)) > now:
        stage = f"Waiting for the crawl window at {opens.astimezone(crawler.agency.zone):%H:%M}"
    elif crawl.state == Crawl.State.FETCHING and counts["recent"]:
        seconds_left = counts["left"] * (now - counts["since"]).total_seconds() / counts["recent"]
    return Progress(stage, counts["total"] - counts["left"], counts["total"], seconds_left)
