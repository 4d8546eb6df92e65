"""What PostgreSQL remembers about the search engine's copy."""

from django.db import models
from django.db.models.functions import Now


class IndexChange(models.Model):
    """A page that the engine has yet to hear about. Written by triggers on Page and Content."""

    page_id = models.BigIntegerField()
    agency_id = models.BigIntegerField()
    host = models.TextField()
    at = models.DateTimeField(db_default=Now())

    def __str__(self) -> str:
        return f"page {self.page_id}"


class Rebuild(models.Model):
    """The one row that exists while a new index is being built."""

    copied_to = models.BigIntegerField(default=0)  # the id of the last page that it has

    def __str__(self) -> str:
        return f"rebuild at page {self.copied_to}"
