import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex, HashIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models.functions import Lower

from indexing.models.crawler import Crawler
from tenants.models import Agency, Owned, Source, Type


class Words(models.Func):
    """Each run of letters and digits near the start of a text, for staff to look pages up by."""

    template = (
        "to_tsvector('simple',"
        " regexp_replace(left(%(expressions)s, 2000), '[^[:alnum:]]+', ' ', 'g'))"
    )
    output_field = SearchVectorField()


class Page(Owned):
    """An address that a crawler knows, or a pushed record. It is searchable if it has Content."""

    class Status(models.TextChoices):
        WAITING = "waiting", "Not fetched yet"
        INDEXED = "indexed", "In the index"
        SKIPPED = "skipped", "Left out"
        FAILED = "failed", "Could not be fetched"
        REMOVED = "removed", "Removed"

    class FoundBy(models.TextChoices):
        SITEMAP = "sitemap", "a sitemap"
        FEED = "feed", "a feed"
        LINK = "link", "a link"
        REDIRECT = "redirect", "a redirect"
        LIST = "list", "staff, who asked for it"
        START = "start", "being a start page"
        API = "api", "the records API"

    agency = models.ForeignKey(Agency, models.CASCADE, related_name="pages")
    crawler = models.ForeignKey(  # none for a pushed record
        Crawler, models.CASCADE, null=True, related_name="pages", db_index=False
    )
    source = models.ForeignKey(Source, models.CASCADE, related_name="pages")
    type = models.ForeignKey(Type, models.CASCADE, related_name="pages")
    url = models.TextField("address")
    url_key = models.TextField()
    host = models.TextField()
    title_override = models.CharField(
        max_length=255, blank=True, help_text="Shown and searched in place of the page's own title."
    )

    # Who may find it. A page that is neither public nor a preview is for its own agency.
    is_public = models.BooleanField(default=False)  # crawled from a public address
    is_preview = models.BooleanField(default=False)
    user_segment = models.CharField(max_length=255, blank=True)

    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    reason = models.CharField(max_length=32, blank=True)
    detail = models.TextField(blank=True)
    http_status = models.PositiveSmallIntegerField("HTTP status", null=True)

    found_by = models.CharField(max_length=8, choices=FoundBy)
    linked_from = models.TextField(blank=True)
    link_text = models.TextField(blank=True)
    depth = models.PositiveSmallIntegerField(default=0)
    listed_in = models.BigIntegerField(null=True)  # the last run to see it in a sitemap
    moved_to = models.TextField(blank=True)
    lastmod = models.DateTimeField(null=True)

    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)
    content_hash = models.CharField(max_length=32, blank=True)
    rules_hash = models.CharField(max_length=32, blank=True)  # of the settings it was read under
    fetched_at = models.DateTimeField("last fetched", null=True)
    downloaded_at = models.DateTimeField(null=True)  # a "not modified" answer does not count
    changed_at = models.DateTimeField("last changed", null=True)
    next_visit_at = models.DateTimeField("next visit", null=True)  # none: on the next run
    revisit_step = models.PositiveSmallIntegerField(default=0)
    failures = models.PositiveSmallIntegerField(default=0)
    hub_runs = models.PositiveSmallIntegerField(default=0)  # runs left to watch it for new links

    class Meta:
        constraints = [models.UniqueConstraint(fields=["crawler", "url"], name="one_page")]
        # A hash index has no limit on the length of its values.
        indexes = [
            HashIndex(fields=["url_key"], name="page_by_url_key"),
            # These serve staff, who look pages up in any letter case, by a word or by a problem.
            HashIndex(Lower("url_key"), name="page_by_any_case"),
            GinIndex(Words("url_key"), name="page_by_words"),
            models.Index(fields=["status", "crawler"], name="page_by_status"),
            models.Index(fields=["reason"], condition=~models.Q(reason=""), name="page_by_reason"),
        ]
        triggers = [
            pgtrigger.Trigger(
                name="reindex",
                when=pgtrigger.After,
                operation=pgtrigger.Update,
                condition=pgtrigger.AnyChange(
                    "url", "source", "type", "is_public", "is_preview", "user_segment"
                ),
                func="""
                    INSERT INTO indexing_indexchange (page_id, agency_id, host)
                    VALUES (NEW.id, NEW.agency_id, NEW.host);
                    RETURN NULL;
                """,
            )
        ]

    def __str__(self) -> str:
        return self.url


class Content(Owned):
    """The version of a page that searches see."""

    agency_path = "page__agency"

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="content")
    title = models.TextField()  # the override, if there is one
    own_title = models.TextField()
    description = models.TextField(blank=True)
    keywords = ArrayField(models.TextField(), default=list)
    body = models.TextField(blank=True)
    language = models.CharField(max_length=8)
    file_type = models.CharField(max_length=8)
    mime_type = models.TextField()
    published = models.DateTimeField(null=True)
    updated = models.DateTimeField(null=True)
    date_source = models.TextField(blank=True)
    image_url = models.TextField(blank=True)
    audience = models.TextField(blank=True)
    content_type = models.TextField(blank=True)
    custom1 = ArrayField(models.TextField(), default=list)
    custom2 = ArrayField(models.TextField(), default=list)
    custom3 = ArrayField(models.TextField(), default=list)
    canonical = models.TextField(blank=True)  # a hint for which of several copies to show
    has_main = models.BooleanField(default=True)

    fingerprint = models.BigIntegerField(db_index=True)  # equal for the same title and body
    terms = models.BinaryField()

    class Meta:
        indexes = [GinIndex(Words("title"), name="content_by_title_words")]
        # A trigger, so that no way of changing or deleting a page can forget the index.
        triggers = [
            pgtrigger.Trigger(
                name="reindex",
                when=pgtrigger.After,
                operation=pgtrigger.Insert | pgtrigger.Update | pgtrigger.Delete,
                func="""
                    INSERT INTO indexing_indexchange (page_id, agency_id, host)
                    SELECT id, agency_id, host FROM indexing_page
                    WHERE id = COALESCE(NEW.page_id, OLD.page_id);
                    RETURN NULL;
                """,
            )
        ]

    def __str__(self) -> str:
        return self.title
