"""What a reading means for its page: the row in the report, the page's state and its next visit."""

from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone

from indexing import reasons
from indexing.crawl import likeness, timetable
from indexing.crawl.reading import Reading
from indexing.crawl.run import Run
from indexing.models import Page, Visit

Outcome, Change, Status = Visit.Outcome, Visit.Change, Page.Status

# The only reasons that take a page out of the results. Any other leaves it there.
LASTING = {"redirected", "redirected_away", "unsupported_type"}
BY_RULE = {"out_of_scope", "not_allowed", "denied", "too_deep", "parameters", "left_sitemap"}
MENDABLE = {"not_found", "soft_404", "noindex", "robots"}  # looked at again soon
HUB_RUNS = 7


@dataclass
class Verdict:
    outcome: str
    page: dict[str, Any]  # the Page fields to change
    change: str = ""
    content: dict[str, Any] | None = None  # to publish
    tallies: list[str] = field(default_factory=list)


def judge(run: Run, page: Page, reading: Reading, gave_links: bool) -> Verdict:
    if reading.refusal:
        verdict = _refused(run, page, reading)
    elif reading.fields:
        verdict = _downloaded(run, page, reading, reading.fields)
    else:
        outcome = Outcome.UNCHANGED if page.status == Status.INDEXED else Outcome.SKIPPED
        verdict = Verdict(outcome, _next_visit(run, page, changed=False))
    is_hub = gave_links and page.fetched_at is not None
    verdict.page |= {
        "fetched_at": timezone.now(),
        "http_status": reading.http_status,
        "hub_runs": HUB_RUNS if is_hub else max(page.hub_runs - 1, 0),
    }
    return verdict


def _downloaded(run: Run, page: Page, reading: Reading, fields: dict[str, Any]) -> Verdict:
    content_hash = likeness.content_hash(fields)
    is_served = page.status == Status.INDEXED
    changed = not (is_served and likeness.is_unchanged(page.content_hash, fields, content_hash))
    changes = {
        "status": Status.INDEXED,
        "reason": reading.problem,
        "detail": reasons.detail(reading.problem),
        "is_public": reading.is_public,
        "moved_to": "",
        "rules_hash": run.rules_hash,
        **_validators(reading),
        **_next_visit(run, page, changed),
    }
    if changed:
        changes |= {"content_hash": content_hash, "changed_at": timezone.now()}
        return Verdict(
            Outcome.INDEXED, changes, Change.UPDATED if is_served else Change.NEW, fields
        )
    if reading.last_modified != page.last_modified and page.last_modified:
        tallies = ["restamped"]
    elif reading.was_conditional:
        tallies = ["ignored_conditions"]
    else:
        tallies = [] if reading.etag or reading.last_modified else ["no_validators"]
    return Verdict(Outcome.UNCHANGED, changes, tallies=tallies)


def _refused(run: Run, page: Page, reading: Reading) -> Verdict:
    assert reading.refusal
    reason, is_served = reading.refusal.reason, page.status == Status.INDEXED
    # Validators are dropped so that the next answer is judged whole, not as "the same as this".
    changes: dict[str, Any] = {"reason": reason, "detail": reading.refusal.detail}
    changes |= {"etag": "", "last_modified": "", "rules_hash": run.rules_hash}
    if reason in LASTING | BY_RULE:
        changes |= _next_visit(run, page, changed=page.reason != reason)
        changes |= _validators(reading) if reason == "redirected" else {}
    else:
        failures = min(page.failures + 1, 1000)
        retry_at = timetable.next_retry(run.crawler, failures, run.crawl.started_at)
        changes |= {"failures": failures, "next_visit_at": retry_at}
    is_broken = reason in ("not_found", "soft_404") or reason not in LASTING | BY_RULE | MENDABLE
    is_news = is_broken and page.reason != reason
    if reason not in LASTING | BY_RULE | MENDABLE:
        changes["status"] = Status.INDEXED if is_served else Status.FAILED
        return Verdict(Outcome.FAILED, changes, Change.BROKE if is_news else "")
    changes["moved_to"] = reading.moved_to
    if is_served:
        return Verdict(Outcome.REMOVED, changes | {"status": Status.REMOVED}, Change.REMOVED)
    outcome = Outcome.FAILED if is_broken else Outcome.SKIPPED
    changes["status"] = page.status if page.status == Status.REMOVED else outcome
    return Verdict(outcome, changes, Change.BROKE if is_news else "")


def _validators(reading: Reading) -> dict[str, Any]:
    now = timezone.now()
    return {"etag": reading.etag, "last_modified": reading.last_modified, "downloaded_at": now}


def _next_visit(run: Run, page: Page, changed: bool) -> dict[str, Any]:
    step = 0 if changed else min(page.revisit_step + 1, timetable.REVISIT_STEPS - 1)
    due = timetable.next_visit(run.crawler, step, run.crawl.started_at)
    return {"revisit_step": step, "next_visit_at": due, "failures": 0}
