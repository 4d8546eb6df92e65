from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower
from django.utils.formats import date_format
from django.utils.text import capfirst

from tenants.lists import comma_list
from tenants.models.owned import Setting, WebURLField
from tenants.models.site import SearchSite


class BestBet(Setting):
    """A recommended page, shown above the results."""

    agency_path = "site__agency"

    site = models.ForeignKey(SearchSite, models.CASCADE, related_name="best_bets")
    title = models.CharField(max_length=255)
    url = WebURLField("address", help_text="Any page, on your website or another.")
    description = models.CharField(max_length=500)
    keywords = models.TextField(
        blank=True,
        help_text="Searches that should show this, separated by commas.",
    )
    keywords_only = models.BooleanField(
        "match keywords only",
        default=False,
        help_text="Otherwise it also shows when its title or description has all of the "
        "search's words.",
    )
    starts_on = models.DateField(
        "first day", null=True, blank=True, help_text="Leave the days empty to show it always."
    )
    ends_on = models.DateField("last day", null=True, blank=True)
    is_active = models.BooleanField("active", default=True)

    class Meta:
        ordering = ["title"]
        constraints = [
            models.UniqueConstraint(
                "site",
                Lower("url"),
                name="one_best_bet",
                violation_error_message="This site already has a best bet for that address. "
                "Add your keywords to that one.",
            )
        ]

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        if self.starts_on and self.ends_on and self.ends_on < self.starts_on:
            raise ValidationError({"ends_on": "The last day is before the first day."})
        if self.keywords_only and not self.keyword_list:
            raise ValidationError({"keywords": "Give a keyword, or this would never show."})

    @property
    def keyword_list(self) -> tuple[str, ...]:
        return comma_list(self.keywords)

    @property
    def schedule(self) -> str:
        if not self.is_active:
            return "Never: inactive"
        ends = {"from": self.starts_on, "through": self.ends_on}
        days = " ".join(f"{word} {date_format(day)}" for word, day in ends.items() if day)
        return capfirst(days) or "Always"


class BestBetLink(Setting):
    agency_path = "best_bet__site__agency"

    best_bet = models.ForeignKey(BestBet, models.CASCADE, related_name="links")
    title = models.CharField(max_length=255)
    url = WebURLField("address")

    class Meta:
        ordering = ["id"]
        verbose_name = "extra link"

    def __str__(self) -> str:
        return self.title
