from datetime import datetime

from django.db import models
from django.utils import timezone

from indexing.models.page import Page
from tenants.models import Owned
from tenants.models.sources import new_ulid


class Record(Owned):
    """What a program pushed, exactly as sent: sync jobs compare it with their own copy."""

    agency_path = "page__agency"

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="record")
    ulid = models.CharField("API id", max_length=26, default=new_ulid, unique=True, editable=False)
    external_id = models.TextField(db_index=True)  # unique in its page's Source
    title = models.TextField(blank=True)
    body = models.TextField(blank=True)
    locale = models.TextField()
    user_segment_id = models.TextField(null=True)  # noqa: DJ001 - null is sent, and read back
    # Only dates that were sent. The day of an import says nothing about how fresh a text is.
    published = models.DateTimeField(null=True)
    updated = models.DateTimeField(null=True)
    received_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.external_id

    @property
    def created_at(self) -> datetime:
        return self.published or self.received_at

    @property
    def updated_at(self) -> datetime | None:
        return self.updated or self.page.changed_at
