"""Small ways in which staff steer a site's searches."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models

from tenants.lists import comma_list
from tenants.models.owned import Setting, WebURLField
from tenants.models.site import SearchSite


class Alert(Setting):
    agency_path = "site__agency"

    site = models.OneToOneField(
        SearchSite,
        models.CASCADE,
        related_name="alert",
        error_messages={"unique": "This site already has an alert. Change that one instead."},
    )
    title = models.CharField(max_length=75)
    text = models.CharField(max_length=255, help_text="Shown above the results of every search.")
    is_active = models.BooleanField("active", default=True)
    starts_at = models.DateTimeField("show from", null=True, blank=True)
    ends_at = models.DateTimeField("show until", null=True, blank=True)

    class Meta:
        verbose_name = "search page alert"

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        if self.starts_at and self.ends_at and self.ends_at < self.starts_at:
            raise ValidationError({"ends_at": "The end is before the start."})

    def shows_at(self, now: datetime) -> bool:
        return self.is_active and (self.starts_at or now) <= now <= (self.ends_at or now)


class Synonym(Setting):
    agency_path = "site__agency"

    site = models.ForeignKey(SearchSite, models.CASCADE, related_name="synonyms")
    words = models.CharField(
        "words that mean the same",
        max_length=1000,
        help_text="Separate them with commas: FOIA, Freedom of Information Act",
    )

    def __str__(self) -> str:
        return self.words

    def clean(self) -> None:
        if self.words and len(self.phrases) < 2:
            raise ValidationError({"words": "Give at least two, separated by commas."})

    @property
    def phrases(self) -> tuple[str, ...]:
        return comma_list(self.words.replace("=", ","))


class RoutedQuery(Setting):
    agency_path = "site__agency"

    site = models.ForeignKey(SearchSite, models.CASCADE, related_name="routed_queries")
    keywords = models.CharField(
        "searches",
        max_length=1000,
        help_text="Separated by commas. A visitor who types exactly one of these skips the "
        "results page.",
    )
    url = WebURLField("send them to")

    class Meta:
        verbose_name_plural = "routed queries"

    def __str__(self) -> str:
        return self.keywords

    def clean(self) -> None:
        if self.site_id:
            others = self.site.routed_queries.exclude(pk=self.pk)
            routed = {word.casefold(): one.url for one in others for word in one.keyword_list}
            for word in self.keyword_list:
                if url := routed.get(word.casefold()):
                    raise ValidationError({"keywords": f"“{word}” already goes to {url}."})

    @property
    def keyword_list(self) -> tuple[str, ...]:
        return comma_list(self.keywords)
