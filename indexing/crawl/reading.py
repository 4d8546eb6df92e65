"""Fetching one page and reading what it says. Runs in threads, without the database."""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Any

from django.utils import timezone

from indexing import store
from indexing.crawl import likeness
from indexing.crawl.run import Run
from indexing.extract.dispatch import extract
from indexing.extract.extracted import Download, Extracted, Link, never
from indexing.extract.metadata import robots_directives
from indexing.fetch.challenge import is_challenge
from indexing.fetch.fetcher import MAX_REDIRECTS, Fetcher
from indexing.fetch.http import Reply
from indexing.models import Crawl, Crawler, Page, Visit
from indexing.reasons import Refusal
from tenants.addresses import is_web_url

# In case a server says "not modified" of a page that has been.
TRUST_NOT_MODIFIED = timedelta(days=30)
SAYS_NOT_FOUND = re.compile(r"\b404\b|(not|n.t)( be)? (found|find)|no (se )?encontr", re.I)


@dataclass
class Reading:
    """With neither a refusal nor fields, the server said that the page is not modified."""

    refusal: Refusal | None = None
    fields: dict[str, Any] | None = None  # as store.stored_fields gives them
    problem: str = ""
    links: list[Link] = field(default_factory=list)
    moved_to: str = ""
    looks_blocked: bool = False
    http_status: int | None = None
    is_public: bool = False
    etag: str = ""
    last_modified: str = ""
    was_conditional: bool = False


def conditions(page: Page) -> dict[str, str]:
    headers = {"If-None-Match": page.etag, "If-Modified-Since": page.last_modified}
    return {name: value for name, value in headers.items() if value}


def read_reply(
    crawler: Crawler, reply: Reply, link_text: str = "", is_known: Callable[[str], bool] = never
) -> Extracted:
    found = extract(
        Download(
            url=reply.url,
            body=reply.body,
            headers=reply.headers,
            too_large=reply.too_large,
            link_text=link_text,
            default_language=crawler.language,
            keep_selector=crawler.keep_selector,
            drop_selector=crawler.drop_selector,
        ),
        is_known,
    )
    if crawler.force_language:
        found.language = crawler.language
    return found


def read_page(run: Run, fetcher: Fetcher, visit: Visit) -> Reading:
    reading = Reading()
    try:
        _read(run, fetcher, visit, reading)
    except Refusal as refusal:
        reading.refusal, reading.fields = refusal.with_traceback(None), None
    has_own_reason = reading.refusal and reading.refusal.reason in ("not_found", "redirected")
    if visit.left_sitemap and not has_own_reason:
        reading.refusal, reading.fields = Refusal("left_sitemap"), None
    return reading


def _read(run: Run, fetcher: Fetcher, visit: Visit, reading: Reading) -> None:
    page = visit.page
    assert page
    if refusal := run.rules.refusal(page.url, page.depth):
        raise refusal
    is_only_linked = page.found_by == Page.FoundBy.LINK and page.url not in run.start_urls
    if is_only_linked and "?" in page.url and run.rules.link(page.url) != page.url:
        raise Refusal("parameters")
    if not run.is_verified(page.url):
        raise Refusal("not_verified")
    headers = conditions(page) if _may_be_unchanged(run, page) else {}
    reply = fetcher.get(page.url, headers)
    reading.http_status, reading.is_public = reply.status, reply.is_public
    reading.was_conditional = bool(headers)
    if reply.status == 304 and headers:
        if "noindex" in robots_directives(reply.headers.get("x-robots-tag", "")):
            raise Refusal("noindex")
        reading.moved_to = page.moved_to  # by a meta refresh
        return
    if reply.location:
        raise _moved(run, visit, reading, reply.location)
    reply.require_success()

    found = read_reply(run.crawler, reply, page.link_text, partial(run.knows_link, page.depth))
    reading.etag = reply.headers.get("etag", "")[:500].strip()
    reading.last_modified = reply.headers.get("last-modified", "")[:100].strip()
    if not found.file_type:
        raise Refusal("unsupported_type", found.mime_type or "unknown")
    if is_web_url(found.refresh_to):
        raise _moved(run, visit, reading, found.refresh_to)
    reading.looks_blocked = is_challenge(found)
    if _is_not_found_page(run, page, found):
        raise Refusal("soft_404")
    reading.links = found.links + ([Link(found.canonical, "")] if found.canonical else [])
    if found.noindex:
        raise Refusal("noindex")
    reading.fields = store.stored_fields(found)
    reading.problem = "too_large" if reply.too_large else found.problem


def _may_be_unchanged(run: Run, page: Page) -> bool:
    is_recent = page.downloaded_at and timezone.now() - page.downloaded_at < TRUST_NOT_MODIFIED
    is_asked_for = run.crawl.extent == Crawl.Extent.LISTED
    if is_asked_for or page.reason == "too_large":  # a busy machine may have run out of time
        return False
    return bool(is_recent) and page.rules_hash == run.rules_hash


def _moved(run: Run, visit: Visit, reading: Reading, target: str) -> Refusal:
    """The target gets a visit of its own, which checks rules, robots.txt and pace afresh."""
    if not run.rules.covers(target):
        return Refusal("redirected_away", target)
    if target == visit.url or visit.hops >= MAX_REDIRECTS:
        return Refusal("bad_redirect")
    reading.moved_to = target
    return Refusal("redirected", target)


def _is_not_found_page(run: Run, page: Page, found: Extracted) -> bool:
    # Some sites answer every unknown path with their home page, which is real all the same.
    if not run.crawl.not_found_pages or page.url_key in run.home_keys:
        return False
    may_be_home = page.found_by == Page.FoundBy.REDIRECT and page.depth == 0
    if may_be_home and not SAYS_NOT_FOUND.search(found.title):
        return False
    return likeness.template_hash(page.url, found.title, found.body) in run.crawl.not_found_pages


def learn_not_found_page(run: Run, fetcher: Fetcher, home: str) -> str:
    """The hash of what a made-up path answers, if the server calls that a success."""
    url = f"{home.partition('?')[0].rstrip('/')}/no-such-page-{secrets.token_hex(6)}"
    with suppress(Refusal):
        reply = fetcher.follow(url, run.is_verified)
        found = read_reply(run.crawler, reply)
        # Some sites redirect unknown paths to a real page, such as their search.
        is_notice = reply.url == url or SAYS_NOT_FOUND.search(found.title)
        if is_notice and found.body and found.problem != "needs_javascript":
            return likeness.template_hash(reply.url, found.title, found.body)
    return ""
