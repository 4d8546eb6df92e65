from django.db import models

from tenants.models import Owned, SearchSite, User


class MonthlyMail(Owned):
    """Whether a person wants a site's monthly report, and the last one that they were sent."""

    agency_path = "site__agency"

    site = models.ForeignKey(SearchSite, models.CASCADE, related_name="monthly_mails")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    is_wanted = models.BooleanField(null=True)  # none: they have not said, so admins get it
    sent_for = models.DateField(null=True)  # the month's first day

    class Meta:
        verbose_name = "monthly mail subscription"
        constraints = [models.UniqueConstraint(fields=["site", "user"], name="one_monthly_mail")]

    def __str__(self) -> str:
        return f"{self.site} to {self.user}"
