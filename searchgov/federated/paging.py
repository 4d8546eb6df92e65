"""Cursor paging. A cursor is a row's id, or a rank, spelt so that it needs no escaping."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import remove_query_param, replace_query_param

SIZE, AFTER, BEFORE = "page[size]", "page[after]", "page[before]"


def cursor(position: int) -> str:
    return f"c{position:x}"


class CursorField(serializers.RegexField):
    def __init__(self) -> None:
        messages: Any = {"invalid": "Use a cursor from an earlier reply."}
        super().__init__(r"^c[0-9a-f]{1,15}$", required=False, error_messages=messages)

    def run_validation(self, data: Any = serializers.empty) -> int:
        return int(super().run_validation(data)[1:], 16)


class ForwardParameters(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        size = serializers.IntegerField(min_value=1, required=False)
        return super().get_fields() | {SIZE: size, AFTER: CursorField()}


class ListParameters(ForwardParameters):
    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {BEFORE: CursorField()}


class MetaSerializer(serializers.Serializer):
    has_more = serializers.BooleanField()
    after_cursor = serializers.CharField(allow_null=True)
    before_cursor = serializers.CharField(allow_null=True)


class LinksSerializer(serializers.Serializer):
    next = serializers.CharField(allow_null=True)


def envelope(
    request: Request, positions: list[int], has_more: bool, has_next: bool
) -> dict[str, Any]:
    """`meta`, and `links` for the clients that follow only those."""
    before, after = (cursor(positions[0]), cursor(positions[-1])) if positions else (None, None)
    url = remove_query_param(request.build_absolute_uri(), BEFORE)
    return {
        "meta": {"has_more": has_more, "after_cursor": after, "before_cursor": before},
        "links": {"next": replace_query_param(url, AFTER, after) if after and has_next else None},
    }


def page_of(
    request: Request, rows: QuerySet, asked: dict[str, Any], largest: int
) -> tuple[list[Any], dict[str, Any]]:
    """In order of creation, so that a job may change or delete rows while it pages."""
    size = min(asked.get(SIZE, largest), largest)
    rows = rows.filter(pk__gt=asked.get(AFTER, 0)).order_by("pk")
    backwards = BEFORE in asked
    if backwards:
        rows = rows.filter(pk__lt=asked[BEFORE]).reverse()
    found = list(rows[: size + 1])
    shown = sorted(found[:size], key=lambda row: row.pk)
    has_more = len(found) > size
    return shown, envelope(request, [row.pk for row in shown], has_more, has_more or backwards)
