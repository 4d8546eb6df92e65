"""The end of a run: apply or hold its staged changes, finish its report and tell the owner."""

from itertools import islice

from django.db import connection
from django.db.models.functions import Length
from django.utils import timezone

from indexing import bulk, reasons
from indexing.crawl import frontier, holds
from indexing.crawl.plan import redirect_targets
from indexing.models import Crawl, Page, Visit
from indexing.report.advice import advice
from indexing.report.sending import mail_if_wanted
from indexing.signals import crawl_ended

State = Crawl.State
FEW_VISITS = 500
BLOCKED = "The site turns our crawler away. Have it allowed; the pages in the results stay there."


def settle(crawl: Crawl) -> None:
    _tell_planner_of(crawl)
    _keep_redirect_targets(crawl)
    lost = holds.losses(crawl)
    held_because = holds.reason_to_hold(crawl, lost)
    holds.apply(holds.staged(crawl).exclude(pk__in=lost if held_because else []))
    _mark_duplicates(crawl)
    _mark_redirect_loops(crawl)
    crawl.notes += advice(crawl)
    if held_because:
        end(crawl, State.HELD, f"{held_because}\n{crawl.problem}".strip())
    elif failure := _failure(crawl):
        end(crawl, State.FAILED, f"{failure}\n{crawl.problem}".strip())
    else:
        end(crawl, State.FINISHED, crawl.problem)


def end(crawl: Crawl, state: State, problem: str = "") -> None:
    unvisited = crawl.visits.filter(outcome="")
    reason = "not_verified" if not crawl.verified_urls and state == State.FAILED else "cancelled"
    unvisited.update(outcome=Visit.Outcome.SKIPPED, reason=reason, detail=reasons.detail(reason))
    crawl.state, crawl.problem, crawl.finished_at = state, problem, timezone.now()
    crawl.save()
    if state != State.CANCELLED:
        mail_if_wanted(crawl)
    crawl_ended.send(None)


def _tell_planner_of(crawl: Crawl) -> None:
    """PostgreSQL takes a run that it has not counted for a few rows, and joins them in n² steps."""
    if crawl.visits.count() > FEW_VISITS:
        with connection.cursor() as cursor:
            cursor.execute(
                "ANALYZE (SKIP_LOCKED) indexing_visit (crawl_id, kind, page_id, reason, change),"
                " indexing_page (crawler_id, listed_in, status)"
            )


def _keep_redirect_targets(crawl: Crawl) -> None:
    """A page has not left the sitemap if what is listed in its place redirects to it."""
    kept = holds.staged(crawl).filter(redirect_targets(crawl), reason="left_sitemap")
    kept.update(outcome=Visit.Outcome.UNCHANGED, reason="", detail="", change="", staged=None)


def _is_turned_away(crawl: Crawl) -> bool:
    """Most of the site refuses us, or has just begun to. Private pages that we retry do not."""
    visits, pages = crawl.visits.filter(kind=Visit.Kind.PAGE), crawl.crawler.pages.all()
    refused = visits.filter(reason="forbidden")
    newly = refused.filter(change=Visit.Change.BROKE, page__status=Page.Status.INDEXED)
    shares = [(newly, visits), (pages.filter(reason="forbidden"), pages)]
    return refused.exists() and any(part.count() > max(of.count() / 2, 2) for part, of in shares)


def _failure(crawl: Crawl) -> str:
    visits = crawl.visits.filter(kind=Visit.Kind.PAGE)
    is_full = crawl.extent != Crawl.Extent.LISTED
    if is_full and _is_turned_away(crawl):
        crawl.is_blocked = True
        return BLOCKED
    if visits.filter(outcome__in=[Visit.Outcome.INDEXED, Visit.Outcome.UNCHANGED]).exists():
        return ""
    if visits.filter(reason="host_unavailable").exists():
        return reasons.detail("host_unavailable")
    if is_full and not crawl.crawler.pages.filter(status=Page.Status.INDEXED).exists():
        refused = visits.exclude(reason="redirected").order_by("priority", "url").first()
        crawl.is_blocked |= bool(refused and refused.reason in ("robots", "forbidden"))
        return "No page could be indexed. " + (f"{refused}: {refused.detail}" if refused else "")
    return ""


def _mark_duplicates(crawl: Crawl) -> None:
    """For the report alone. All copies stay indexed: each may be the only one in some scope."""
    visits = crawl.visits.filter(reason="", staged__isnull=True, page__content__isnull=False)
    rows = visits.values_list("pk", "url", "page__content__fingerprint").iterator()
    copied: dict[int, str] = {}  # so that a text at thousands of addresses is looked up once
    while batch := list(islice(rows, frontier.BATCH)):
        texts = {text for *_, text in batch if text not in copied}
        alike = crawl.crawler.pages.filter(content__fingerprint__in=texts)
        shortest_last = alike.order_by(-Length("url"), "-url")
        originals = dict(shortest_last.values_list("content__fingerprint", "url"))
        copies = []
        for pk, url, text in batch:
            if (original := copied.get(text) or originals.get(text, url)) != url:
                copied[text], detail = original, reasons.detail("duplicate", original)
                copies.append(Visit(pk=pk, reason="duplicate", detail=detail))
        bulk.update(copies, ["reason", "detail"])


def _mark_redirect_loops(crawl: Crawl) -> None:
    redirects = crawl.visits.filter(reason="redirected", outcome=Visit.Outcome.SKIPPED)
    moves = dict(redirects.values_list("url", "page__moved_to"))

    def loops(url: str) -> bool:
        seen = set()
        while url in moves and url not in seen:
            seen.add(url)
            url = moves[url]
        return url in seen

    looping = list(filter(loops, moves))
    why = {"reason": "bad_redirect", "detail": reasons.detail("bad_redirect")}
    redirects.filter(url__in=looping).update(outcome=Visit.Outcome.FAILED, **why)
    crawl.crawler.pages.filter(url__in=looping).update(status=Page.Status.FAILED, **why)
