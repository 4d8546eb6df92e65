"""Pushed records, one at a time or in bulk. Crawled pages cannot be reached from here."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from indexing.models import Record
from indexing.records import writing
from searchgov.federated import errors, paging
from searchgov.federated.base import Endpoint
from searchgov.federated.record_fields import RecordInputSerializer, RecordSerializer
from searchgov.federated.resource import REFUSALS, Resource, described
from tenants.models import ApiKey, Type

MAX_BULK_RECORDS = 1000


def _checker(key: ApiKey, partial: bool = False) -> RecordInputSerializer:
    types = Type.objects.filter(agency=key.agency_id)
    labels = {"source": key.sources(), "type": types}
    by_id = {kind: rows.in_bulk(field_name="ulid") for kind, rows in labels.items()}
    return RecordInputSerializer(context=by_id, partial=partial)


class RecordListParameters(paging.ListParameters):
    source_id = serializers.CharField(required=False)
    type_id = serializers.CharField(required=False)
    external_id = serializers.CharField(required=False, trim_whitespace=False)


@described(sent_as=RecordInputSerializer)
class Records(Resource):
    """Records that were pushed. An update leaves the fields that it omits as they are."""

    noun = "record"
    shown_as = RecordSerializer
    list_parameters = RecordListParameters
    page_size = 100
    lookups = {
        "source_id": "page__source__ulid",
        "type_id": "page__type__ulid",
        "external_id": "external_id",
    }

    def rows(self) -> QuerySet[Record]:
        rows = writing.all_records().filter(page__source__in=self.key.sources())
        asked = self.parameters(RecordListParameters)
        for name in self.lookups.keys() & self.request.GET.keys():
            # A job whose setting is blank would be shown, and then delete, every other job's.
            if name not in asked:
                raise ParseError(f"{name} is empty. Give a value, or leave it out.")
            rows = rows.filter(**{self.lookups[name]: asked[name]})
        return rows

    def write(self, sent: dict[str, Any], row: Record | None = None) -> Record:
        record = row or writing.blank_record(self.key.agency_id)
        if writing.revise(record, _checker(self.key, partial=bool(row)).run_validation(sent)):
            name = record.page.source_id, record.external_id
            if writing.find([name]).get(name, record) != record:
                raise ValidationError("External ID has already been taken")
            writing.save([record])
        return record

    def remove(self, row: Record) -> None:
        writing.delete(row)


class BulkResultSerializer(serializers.Serializer):
    external_id = serializers.CharField(allow_null=True)
    status = serializers.ChoiceField(["created", "updated", "unchanged", "failed"])
    id = serializers.CharField(required=False)

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {"errors": errors.ErrorSerializer(many=True, required=False)}


class BulkRecords(Endpoint):
    @extend_schema(
        "upsert_records",
        request=inline_serializer("Bulk", {"records": RecordInputSerializer(many=True)}),
        responses={
            200: inline_serializer("BulkReply", {"results": BulkResultSerializer(many=True)}),
            **REFUSALS,
        },
        tags=["records"],
    )
    def create(self, request: Request) -> Response:
        """Create or update up to 1,000 records by source and external id, with a result for each
        in the order sent. One that fails does not stop the others."""
        items = self.unwrap("records", list)
        if len(items) > MAX_BULK_RECORDS:
            raise ValidationError(f"Send at most {MAX_BULK_RECORDS:,} records in one call.")
        results: list[dict[str, Any]] = [{"external_id": _given_id(item)} for item in items]
        with writing.taking_turns(self.key.agency_id):
            accepted = self._check(items, results)
            stored = writing.find(list(accepted))
            changed = []
            for name, (fields, result) in accepted.items():
                record = stored.get(name) or writing.blank_record(self.key.agency_id)
                result.update(id=record.ulid, status="unchanged")
                if writing.revise(record, fields):
                    result["status"] = "updated" if name in stored else "created"
                    changed.append(record)
            writing.save(changed)
        return Response({"results": results})

    def _check(self, items: list[Any], results: list[Any]) -> dict[writing.Name, tuple[Any, Any]]:
        """The fields and result of each valid item. The others' results say why they failed."""
        checker, accepted = _checker(self.key), {}
        for item, result in zip(items, results, strict=True):
            try:
                fields = checker.run_validation({} if item is None else item)
                name = fields["source"].pk, fields["external_id"]
                if name in accepted:
                    raise ValidationError(["External ID appears earlier in this call"])
                accepted[name] = fields, result
            except ValidationError as error:
                result.update(status="failed", errors=errors.invalid(error))
        return accepted


def _given_id(item: Any) -> str | None:
    given = item.get("external_id") if isinstance(item, dict) else None
    return str(given) if isinstance(given, str | int) else None
