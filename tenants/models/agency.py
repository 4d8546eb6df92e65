import uuid
from datetime import date, datetime
from zoneinfo import ZoneInfo, available_timezones

from django.db import models

from tenants.models.owned import Owned, Role, Setting
from tenants.models.user import User


def time_zone_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in TIME_ZONES]


TIME_ZONES = sorted(available_timezones())


class Agency(Setting):
    agency_path = "id"

    name = models.CharField(max_length=150, unique=True)
    time_zone = models.CharField(
        max_length=64,
        default="America/New_York",
        choices=time_zone_choices,
        help_text="Crawl times, best bet dates, reports and these screens use this zone.",
    )
    requires_second_factor = models.BooleanField(
        "require two-step sign-in",
        default=False,
        help_text="Members must set up an authenticator app before they can do anything else.",
    )
    # Renewed whenever this agency's results may have changed; every cache is keyed on it.
    revision = models.UUIDField(default=uuid.uuid4, editable=False)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "agencies"

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def today(self) -> date:
        return datetime.now(self.zone).date()


class Membership(Owned):
    agency = models.ForeignKey(Agency, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(
        choices=Role,
        default=Role.EDITOR,
        help_text="Viewers look. Editors also curate results. Admins also manage crawlers, "
        "sites, keys and people.",
    )
    is_invited = models.BooleanField(default=False, editable=False)  # and has not come yet

    class Meta:
        verbose_name = "member"
        ordering = ["agency", "user"]
        constraints = [models.UniqueConstraint("agency", "user", name="one_role_per_agency")]

    def __str__(self) -> str:
        return f"{self.user} at {self.agency}"
