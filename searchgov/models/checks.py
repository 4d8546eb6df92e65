from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from ranking.request import MAX_QUERY_CHARACTERS
from tenants.models import Owned, SearchSite, User
from tenants.models.owned import WebURLField

LOOKS_AT = 50  # results
MAX_CHECKS_PER_SITE = 200


class SavedCheck(Owned):
    """This search must find this page near the top."""

    agency_path = "site__agency"

    site = models.ForeignKey(SearchSite, models.CASCADE, related_name="saved_checks")
    query = models.CharField("a search for", max_length=MAX_QUERY_CHARACTERS)
    url = WebURLField("must find", help_text="The page's address.")
    top = models.PositiveSmallIntegerField(
        "in the top",
        default=3,
        validators=[MinValueValidator(1), MaxValueValidator(LOOKS_AT)],
        help_text="A page that shows as a best bet counts as first.",
    )
    owner = models.ForeignKey(
        User,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Gets a mail when this starts to fail. With no owner, the agency's admins do.",
    )

    position = models.PositiveSmallIntegerField(null=True, editable=False)
    is_passing = models.BooleanField("passing", null=True, editable=False)
    checked_at = models.DateTimeField("last checked", null=True, editable=False)
    revision = models.UUIDField(null=True, editable=False)  # the agency's, when it was checked

    class Meta:
        ordering = ["is_passing", "query"]

    def __str__(self) -> str:
        return self.query

    def clean(self) -> None:
        if not self.site_id:
            return
        if self.site.saved_checks.exclude(pk=self.pk).count() >= MAX_CHECKS_PER_SITE:
            raise ValidationError(f"A site can have at most {MAX_CHECKS_PER_SITE} saved checks.")
        if self.owner_id and not self.site.agency.memberships.filter(user=self.owner_id).exists():
            raise ValidationError({"owner": "The owner must belong to the site's agency."})

    @property
    def preview_url(self) -> str:
        asked = {"query": self.query, "url": self.url}
        return reverse("admin:tenants_searchsite_preview", args=[self.site_id], query=asked)

    @property
    def outcome(self) -> str:
        return f"Number {self.position}" if self.position else f"Not in the top {LOOKS_AT}"
