"""The OpenAPI description of the public APIs. No request passes through these serializers."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers

from ranking.request import MAX_QUERY_CHARACTERS, MAX_RESULTS
from searchgov.public.parameters import DEFAULT_LIMIT, FILTERS, MAX_LIMIT

MODULE_CODES = (
    *("I14Y", "SRCH", "BOOS", "AIDOC", "QRTD", "BBG", "BWEB", "BSPEL", "FRDOC", "IMAG", "JOBS"),
    *("LOVER", "MEDL", "NEWS", "NIMAG", "OASIS", "OSPEL", "OVER", "SPEL", "SREL", "VIDS"),
)
TAGS = ["Search"]


def _text(name: str, description: str, **more: Any) -> OpenApiParameter:
    return OpenApiParameter(name, more.pop("type", str), description=description, **more)


def _number(name: str, description: str, low: int, high: int, default: int) -> OpenApiParameter:
    schema = {"type": "integer", "minimum": low, "maximum": high, "default": default}
    return _text(name, description, type=schema)


def _texts() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False)


class Result(serializers.Serializer):
    title = serializers.CharField(help_text="Plain text. U+E000 and U+E001 surround matches.")
    url = serializers.CharField()
    snippet = serializers.CharField(help_text="Marked like the title.")
    publication_date = serializers.DateField(allow_null=True)
    thumbnail_url = serializers.CharField(allow_null=True)
    source = serializers.CharField()  # type: ignore[assignment]
    type = serializers.CharField()
    updated_date = serializers.DateField(required=False, help_text="With include_facets.")
    audience = serializers.CharField(required=False)
    content_type = serializers.CharField(required=False)
    mime_type = serializers.CharField(required=False)
    file_type = serializers.CharField(required=False)
    tags = _texts()
    searchgov_custom1 = _texts()
    searchgov_custom2 = _texts()
    searchgov_custom3 = _texts()


class Bucket(serializers.Serializer):
    agg_key = serializers.CharField()
    doc_count = serializers.IntegerField()


class Web(serializers.Serializer):
    total = serializers.IntegerField()
    next_offset = serializers.IntegerField(allow_null=True)
    spelling_correction = serializers.CharField(
        allow_null=True, help_text="The spelling that was searched in place of the query."
    )
    results = Result(many=True)
    include_facets = serializers.BooleanField(required=False)
    aggregations = serializers.ListField(
        child=serializers.DictField(child=Bucket(many=True)), required=False, allow_null=True
    )


class ExtraLink(serializers.Serializer):
    title = serializers.CharField()
    url = serializers.CharField()


class TextBestBet(ExtraLink):
    id = serializers.IntegerField()
    description = serializers.CharField()
    links = ExtraLink(many=True, required=False)


class SearchReply(serializers.Serializer):
    query = serializers.CharField(required=False)
    web = Web(required=False)
    text_best_bets = TextBestBet(many=True, required=False)
    route_to = serializers.CharField(required=False, help_text="Alone, for a routed query.")


class SearchErrors(serializers.Serializer):
    errors = _texts()  # type: ignore[assignment]


_MESSAGES = {"type": "array", "items": {"type": "string"}}
_OUTAGES = {429: "Too many requests. See Retry-After.", 503: "Unavailable. See Retry-After."}
_SITE = [
    _text("affiliate", "The site's handle.", required=True),
    _text("access_key", "The site's access key.", required=True),
]


def _refusals(shape: Any, reasons: dict[int, str]) -> dict[int, OpenApiResponse]:
    return {status: OpenApiResponse(shape, why) for status, why in (reasons | _OUTAGES).items()}


results = extend_schema(
    summary="Search a site",
    description="Search.gov's results API. Its modules that we lack are present as empty lists.",
    tags=TAGS,
    parameters=[
        *_SITE,
        _text("query", f"Words and operators, in at most {MAX_QUERY_CHARACTERS} characters."),
        _text("query_quote", "An exact phrase."),
        _text("query_or", "Any of these words."),
        _text("query_not", "None of these words."),
        _number("limit", "How many results.", 1, MAX_LIMIT, DEFAULT_LIMIT),
        _number("offset", "How many to skip.", 0, MAX_RESULTS, 0),
        _text("sort_by", "The order.", enum=["relevance", "date"]),
        _text("sitelimit", "Only these hosts or folders, separated by spaces."),
        _text("siteexclude", "Not these hosts or folders."),
        _text("filetype", "Only this kind of file, such as pdf."),
        _text("dc", "A collection's number, at /api/v2/search/docs only.", type=int),
        _text("enable_highlighting", "Mark matching words.", type=bool, default=True),
        _text("include_facets", "Add counts and each result's fields.", type=bool, default=False),
        *(_text(name, "Any of these values, separated by commas.") for name in FILTERS),
        *(
            _text(f"{field}_{end}", "Includes this day.", type=OpenApiTypes.DATE)
            for field in ("created", "updated")
            for end in ("since", "until")
        ),
    ],
    responses={200: SearchReply, **_refusals(SearchErrors, {400: "A bad parameter or key."})},
)
click = extend_schema(
    summary="Report a click on a result",
    description="The parameters may also be sent as a form or as JSON.",
    tags=TAGS,
    request=None,
    parameters=[
        *_SITE,
        _text("query", "What was searched.", required=True),
        _text("url", "The result's address.", required=True),
        _text("position", "Its place in the list, from 1.", type=int, required=True),
        _text("module_code", "BOOS for a best bet, else I14Y.", enum=MODULE_CODES, required=True),
    ],
    responses={
        200: OpenApiResponse(description="Recorded."),
        **_refusals(_MESSAGES, {400: "A bad parameter.", 401: "A wrong access key."}),
    },
)
type_ahead = extend_schema(
    summary="Suggest searches",
    description="The body is empty if q is blank, the site is unknown or its type-ahead is off.",
    tags=TAGS,
    parameters=[
        _text("name", "The site's handle."),
        _text("aid", "The site's number, in place of its handle.", type=int),
        _text("q", "What has been typed so far."),
        _text("extras", "Any value gives objects, with best bets among them."),
        _text("callback", "A function to call, for JSONP."),
    ],
    responses={
        200: {"type": "array", "items": {"oneOf": [{"type": "string"}, {"type": "object"}]}},
        **_refusals(SearchErrors, {400: "A bad callback name."}),
    },
)
