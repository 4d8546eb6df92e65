"""Adding a batch of searches and clicks to the log's totals."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

import orjson
from django.db import connection, models, transaction

from indexing.analysis.counts import term_key, unpack
from indexing.models import Content
from ranking.log.privacy import REDACTED, redact, visitor_number
from ranking.models import AnsweredQuery, QueryDay, SiteDay, Vote
from ranking.query import parse
from tenants.addresses import is_web_url, url_key
from tenants.models import SearchSite

COUNTS = ("searches", "no_results", "clicks")
ADD_COUNTS = ", ".join(f"{name} = stored.{name} + excluded.{name}" for name in COUNTS)
ADD_VISITORS = (
    "day = excluded.day,"
    " visitors = ARRAY(SELECT DISTINCT unnest(stored.visitors || excluded.visitors))"
    " WHERE stored.day < excluded.day OR NOT stored.visitors @> excluded.visitors"
)


class Event(NamedTuple):
    site: SearchSite
    query: str
    address: str
    has_results: bool = False
    clicked: str | None = None  # the URL, if this is a click and not a search


@transaction.atomic
def write(events: Sequence[Event]) -> None:
    sites = SearchSite.objects.filter(pk__in={event.site.pk for event in events})
    today = {site.pk: site.agency.today for site in sites.select_related("agency")}
    redacted = {query: redact(query) for query in {event.query for event in events}}
    events = [event._replace(query=redacted[event.query]) for event in events]
    events = [event for event in events if event.query and event.site.pk in today]
    by_site: dict[tuple, Counter] = defaultdict(Counter)
    by_query: dict[tuple, Counter] = defaultdict(Counter)
    visitors: dict[tuple, set[int]] = defaultdict(set)
    for (site, query, address, has_results, clicked), times in Counter(events).items():
        searched = clicked is None
        counts = (searched, searched and not has_results, not searched)
        for totals in by_site[site.pk,], by_query[site.pk, query]:
            totals.update(dict(zip(COUNTS, (times * count for count in counts), strict=True)))
        if has_results and REDACTED not in query:
            visitors[site.pk, query].add(visitor_number(address, site.pk, query))
    answered = {key: {"visitors": list(numbers)} for key, numbers in visitors.items()}
    _upsert(SiteDay, by_site, today, ADD_COUNTS)
    _upsert(QueryDay, by_query, today, ADD_COUNTS)
    _upsert(AnsweredQuery, answered, today, ADD_VISITORS)
    votes = [
        Vote(site_id=site_id, url_key=key, visitor=visitor, day=today[site_id])
        for site_id, key, visitor in sorted(set(_votes(events)))
    ]
    Vote.objects.bulk_create(votes, ignore_conflicts=True)


def _votes(events: Sequence[Event]) -> Iterator[tuple[int, str, int]]:
    """Anyone can report a click, so it counts only for a page that has a word of the query."""
    clicks = [(e, url_key(e.clicked)) for e in events if e.clicked and is_web_url(e.clicked)]
    pages = Content.objects.filter(page__url_key__in={key for _, key in clicks})
    terms: dict[str, set[int]] = defaultdict(set)
    for key, packed in pages.values_list("page__url_key", "terms"):
        terms[key].update(unpack(bytes(packed))[1]["key"].tolist())
    for (site, query, address, *_), key in clicks:
        if any(term_key(word.term) in terms[key] for word in parse(query, site.language).keywords):
            yield site.pk, key, visitor_number(address, site.pk, key)


def _upsert(
    model: type[models.Model], rows: dict[tuple, Any], today: dict[int, date], update: str
) -> None:
    """`rows` are keyed on (site id,) or (site id, query). The ORM can replace, but not add."""
    if not rows:
        return
    # In one order, so that two web processes cannot deadlock.
    records = [
        {"day": today[key[0]], **dict(zip(("site_id", "query"), key, strict=False)), **rows[key]}
        for key in sorted(rows)
    ]
    table, columns = model._meta.db_table, ", ".join(records[0])
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} AS stored ({columns})"
            f" SELECT {columns} FROM json_populate_recordset(NULL::{table}, %s)"
            f" ON CONFLICT ON CONSTRAINT {model._meta.constraints[0].name} DO UPDATE SET {update}",
            [orjson.dumps(records).decode()],
        )
