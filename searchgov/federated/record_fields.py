"""A record as it is sent, and as it is shown."""

import re
from datetime import UTC, datetime
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from rest_framework import serializers
from rest_framework.validators import ProhibitSurrogateCharactersValidator

from indexing.models import Record
from searchgov.federated.labels import LabelSerializer
from searchgov.federated.resource import TimestampField
from tenants.addresses import MAX_URL_BYTES, is_web_url

MAX_ID_CHARACTERS = 255
MAX_TITLE_CHARACTERS = 1000
MAX_BODY_CHARACTERS = 1_000_000
DATE_RANGE = [
    MinValueValidator(datetime(1700, 1, 1, tzinfo=UTC)),
    MaxValueValidator(datetime(2200, 1, 1, tzinfo=UTC)),
]


def refuse_half_characters(text: str) -> None:
    if re.search(r"[\ud800-\udfff]", text):
        raise serializers.ValidationError("It holds half of a character.")


class ExactTextField(serializers.CharField):
    def __init__(self, limit: int, **options: Any) -> None:
        super().__init__(max_length=limit, trim_whitespace=False, **options)
        # The framework's own check for half characters would take half of a bulk call's time.
        slow = ProhibitSurrogateCharactersValidator
        self.validators = [
            refuse_half_characters if isinstance(one, slow) else one for one in self.validators
        ]


def _sent_date(name: str) -> TimestampField:
    return TimestampField(source=name, required=False, allow_null=True, validators=DATE_RANGE)


class RecordInputSerializer(serializers.Serializer):
    """A record's external id is unique in its source."""

    external_id = ExactTextField(MAX_ID_CHARACTERS)
    title = ExactTextField(MAX_TITLE_CHARACTERS, allow_blank=True)
    body = ExactTextField(MAX_BODY_CHARACTERS, allow_blank=True)
    url = serializers.CharField(max_length=MAX_URL_BYTES)
    locale = serializers.RegexField(
        r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,4}$",
        error_messages={"invalid": "Write it like en or en-us."},
    )
    source_id = serializers.CharField(source="source")
    type_id = serializers.CharField(source="type")
    user_segment_id = serializers.RegexField(
        r"^[^,]+$",  # a search names several segments with commas
        max_length=MAX_ID_CHARACTERS,
        required=False,
        allow_null=True,
        error_messages={"invalid": "It cannot hold a comma."},
    )
    created_at = _sent_date("published")
    updated_at = _sent_date("updated")

    def validate_url(self, url: str) -> str:
        if not is_web_url(url):
            raise serializers.ValidationError(
                f"Give a whole http or https URL of at most {MAX_URL_BYTES:,} bytes."
            )
        return url

    def validate_source_id(self, ulid: str) -> Any:
        return self._label("source", ulid)

    def validate_type_id(self, ulid: str) -> Any:
        return self._label("type", ulid)

    def _label(self, kind: str, ulid: str) -> Any:
        if ulid not in self.context[kind]:
            raise serializers.ValidationError(f"This key has no {kind} with this id.")
        return self.context[kind][ulid]


class RecordSerializer(serializers.ModelSerializer):
    id = serializers.CharField(source="ulid")
    url = serializers.CharField(source="page.url")
    created_at = TimestampField()
    updated_at = TimestampField()

    class Meta:
        model = Record
        fields = ["id", "external_id", "title", "body", "url", "locale", "user_segment_id"]
        fields += ["created_at", "updated_at"]

    def get_fields(self) -> dict[str, serializers.Field]:
        labels = {kind: LabelSerializer(source=f"page.{kind}") for kind in ("source", "type")}
        return super().get_fields() | labels
