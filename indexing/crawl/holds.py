"""Changes that destroy text are staged, and wait for a person when there are too many."""

from collections import Counter, defaultdict
from itertools import islice

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat

from indexing import reasons
from indexing.crawl.recording import Change, apply_changes
from indexing.fetch.fetcher import MAX_REDIRECTS
from indexing.models import Content, Crawl, Crawler, Page, Visit
from tenants.models import AuditEntry

MAX_LOST_SHARE = 0.25
MIN_LOST = 10


def staged(crawl: Crawl) -> QuerySet[Visit]:
    return crawl.visits.filter(staged__isnull=False)


def losses(crawl: Crawl) -> list[int]:
    """The visits that would remove a page, blank it or make it identical to others."""
    rows = list(staged(crawl).values_list("pk", "staged__hashes"))
    origins = defaultdict(set)
    for _, hashes in rows:
        for new, old in hashes:
            origins[new].add(old)
    moved = _redirected(crawl) | _copied(crawl)
    return [
        pk
        for pk, hashes in rows
        if pk not in moved and (not hashes or any(len(origins[new]) > 1 for new, _ in hashes))
    ]


def _redirected(crawl: Crawl) -> set[int]:
    """The staged visits whose redirects end at an indexed page."""
    pages = crawl.crawler.pages
    rows = staged(crawl).values_list("pk", "url", "staged__page__moved_to")
    leaving = {url: (pk, target) for pk, url, target in rows if target}
    if not leaving:
        return set()
    onward = dict(pages.exclude(moved_to="").values_list("url", "moved_to"))
    ends = dict(leaving.values())
    for _ in range(MAX_REDIRECTS):
        ends = {pk: onward.get(url, url) for pk, url in ends.items()}
    # Many pages sent to one address is a maintenance notice or a login, not a move.
    few = {url for url, count in Counter(ends.values()).items() if count < MIN_LOST}
    served = pages.filter(status=Page.Status.INDEXED, url__in=few.difference(leaving))
    arrived = set(served.values_list("url", flat=True))
    return {pk for pk, url in ends.items() if url in arrived}


def _copied(crawl: Crawl) -> set[int]:
    """The staged removals whose text this run indexed at a new address."""
    copies = Content.objects.filter(
        fingerprint=OuterRef("page__content__fingerprint"),
        page__visits__crawl=crawl,
        page__visits__change=Visit.Change.NEW,
    )
    removals = staged(crawl).filter(Exists(copies), outcome=Visit.Outcome.REMOVED)
    return set(removals.values_list("pk", flat=True))


def reason_to_hold(crawl: Crawl, lost: list[int]) -> str:
    served = Q(page__status=Page.Status.INDEXED) & ~Q(change=Visit.Change.NEW)
    checked = crawl.visits.filter(served).count()
    # A page that left the sitemap is one of all that were listed, not of the few that were due.
    unlisted = crawl.visits.filter(served).exclude(page__listed_in=crawl.pk)
    unlisted = unlisted.filter(left_sitemap=True)
    lost_unlisted = unlisted.filter(pk__in=lost).count()
    listed = crawl.crawler.pages.filter(status=Page.Status.INDEXED, listed_in=crawl.pk)
    seen = checked + listed.exclude(visits__crawl=crawl).count()
    if 2 * crawl.tallies.get("looks_blocked", 0) > checked:
        crawl.is_blocked = True
        return (
            "Most pages answered with no text and a noindex tag, as a firewall's challenge does. "
            "Have our crawler allowed, then reject these changes and crawl again."
        )
    for count, among in [
        (len(lost) - lost_unlisted, checked - unlisted.count()),
        (len(lost), seen),
    ]:
        if count >= MIN_LOST and count > MAX_LOST_SHARE * among:
            return (
                f"This run would remove, blank or make identical {count:,} of the {among:,} pages "
                "that it checked. An outage, a firewall page or a cut-off sitemap looks like this."
            )
    return ""


def apply(visits: QuerySet[Visit]) -> None:
    # A page fetched again since has newer evidence than this.
    current = visits.exclude(page__fetched_at__gt=F("visited_at")).select_related("page")
    rows = current.iterator(100)
    while batch := list(islice(rows, 100)):
        apply_changes([_change(visit) for visit in batch])
    visits.update(staged=None)


def _change(visit: Visit) -> Change:
    assert visit.page and visit.staged
    return visit.page, visit.staged["page"], visit.staged["content"]


def approve(crawl: Crawl, actor: object) -> None:
    with transaction.atomic():
        _decide(crawl, actor, "Approved the held changes.")
        apply(staged(crawl))


def reject(crawl: Crawl, actor: object) -> None:
    with transaction.atomic():
        _decide(crawl, actor, "Rejected the held changes.")
        discard(crawl)


def supersede(crawler: Crawler) -> None:
    """A new run looks at the held pages again, and holds them again if nothing has changed."""
    for crawl in crawler.crawls.filter(state=Crawl.State.HELD):
        _decide(crawl, "the next run", "Set the held changes aside to check them again.")
        discard(crawl)


def discard(crawl: Crawl) -> None:
    staged(crawl).update(
        outcome=Visit.Outcome.SKIPPED,
        reason="kept",
        detail=Concat(Value(reasons.detail("kept")), "detail", output_field=TextField()),
        change="",
        staged=None,
    )


def _decide(crawl: Crawl, actor: object, decision: str) -> None:
    crawl.state, crawl.problem = Crawl.State.FINISHED, ""
    crawl.notes = [f"{decision[:-1]} ({actor}).", *crawl.notes]
    held = Crawl.objects.filter(pk=crawl.pk, state=Crawl.State.HELD)
    if not held.update(state=crawl.state, problem="", notes=crawl.notes):
        crawl.refresh_from_db()
        raise ValidationError("This run has no held changes: they were decided or checked again.")
    AuditEntry.record(actor, crawl, decision)
