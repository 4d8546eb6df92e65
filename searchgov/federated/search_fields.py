"""What unified search is asked, and what it answers."""

from typing import Any

from rest_framework import serializers

from searchgov.federated import paging
from searchgov.federated.labels import LabelSerializer
from searchgov.federated.resource import TimestampField
from tenants.lists import comma_list
from tenants.models import Type

MAX_QUERY_CHARACTERS = 300  # as in Zendesk's help centers
MAX_FILTER_VALUES = 100
FILTERS = {
    "locales": "Only the language counts, so en-us and en find each other.",
    "external_source_ids": "Source ids.",
    "external_source_id": "The same, as Zendesk's reference also spells it.",
    "external_type_ids": "Type ids.",
    "content_types": "ARTICLE, POST or EXTERNAL_RECORD.",
    "user_segment_ids": "Also find the records that are limited to these segments.",
    "brand_ids": "Has no effect. Use `site`.",
    "category_ids": "Leaves out articles, as ours have no category.",
    "section_ids": "Leaves out articles, as ours have no section.",
    "topic_ids": "Leaves out posts, as ours have no topic.",
}


class CommaListField(serializers.CharField):
    def run_validation(self, data: Any = serializers.empty) -> tuple[str, ...]:
        values = comma_list(super().run_validation(data))
        if not 0 < len(values) <= MAX_FILTER_VALUES:
            raise serializers.ValidationError(f"Give 1 to {MAX_FILTER_VALUES} values.")
        return values


class SearchParameters(paging.ForwardParameters):
    query = serializers.CharField(required=False, allow_blank=True, max_length=MAX_QUERY_CHARACTERS)
    site = serializers.CharField(required=False, help_text="The handle of one of your sites.")

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {
            f"filter[{name}]": CommaListField(
                source=name, required=name == "locales", help_text=f"{help_text} Comma-separated."
            )
            for name, help_text in FILTERS.items()
        }

    def validate(self, asked: dict[str, Any]) -> dict[str, Any]:
        if not set(asked.get("content_types", ())) <= set(Type.StandsFor.values):
            raise serializers.ValidationError({"filter[content_types]": FILTERS["content_types"]})
        return asked


class UnifiedResultSerializer(serializers.Serializer):
    title = serializers.CharField()
    type = serializers.ChoiceField(Type.StandsFor.values)
    url = serializers.CharField()
    updated_at = TimestampField(allow_null=True)
    snippet = serializers.CharField(help_text="Plain text.")
    snippet_html = serializers.CharField(help_text="Escaped, with matches in <em>.")
    external_type = LabelSerializer(allow_null=True)

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {"source": LabelSerializer(allow_null=True)}


class LabelCountSerializer(LabelSerializer):
    count = serializers.IntegerField()


class CountsSerializer(serializers.Serializer):
    sources = LabelCountSerializer(many=True)
    types = LabelCountSerializer(many=True)


class UnifiedReplySerializer(serializers.Serializer):
    results = UnifiedResultSerializer(many=True)
    total = serializers.IntegerField()
    total_is_estimate = serializers.BooleanField()
    corrected_query = serializers.CharField(allow_null=True)
    counts = CountsSerializer()
    meta = paging.MetaSerializer()
    links = paging.LinksSerializer()
