"""Results in the shape that Search.gov's API gives them."""

from datetime import UTC, datetime
from itertools import islice
from typing import Any

from ranking.best_bets import Recommendation
from ranking.facets import PERIOD_DAYS, period_start
from ranking.profile import Profile
from ranking.request import MAX_RESULTS, Facet, SearchRequest
from ranking.results import MARK_START, Hit, Results
from searchgov.public.answers import Answer
from searchgov.public.labels import label_name, named_counts
from searchgov.public.parameters import FILTERS
from searchgov.public.rows import unmarked

MAX_BUCKETS = 10
PLAIN_SNIPPET_LENGTH = 150
DATE_FACETS: dict[str, Facet] = {"created": "published", "changed": "updated"}
COUNTED = (*FILTERS.values(), *DATE_FACETS.values())
MODULES_WE_LACK: dict[str, tuple] = dict.fromkeys(
    (
        *("graphic_best_bets", "health_topics", "job_openings"),
        *("federal_register_documents", "related_search_terms"),
    ),
    (),
)


def results_json(answer: Answer, marked: bool) -> dict[str, Any]:
    request, results, bets = answer
    following = request.offset + request.limit
    web: dict[str, Any] = {
        "total": results.total,
        "next_offset": following if following < min(results.total, MAX_RESULTS) else None,
        "spelling_correction": results.corrected or None,
        "results": [_result(request, hit, marked) for hit in results.hits],
    }
    if request.facets:
        web["aggregations"] = _aggregations(request.profile, results) or None
    shown = [] if request.offset else [_best_bet(one, marked) for one in bets]
    return {"query": request.query, "web": web, "text_best_bets": shown, **MODULES_WE_LACK}


def _result(request: SearchRequest, hit: Hit, marked: bool) -> dict[str, Any]:
    snippet = hit.snippet if marked else unmarked(hit.snippet)
    if len(snippet) > PLAIN_SNIPPET_LENGTH and MARK_START not in snippet:
        snippet = _cut(snippet)
    result = {
        "title": hit.title if marked else unmarked(hit.title),
        "url": hit.url,
        "snippet": snippet,
        "publication_date": hit.published and hit.published.date(),
        "thumbnail_url": hit.image_url or None,
        "source": label_name(request.profile, "source", hit.source_id),
        "type": label_name(request.profile, "type", hit.type_id),
    }
    if request.facets:
        more = {name: getattr(hit, facet) for name, facet in FILTERS.items() if name not in result}
        more["updated_date"] = hit.updated and hit.updated.date()
        result |= {name: value for name, value in more.items() if value}
    return result


def _cut(text: str) -> str:
    room = text[: PLAIN_SNIPPET_LENGTH - len("...")]
    return f"{room.rpartition(' ')[0] or room}..."


def _best_bet(one: Recommendation, marked: bool) -> dict[str, Any]:
    text = one if marked else one.bet
    bet = {"id": one.bet.pk, "title": text.title, "url": one.bet.url}
    bet["description"] = text.description
    if one.links:
        bet["links"] = [{"title": link.title, "url": link.url} for link in one.links]
    return bet


def _aggregations(profile: Profile, results: Results) -> list[dict[str, Any]]:
    fields = {}
    for name, facet in FILTERS.items():
        counts = named_counts(profile, facet, results.facets.get(facet, {}))
        commonest = islice(counts.items(), MAX_BUCKETS)
        fields[name] = [{"agg_key": value, "doc_count": count} for value, count in commonest]
    for name, facet in DATE_FACETS.items():
        periods = results.facets.get(facet, {})
        found = (period for period in PERIOD_DAYS if periods.get(period))
        fields[name] = [_date_bucket(period, periods[period]) for period in found]
    return [{name: buckets} for name, buckets in fields.items() if buckets]


def _date_bucket(period: str, count: int) -> dict[str, Any]:
    bucket: dict[str, Any] = {"agg_key": f"Last {period.title()}", "doc_count": count}
    for end, moment in ("from", period_start(period)), ("to", datetime.now(UTC)):
        bucket[end] = int(moment.timestamp()) * 1000
        bucket[f"{end}_as_string"] = f"{moment.month}/{moment.day}/{moment.year}"
    return bucket
