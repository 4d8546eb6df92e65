"""What visitors searched for and clicked, as totals. No row describes a single visit."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from tenants.models import Owned, SearchSite, Setting

SEVERAL_VISITORS = 4


class Logged(Owned):
    agency_path = "site__agency"

    site = models.ForeignKey(SearchSite, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()  # in the agency's time zone

    class Meta:
        abstract = True


class Totals(Logged):
    searches = models.PositiveIntegerField(default=0)
    no_results = models.PositiveIntegerField(default=0)
    clicks = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True


class SiteDay(Totals):
    class Meta:
        constraints = [models.UniqueConstraint(fields=["site", "day"], name="one_site_day")]


class QueryDay(Totals):
    query = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["site", "day", "query"], name="one_query_day")
        ]


class AnsweredQuery(Logged):
    """A query that got results, and the last day on which it did. Type-ahead learns from these."""

    query = models.TextField()
    visitors = ArrayField(models.SmallIntegerField())

    class Meta:
        constraints = [models.UniqueConstraint(fields=["site", "query"], name="one_answered_query")]
        indexes = [
            models.Index(
                fields=["site"],
                condition=models.Q(visitors__len__gte=SEVERAL_VISITORS),
                name="popular_queries",
            )
        ]


class Vote(Logged):
    """A visitor clicked this result. Further clicks of theirs add nothing."""

    url_key = models.TextField()
    visitor = models.SmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["site", "url_key", "visitor"], name="one_vote")
        ]


class BlockedSuggestion(Setting):
    agency_path = "site__agency"

    site = models.ForeignKey(SearchSite, models.CASCADE, related_name="blocked_suggestions")
    phrase = models.CharField(
        max_length=255,
        help_text="Type-ahead will offer nothing that has this word, or these words in this order.",
    )

    class Meta:
        ordering = ["phrase"]
        constraints = [models.UniqueConstraint(fields=["site", "phrase"], name="one_block")]

    def __str__(self) -> str:
        return self.phrase
