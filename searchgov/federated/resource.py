"""List, read, create, change and delete, each wrapped in the resource's name."""

from typing import Any, ClassVar

from django.db.models import QuerySet
from drf_spectacular.helpers import forced_singular_serializer
from drf_spectacular.utils import extend_schema, extend_schema_view, inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from indexing.records.writing import taking_turns
from searchgov.federated import paging
from searchgov.federated.base import Endpoint
from searchgov.federated.errors import ErrorSerializer

REFUSALS = {"4XX": inline_serializer("Errors", {"errors": ErrorSerializer(many=True)})}


class TimestampField(serializers.DateTimeField):
    def __init__(self, **options: Any) -> None:
        super().__init__(format="%Y-%m-%dT%H:%M:%SZ", **options)


class Resource(Endpoint):
    noun: ClassVar[str]
    shown_as: ClassVar[type[serializers.Serializer]]
    list_parameters: ClassVar[type[serializers.Serializer]] = paging.ListParameters
    id_field = "ulid"
    page_size = 1000  # some jobs read only the first page of sources and types

    def rows(self) -> QuerySet:
        """All that the key may reach."""
        raise NotImplementedError

    def write(self, sent: dict[str, Any], row: Any = None) -> Any:
        """Check what was sent, and store it as a new row or over the given one."""
        raise NotImplementedError

    def remove(self, row: Any) -> None:
        raise NotImplementedError

    def list(self, request: Request, **path: str) -> Response:
        asked = self.parameters(self.list_parameters)
        rows, around = paging.page_of(request, self.rows(), asked, self.page_size)
        return Response({f"{self.noun}s": self.shown_as(rows, many=True).data, **around})

    def retrieve(self, request: Request, **path: str) -> Response:
        return self._show(self._row())

    def create(self, request: Request, **path: str) -> Response:
        sent = self.unwrap(self.noun)
        with taking_turns(self.key.agency_id):
            return self._show(self.write(sent), status=201)

    def update(self, request: Request, **path: str) -> Response:
        sent = self.unwrap(self.noun)
        with taking_turns(self.key.agency_id):
            return self._show(self.write(sent, self._row()))

    def destroy(self, request: Request, **path: str) -> Response:
        with taking_turns(self.key.agency_id):
            self.remove(self._row())
        return Response(status=204)

    def _row(self) -> Any:
        row = self.rows().filter(**{self.id_field: self.kwargs["id"]}).first()
        if row is None:
            raise NotFound(f"There is no {self.noun.replace('_', ' ')} with this id.")
        return row

    def _show(self, row: Any, status: int = 200) -> Response:
        return Response({self.noun: self.shown_as(row).data}, status)


def described(sent_as: type[serializers.Serializer] | None = None) -> Any:
    """Puts a Resource's operations in the OpenAPI description."""

    def describe(view: type[Resource]) -> Any:
        noun, name = view.noun, view.noun.title().replace("_", "")
        body = inline_serializer(f"{name}Body", {noun: (sent_as or view.shown_as)()})
        one = inline_serializer(f"{name}Reply", {noun: view.shown_as()})
        around = {"meta": paging.MetaSerializer(), "links": paging.LinksSerializer()}
        many = inline_serializer(f"{name}List", {f"{noun}s": view.shown_as(many=True), **around})

        def operation(verb: str, status: int, reply: Any, **more: Any) -> Any:
            replies: dict[Any, Any] = {status: reply, **REFUSALS}
            return extend_schema(f"{verb}_{noun}", responses=replies, tags=[f"{noun}s"], **more)

        return extend_schema_view(
            list=operation(
                "list",
                200,
                forced_singular_serializer(type(many)),
                parameters=[view.list_parameters],
            ),
            retrieve=operation("read", 200, one),
            create=operation("create", 201, one, request=body),
            update=operation("update", 200, one, request=body),
            destroy=operation("delete", 204, None),
        )(view)

    return describe
