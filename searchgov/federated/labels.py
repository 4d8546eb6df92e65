"""Sources and types."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from indexing.records import labels
from searchgov.federated.resource import Resource, TimestampField, described
from tenants.models import AuditEntry, Source, Type


class LabelSerializer(serializers.Serializer):
    id = serializers.CharField(source="ulid", read_only=True)
    name = serializers.CharField(max_length=255)


class DatedLabelSerializer(LabelSerializer):
    created_at = TimestampField(read_only=True)
    updated_at = TimestampField(read_only=True)


class Labels(Resource):
    shown_as = DatedLabelSerializer

    def write(self, sent: dict[str, Any], row: labels.AnyLabel | None = None) -> labels.AnyLabel:
        # A limited key may add a Type for its records. All else would touch other Sources.
        if row or self.noun == "source":
            self.refuse_limited_key()
        checked = LabelSerializer(data=sent)
        checked.is_valid(raise_exception=True)
        label = row or self.rows().model(agency_id=self.key.agency_id)
        label.name = checked.validated_data["name"]
        if self.rows().filter(name=label.name).exclude(pk=label.pk).exists():
            raise serializers.ValidationError("Name has already been taken")
        label.save()
        AuditEntry.record(self.actor, label, "Renamed." if row else "Added.")
        return label

    def remove(self, row: labels.AnyLabel) -> None:
        self.refuse_limited_key()
        AuditEntry.record(self.actor, row, "Deleted.")
        labels.delete(row)


@described()
class Sources(Labels):
    """Where content comes from. Deleting one deletes its records and the keys limited to it."""

    noun = "source"

    def rows(self) -> QuerySet[Source]:
        return self.key.sources()


@described()
class Types(Labels):
    """What kind of content it is. Deleting one deletes its records."""

    noun = "type"

    def rows(self) -> QuerySet[Type]:
        return Type.objects.filter(agency=self.key.agency_id)
