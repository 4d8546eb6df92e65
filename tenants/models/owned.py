"""Every row that belongs to an agency says how to find that agency."""

from functools import reduce
from typing import Any, ClassVar

from django.db import models

from tenants.addresses import MAX_URL_BYTES, clean_url


class Role(models.IntegerChoices):
    """Each role may do all that the ones below it may."""

    VIEWER = 1, "Viewer"
    EDITOR = 2, "Editor"
    ADMIN = 3, "Admin"


class Owned(models.Model):
    agency_path: ClassVar[str] = "agency"

    class Meta:
        abstract = True

    @property
    def owning_agency_id(self) -> int | None:
        *parents, last = self.agency_path.split("__")
        return reduce(getattr, parents, self).serializable_value(last)


class Setting(Owned):
    """A row that changes what visitors see. Saving or deleting one acts on the next search."""

    class Meta:
        abstract = True


class WebURLField(models.CharField):
    """An http or https URL. Unlike URLField it takes intranet hosts and refuses ftp."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"max_length": MAX_URL_BYTES, **kwargs})

    def clean(self, value: Any, model_instance: models.Model | None) -> str:
        value = super().clean(value, model_instance)
        return clean_url(value) if value else value
