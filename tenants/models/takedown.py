from typing import Any

from django.db import models

from tenants.addresses import clean_url
from tenants.models.agency import Agency
from tenants.models.owned import Setting, WebURLField


class Takedown(Setting):
    """Keeps a URL, or all below it, out of results. The pages stay stored, so it can be undone."""

    # No agency means an operator's takedown, which holds for every site.
    agency = models.ForeignKey(Agency, models.CASCADE, null=True, blank=True, related_name="+")
    url = WebURLField("address")
    is_prefix = models.BooleanField(
        "everything below it too",
        default=False,
        help_text="Takes down the whole folder, or the whole host with its subdomains.",
    )
    reason = models.CharField(max_length=500, help_text="Only your agency sees this.")
    made_by = models.CharField("by", max_length=300, editable=False)
    made_at = models.DateTimeField("when", auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        """What it hides, which is more than a typed fragment, or a prefix's query, suggests."""
        page, _, fragment = self.url.partition("#")
        if self.is_prefix:
            return f"{page.partition('?')[0]} and everything below it"
        return f"{page}, whatever follows the #" if fragment else page

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.url = clean_url(self.url)
        super().save(*args, **kwargs)
