"""Writing a batch of page readings to the database."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from indexing import bulk, store
from indexing.crawl import likeness
from indexing.crawl.links import Links
from indexing.crawl.reading import Reading
from indexing.crawl.run import Run
from indexing.crawl.verdicts import Verdict, judge
from indexing.models import Content, Crawl, Page, Visit

VISIT_FIELDS = ["outcome", "reason", "detail", "http_status", "change", "visited_at", "staged"]

# A page, its new field values, and any new content.
Change = tuple[Page, dict[str, Any], dict[str, Any] | None]


def record_pages(
    run: Run, crawl: Crawl, links: Links, readings: list[tuple[Visit, Reading]]
) -> None:
    """`crawl` is the run's row, locked by the caller."""
    hubs = links.add(readings)
    # As they are now: staff or another run may have changed them during the fetch.
    pages = Page.objects.in_bulk([visit.page_id for visit, _ in readings])
    judged = []
    for visit, reading in readings:
        if visit.page_id not in pages:  # forgotten meanwhile, and its visit with it
            continue
        page = visit.page = pages[visit.page_id]
        verdict = judge(run, page, reading, gave_links=visit.url in hubs)
        visit.outcome, visit.change = verdict.outcome, verdict.change
        visit.reason = verdict.page.get("reason", page.reason)
        visit.detail = verdict.page.get("detail", page.detail)
        visit.http_status, visit.visited_at = reading.http_status, timezone.now()
        judged.append((visit, page, reading, verdict))

    updated = [page.pk for _, page, _, verdict in judged if verdict.change == Visit.Change.UPDATED]
    served = Content.objects.only("own_title", "body").in_bulk(updated)
    changes: list[Change] = []
    tallies = Counter(crawl.tallies)
    for visit, page, reading, verdict in judged:
        tallies.update(verdict.tallies)
        if page.status == Page.Status.INDEXED and reading.looks_blocked:
            tallies["looks_blocked"] += 1
        if _may_destroy(verdict, served.get(page.pk)):
            visit.staged = _staged(page, verdict, served.get(page.pk))
            changes.append((page, {"next_visit_at": None}, None))
        else:
            changes.append((page, verdict.page, verdict.content))
    apply_changes(changes)
    bulk.update([visit for visit, _ in readings], VISIT_FIELDS)
    if tallies != Counter(crawl.tallies):
        crawl.tallies = dict(tallies)
        crawl.save(update_fields=["tallies"])


def apply_changes(changes: Sequence[Change]) -> None:
    for page, fields, _ in changes:
        for name, value in fields.items():
            setattr(page, name, value)
    names = {name for _, fields, _ in changes for name in fields}
    bulk.update([page for page, _, _ in changes], names)
    store.publish([store.content_for(page, content) for page, _, content in changes if content])
    store.withdraw(page.pk for page, _, _ in changes if page.status == Page.Status.REMOVED)


def _may_destroy(verdict: Verdict, old: Content | None) -> bool:
    if verdict.content and old and old.body:
        return likeness.is_rewritten(old.body, verdict.content["body"])
    return verdict.outcome == Visit.Outcome.REMOVED


def _staged(page: Page, verdict: Verdict, old: Content | None) -> dict[str, Any]:
    """Only the end of the run can tell a rewritten page from one of many made identical."""

    def hashes(title: str, body: str) -> list[str]:
        return [likeness.digest(body), likeness.template_hash(page.url, title, body)]

    new, pairs = verdict.content, []
    if old and new and new["body"]:
        after, before = hashes(new["title"], new["body"]), hashes(old.own_title, old.body)
        pairs = list(zip(after, before, strict=True))
    return {"page": verdict.page, "content": new, "hashes": pairs}
