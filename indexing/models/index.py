"""What PostgreSQL remembers about the search engine's copy."""

from django.db import models


class IndexChange(models.Model):
    """A page that the engine has yet to hear about. Written by triggers on Page and Content."""

    page_id = models.BigIntegerField()
    agency_id = models.BigIntegerField()
    host = models.TextField()

    def __str__(self) -> str:
        return f"page {self.page_id}"
