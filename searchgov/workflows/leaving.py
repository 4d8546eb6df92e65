"""An agency leaves: a copy of what it has here, and then its deletion."""

from collections import Counter
from typing import IO

from django.apps import apps
from django.core import serializers
from django.db import transaction
from django.db.models import Model

from indexing.background import wake
from indexing.index.writer import send_changes
from indexing.models import Content, LinkPattern, Visit
from tenants.models import Agency, AuditEntry, Owned, User

CREDENTIALS = {"password", "digest", "token", "access_key", "session_epoch"}
INTERNAL: dict[type[Model], set[str]] = {  # what only this program can read
    Content: {"terms"},
    LinkPattern: {"words"},
    Visit: {"staged"},
}


def export(agency: Agency, file: IO[str], actor: object) -> None:
    """One JSON object a line, for each row that the agency owns and each of its members."""
    owned = [model for model in apps.get_models() if issubclass(model, Owned)]
    tables = [model._base_manager.filter(**{model.agency_path: agency.pk}) for model in owned]
    for rows in [User.objects.filter(memberships__agency=agency), *tables]:
        fields = {field.name for field in rows.model._meta.get_fields()}
        fields -= CREDENTIALS | INTERNAL.get(rows.model, set())
        serializers.serialize(
            "jsonl", rows.order_by("pk").iterator(200), stream=file, fields=fields
        )
    AuditEntry.record(actor, agency, "Exported.")


@transaction.atomic
def delete(agency: Agency, actor: object) -> Counter[str]:
    """Returns how many rows of each kind went. Members keep their accounts."""
    AuditEntry.record(actor, agency, "Deleted.")
    _, gone = agency.delete()
    wake(send_changes)
    return Counter(
        {str(apps.get_model(label)._meta.verbose_name_plural): n for label, n in gone.items()}
    )
