"""The two labels that crawled pages and pushed records share, and that visitors filter by."""

from django.db import models
from ulid import ULID

from tenants.models.agency import Agency
from tenants.models.owned import Setting


def new_ulid() -> str:
    return str(ULID())


class Label(Setting):
    ulid = models.CharField("API id", max_length=26, default=new_ulid, unique=True, editable=False)
    agency = models.ForeignKey(Agency, models.CASCADE)
    name = models.CharField(max_length=255, help_text="Visitors see this as a filter.")
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["agency", "name"], name="one_%(class)s")]

    def __str__(self) -> str:
        return self.name


class Source(Label):
    """Where content comes from, such as "Main website" or "Course catalogue"."""


class Type(Label):
    """What kind of content it is, such as "Web page" or "Course"."""

    class StandsFor(models.TextChoices):
        EXTERNAL_RECORD = "EXTERNAL_RECORD", "External record"
        ARTICLE = "ARTICLE", "Article"
        POST = "POST", "Community post"

    stands_for = models.CharField(
        "in a help center",
        max_length=15,
        choices=StandsFor,
        default=StandsFor.EXTERNAL_RECORD,
        help_text="What unified search calls results of this Type.",
    )
