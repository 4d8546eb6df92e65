"""One result list over an agency's crawled pages and records."""

from html import escape
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from indexing.models import Page
from ranking.profile import agency_profile
from ranking.request import MAX_RESULTS, SearchRequest
from ranking.results import MARK_END, MARK_START, Hit, Results
from ranking.search import search
from searchgov.federated import paging
from searchgov.federated.base import Endpoint
from searchgov.federated.resource import REFUSALS
from searchgov.federated.search_fields import SearchParameters, UnifiedReplySerializer
from searchgov.public.rows import unmarked
from tenants.languages import main_language
from tenants.models import Source, Type

DEFAULT_PAGE_SIZE = 10
MAX_PAGE_SIZE = 50
# Our content has no category, section or topic, so nothing that these narrow is left.
NARROWS = {"category_ids": "ARTICLE", "section_ids": "ARTICLE", "topic_ids": "POST"}


class UnifiedSearch(Endpoint):
    @extend_schema(
        "unified_search",
        parameters=[SearchParameters],
        responses={200: UnifiedReplySerializer, **REFUSALS},
        tags=["unified search"],
    )
    def retrieve(self, request: Request) -> Response:
        """Search all that the agency owns or, with `site`, what that site shows."""
        asked = self.parameters(SearchParameters)
        sources = self.key.sources().in_bulk()
        types = Type.objects.filter(agency=self.key.agency_id).in_bulk()
        offset = min(asked.get(paging.AFTER, 0), MAX_RESULTS)
        size = min(asked.get(paging.SIZE, DEFAULT_PAGE_SIZE), MAX_PAGE_SIZE)
        handle = asked.get("site")
        wanted = SearchRequest(
            profile=self.own_site(handle) if handle else agency_profile(self.key.agency_id),
            query=asked.get("query", ""),
            offset=offset,
            limit=min(size, MAX_RESULTS - offset),
            languages=tuple(sorted(set(map(main_language, asked["locales"])))),
            user_segments=tuple(asked.get("user_segment_ids", ())),
            filters=self._filters(asked, sources, types),
            facets=("source", "type"),
            # Spellings are drawn from all of the agency's pages.
            correct_spelling=self.key.source_id is None,
        )
        possible = all(values for _, values in wanted.filters)
        found = search(wanted) if possible else Results([], 0)

        changed = Page.objects.filter(pk__in=[hit.page_id for hit in found.hits])
        changed_at = dict(changed.values_list("pk", "changed_at"))
        end = offset + len(found.hits)
        has_more = bool(found.hits) and end < min(found.total, MAX_RESULTS)
        reply = {
            "results": [_result(hit, sources, types, changed_at) for hit in found.hits],
            "total": found.total,
            "total_is_estimate": found.is_about,
            "corrected_query": found.corrected or None,
            "counts": {
                "sources": _counts(found.facets.get("source", {}), sources),
                "types": _counts(found.facets.get("type", {}), types),
            },
            **paging.envelope(request, [offset, end] if found.hits else [], has_more, has_more),
        }
        return Response(UnifiedReplySerializer(reply).data)

    def _filters(self, asked: Any, sources: dict[int, Source], types: dict[int, Type]) -> Any:
        """A filter without values is one that nothing passes."""
        kinds = set(asked.get("content_types", Type.StandsFor.values))
        kinds -= {kind for name, kind in NARROWS.items() if name in asked}
        source_ids = asked.get("external_source_ids", asked.get("external_source_id"))
        type_ids = asked.get("external_type_ids")
        filters = []
        if source_ids or self.key.source_id:
            filters.append(("source", _chosen(sources.values(), source_ids)))
        if type_ids or kinds != set(Type.StandsFor.values):
            of_kind = [one for one in types.values() if one.stands_for in kinds]
            filters.append(("type", _chosen(of_kind, type_ids)))
        return tuple(filters)


def _chosen(labels: Any, ulids: list[str] | None) -> tuple[str, ...]:
    return tuple(str(label.pk) for label in labels if not ulids or label.ulid in ulids)


def _result(hit: Hit, sources: Any, types: Any, changed_at: Any) -> dict[str, Any]:
    # A portal site also finds other agencies' public pages, whose labels are theirs.
    kind = types.get(hit.type_id)
    return {
        "title": unmarked(hit.title),
        "type": kind.stands_for if kind else Type.StandsFor.EXTERNAL_RECORD,
        "url": hit.url,
        "updated_at": hit.updated or changed_at.get(hit.page_id) or hit.published,
        "snippet": unmarked(hit.snippet),
        "snippet_html": escape(hit.snippet).replace(MARK_START, "<em>").replace(MARK_END, "</em>"),
        "source": sources.get(hit.source_id),
        "external_type": kind,
    }


def _counts(counts: dict[str, int], labels: Any) -> list[dict[str, Any]]:
    found = ((labels.get(int(pk)), count) for pk, count in counts.items())
    return [{"ulid": one.ulid, "name": one.name, "count": count} for one, count in found if one]
