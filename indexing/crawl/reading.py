"""Fetching one page and reading what it says. Runs in threads, without the database."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.utils import timezone

from indexing import store
from indexing.crawl import likeness
from indexing.crawl.run import Run
from indexing.extract.dispatch import extract
from indexing.extract.extracted import Download, Extracted, Link
from indexing.extract.metadata import robots_directives
from indexing.fetch.fetcher import MAX_REDIRECTS, Fetcher
from indexing.fetch.http import Reply
from indexing.models import Crawl, Crawler, Page, Visit
from indexing.reasons import Refusal
from tenants.addresses import is_web_url

# In case a server says "not modified" of a page that has been.
TRUST_NOT_MODIFIED = timedelta(days=30)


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


def read_reply(crawler: Crawler, reply: Reply, link_text: str = "") -> Extracted:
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
        )
    )
    if crawler.force_language:
        found.language = crawler.language
    return found


def read_page(run: Run, fetcher: Fetcher, visit: Visit) -> Reading:
    reading = Reading()
    try:
        _read(run, fetcher, visit, reading)
        if visit.left_sitemap:
            raise Refusal("left_sitemap")
    except Refusal as refusal:
        reading.refusal, reading.fields = refusal.with_traceback(None), None
    return reading


def _read(run: Run, fetcher: Fetcher, visit: Visit, reading: Reading) -> None:
    page = visit.page
    assert page
    if refusal := run.rules.refusal(page.url, page.depth):
        raise refusal
    if not run.is_verified(page.url):
        raise Refusal("not_verified")
    headers = conditions(page) if _may_be_unchanged(run, page) else {}
    reply = fetcher.get(page.url, headers)
    reading.http_status, reading.is_public = reply.status, reply.is_public
    reading.was_conditional = bool(headers)
    if reply.status == 304 and headers:
        if "noindex" in robots_directives(reply.headers.get("x-robots-tag", "")):
            raise Refusal("noindex")
        return
    if reply.location:
        raise _moved(run, visit, reading, reply.location)
    reply.require_success()

    found = read_reply(run.crawler, reply, page.link_text)
    reading.etag = reply.headers.get("etag", "")[:500].strip()
    reading.last_modified = reply.headers.get("last-modified", "")[:100].strip()
    if not found.file_type:
        raise Refusal("unsupported_type", found.mime_type or "unknown")
    if is_web_url(found.refresh_to):
        raise _moved(run, visit, reading, found.refresh_to)
    reading.looks_blocked = found.file_type == "html" and found.noindex and not found.body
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
    return bool(is_recent) and page.rules_hash == run.rules_hash and not is_asked_for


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
    return likeness.template_hash(page.url, found.title, found.body) in run.crawl.not_found_pages


def learn_not_found_page(run: Run, fetcher: Fetcher, home: str) -> str:
    """The hash of what a made-up path answers, if the server calls that a success."""
    url = f"{home.partition('?')[0].rstrip('/')}/no-such-page-{secrets.token_hex(6)}"
    with suppress(Refusal):
        reply = fetcher.get(url)
        if reply.status == 200 and (found := read_reply(run.crawler, reply)).body:
            return likeness.template_hash(url, found.title, found.body)
    return ""
