"""The end of a run: apply or hold its staged changes, finish its report and tell the owner."""

from django.db import connection
from django.utils import timezone

from indexing import reasons
from indexing.crawl import holds
from indexing.crawl.plan import redirect_targets
from indexing.models import Crawl, Page, Visit
from indexing.report.advice import advice
from indexing.report.sending import mail_if_wanted
from indexing.signals import crawl_ended

State = Crawl.State
BLOCKED = "The site turns our crawler away. Have it allowed; the pages in the results stay there."


def settle(crawl: Crawl) -> None:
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
    crawl_ended.send(None, crawl=crawl)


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
    before, after = reasons.detail("duplicate", "\0").split("\0")
    with connection.cursor() as cursor:
        cursor.execute(
            """
            UPDATE indexing_visit visit
            SET reason = 'duplicate', detail = %s || copy.original || %s
            FROM (
                SELECT id, url, first_value(url) OVER (
                    PARTITION BY fingerprint ORDER BY length(url), url) AS original
                FROM indexing_page JOIN indexing_content ON page_id = id WHERE crawler_id = %s
            ) copy
            WHERE crawl_id = %s AND page_id = copy.id AND copy.url <> copy.original
                AND reason = '' AND staged IS NULL
            """,
            [before, after, crawl.crawler_id, crawl.pk],
        )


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
