from django.db import models
from django.utils.text import capfirst

from tenants.models.agency import Agency
from tenants.models.owned import Owned


def kind_and_name(row: models.Model) -> str:
    return f"{capfirst(row._meta.verbose_name)} “{row}”"


class AuditEntry(Owned):
    """Who changed what. It holds text, so that it outlasts the user and the thing changed."""

    # With no agency, it is for operators alone.
    agency = models.ForeignKey(Agency, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField("when", auto_now_add=True)
    actor = models.CharField("who", max_length=300)
    subject = models.TextField("what")
    change = models.TextField()

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return f"{self.subject}: {self.change}"

    @classmethod
    def record(cls, actor: object, row: models.Model, change: str) -> None:
        """Note a change to `row` by `actor`: a user, or the name of a command or key."""
        cls.objects.create(
            agency_id=row.owning_agency_id if isinstance(row, Owned) else None,
            actor=str(actor),
            subject=kind_and_name(row),
            change=change,
        )
