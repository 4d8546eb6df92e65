"""What a Search Site picks from the index."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from tenants.addresses import MAX_URL_BYTES, Address, address_of, clean_prefix
from tenants.lists import lines
from tenants.models.owned import Setting
from tenants.models.site import SearchSite


class Domain(Setting):
    agency_path = "site__agency"

    site = models.ForeignKey(SearchSite, models.CASCADE, related_name="domains")
    prefix = models.CharField(
        "host or folder",
        max_length=MAX_URL_BYTES,
        help_text="agency.gov covers its subdomains too; agency.gov/news covers that folder. "
        "It picks from pages that a crawler has fetched, and does not start a crawl.",
    )
    is_excluded = models.BooleanField(
        "leave out", default=False, help_text="Never show pages from here on this site."
    )

    class Meta:
        ordering = ["is_excluded", "prefix"]
        constraints = [models.UniqueConstraint(fields=["site", "prefix"], name="one_domain")]

    def __str__(self) -> str:
        return f"{self.prefix} (left out)" if self.is_excluded else self.prefix

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.clean()
        super().save(*args, **kwargs)

    def clean(self) -> None:
        self.prefix = self.prefix and clean_prefix(self.prefix)

    @property
    def address(self) -> Address:
        return address_of(self.prefix)


class Collection(Setting):
    """A tab on the results page. Its prefixes replace the site's Domains."""

    agency_path = "site__agency"

    site = models.ForeignKey(SearchSite, models.CASCADE, related_name="collections")
    name = models.CharField(max_length=100, help_text="The tab's label.")
    prefixes = models.TextField(
        "hosts or folders", help_text="One per line, such as www.agency.gov/forms."
    )
    number = models.PositiveIntegerField(
        blank=True,
        help_text="The dc value in search addresses. Leave it empty unless you are keeping "
        "a number from Search.gov.",
    )

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["site", "number"], name="one_collection")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.clean()
        if self.number is None:
            self.number = 1 + max(self.site.collections.values_list("number", flat=True), default=0)
        super().save(*args, **kwargs)

    def clean(self) -> None:
        try:
            self.prefixes = "\n".join(clean_prefix(line) for line in lines(self.prefixes))
        except ValidationError as error:
            raise ValidationError({"prefixes": error}) from None

    @property
    def addresses(self) -> tuple[Address, ...]:
        return tuple(address_of(line) for line in lines(self.prefixes))
