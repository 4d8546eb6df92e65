"""What is worked out from indexed pages, for meaning, spelling and type-ahead.

Pages are named by plain ids, so that a crawl never waits for, or fails over, one of these rows.
"""

import uuid

from django.db import models
from django.db.models.functions import Now
from pgvector.django import HalfVectorField

from tenants.models import Owned, Source


class PageChange(models.Model):
    """The last time that a page was indexed or removed. A later change gets a higher id."""

    page_id = models.BigIntegerField(unique=True)
    noted_at = models.DateTimeField(db_default=Now())
    embedded_at = models.DateTimeField(null=True, db_index=True)

    def __str__(self) -> str:
        return f"page {self.page_id}"


class Passage(models.Model):
    """The meaning of a page's title or of a stretch of its text."""

    page_id = models.BigIntegerField(db_index=True)
    digest = models.BigIntegerField(db_index=True)  # of the text, which is embedded only once
    vector = HalfVectorField()

    def __str__(self) -> str:
        return f"passage of page {self.page_id}"


class SentenceModel(models.Model):
    """The one model that made the stored passages. Choosing another replaces this row."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.TextField(unique=True)
    problem = models.TextField(blank=True)
    failed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class KnownWord(Owned):
    """A word that a Source's pages have had. It is offered only while a page in scope has it."""

    agency_path = "source__agency"

    source = models.ForeignKey(Source, models.CASCADE, related_name="+", db_index=False)
    language = models.CharField(max_length=8)
    word = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source", "language", "word"], name="one_known_word")
        ]
        indexes = [models.Index(fields=["source", "id"], name="words_in_order_of_learning")]

    def __str__(self) -> str:
        return self.word
