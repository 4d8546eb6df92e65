from django.db import models

from tenants.models import Owned, SearchSite


class Sandbox(Owned):
    """Says that a site is a clone, whose settings can be made those of the live site."""

    agency_path = "site__agency"

    site = models.OneToOneField(SearchSite, models.CASCADE, related_name="sandbox")
    live = models.ForeignKey(SearchSite, models.CASCADE, related_name="sandboxes")
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name = "link between a sandbox and its live site"
        verbose_name_plural = "links between a sandbox and its live site"

    def __str__(self) -> str:
        return self.site.handle


class EarlierSettings(Owned):
    """What a site's settings were before they were all replaced, so that it can go back."""

    agency_path = "site__agency"

    site = models.ForeignKey(SearchSite, models.CASCADE, related_name="earlier_settings")
    settings = models.JSONField()
    change = models.TextField()
    actor = models.CharField(max_length=300)
    replaced_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name = verbose_name_plural = "earlier settings"

    def __str__(self) -> str:
        return self.change
