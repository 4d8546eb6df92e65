from django.db import models
from django.db.models import Q
from django.utils import timezone

from indexing.models.crawler import Crawler
from indexing.models.page import Page
from tenants.models import Owned


class Crawl(Owned):
    """One run of a crawler. All of its state is here and in its Visits, so it can resume."""

    class State(models.TextChoices):
        QUEUED = "queued", "Waiting to start"
        VERIFYING = "verifying", "Checking the verification tag"
        SITEMAPS = "sitemaps", "Reading sitemaps"
        FETCHING = "fetching", "Fetching pages"
        FINISHED = "finished", "Finished"
        HELD = "held", "Changes held for approval"
        FAILED = "failed", "Failed"
        CANCELLED = "cancelled", "Cancelled"

    class Extent(models.TextChoices):
        DUE = "due", "Pages that are due"
        ALL = "all", "Every page"
        LISTED = "listed", "Chosen addresses"

    RUNNING = (State.QUEUED, State.VERIFYING, State.SITEMAPS, State.FETCHING)

    agency_path = "crawler__agency"

    crawler = models.ForeignKey(Crawler, models.CASCADE, related_name="crawls")
    state = models.CharField(max_length=9, choices=State, default=State.QUEUED, db_index=True)
    extent = models.CharField("covers", max_length=6, choices=Extent, default=Extent.DUE)
    requested_by = models.CharField(max_length=300)
    started_at = models.DateTimeField("started", default=timezone.now)
    finished_at = models.DateTimeField("ended", null=True)
    problem = models.TextField(blank=True)  # why it failed or is held, and what to do
    is_blocked = models.BooleanField(default=False)  # the site seems to turn our crawler away
    notes = models.JSONField(default=list)  # advice for the owner, as sentences
    tallies = models.JSONField(default=dict)  # what was seen on the way, by name

    verified_urls = models.JSONField(default=list)  # the websites proved for this run
    sitemaps_complete = models.BooleanField(default=True)
    not_found_pages = models.JSONField(default=list)  # hashes of what made-up paths answer

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["crawler"],
                condition=Q(finished_at=None) & ~Q(extent="listed"),
                name="one_run_at_a_time",
            )
        ]

    def __str__(self) -> str:
        started = self.started_at.astimezone(self.crawler.agency.zone)
        return f"{self.crawler}, {started:%d %b %Y %H:%M}"

    @property
    def is_running(self) -> bool:
        return self.state in self.RUNNING


class Visit(Owned):
    """One address in one run: first a job to do, then a row of the report."""

    class Kind(models.TextChoices):
        HOME = "home"  # look for the verification tag
        SURVEY = "survey"  # find a website's sitemaps and learn its not-found page
        SITEMAP = "sitemap"
        PAGE = "page"
        CUT = "cut"  # an example of the links that were not followed

    class Outcome(models.TextChoices):
        INDEXED = "indexed"
        UNCHANGED = "unchanged"
        REMOVED = "removed"
        SKIPPED = "skipped"
        FAILED = "failed"

    class Change(models.TextChoices):
        NEW = "new"
        UPDATED = "updated"
        REMOVED = "removed"
        BROKE = "broke", "Newly failing"

    agency_path = "crawl__crawler__agency"

    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="visits", db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, null=True, related_name="visits")
    kind = models.CharField(max_length=7, choices=Kind, default=Kind.PAGE)
    url = models.TextField("address")
    host = models.TextField()
    priority = models.PositiveSmallIntegerField(default=0)  # lowest first
    hops = models.PositiveSmallIntegerField(default=0)  # redirects or sitemap indexes above it
    attempts = models.PositiveSmallIntegerField(default=0)
    left_sitemap = models.BooleanField(default=False)

    outcome = models.CharField(max_length=9, choices=Outcome, blank=True)  # empty: still to do
    reason = models.CharField(max_length=32, blank=True)
    detail = models.TextField(blank=True)
    http_status = models.PositiveSmallIntegerField("HTTP status", null=True)
    change = models.CharField(max_length=7, choices=Change, blank=True)
    visited_at = models.DateTimeField("when", null=True)
    # A change that destroys text waits here, beside the served version, until the run ends.
    staged = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["crawl", "kind", "url"], name="one_visit")]
        indexes = [
            models.Index(
                fields=["crawl", "kind", "host", "priority", "id"],
                condition=Q(outcome=""),
                name="visits_to_do",
            ),
            models.Index(fields=["crawl"], condition=Q(change="broke"), name="new_failures"),
        ]

    def __str__(self) -> str:
        return self.url
