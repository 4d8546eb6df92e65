"""Fetching one address now, as the crawler would, and saying what came back. It stores nothing."""

from collections.abc import Iterator

from django.core.exceptions import ValidationError

from indexing.crawl.reading import conditions, read_reply
from indexing.crawl.rules import Rules
from indexing.fetch.fetcher import Fetcher, fetcher_for_staff
from indexing.fetch.http import Reply
from indexing.models import Crawler, Page, Website
from indexing.reasons import Refusal
from indexing.verify.check import is_own_host
from indexing.verify.coverage import proves
from searchgov.workflows.diagnosis import Diagnosis
from searchgov.workflows.page_facts import Facts, content_facts
from tenants.addresses import address_of

CONDITIONS = {"If-Modified-Since": "Last-Modified", "If-None-Match": "ETag"}


def live_check(diagnosis: Diagnosis) -> Facts:
    """Raises ValidationError, with no request made, outside the agency's verified websites."""
    url, facts = diagnosis.url, []
    website = _verified_website(diagnosis)
    crawler = diagnosis.crawler or website.crawler

    def may_go_to(to: str) -> bool:
        return is_own_host(website, to) or proves(website.address, address_of(to))

    try:
        with fetcher_for_staff(may_go_to, crawler.delay) as fetcher:
            for fact in _fetch(fetcher, crawler, url):
                facts.append(fact)
    except Refusal as refusal:
        return [("Result", refusal.detail), *facts]
    return [("Result", "Nothing stops our crawler from indexing it."), *facts]


def _verified_website(diagnosis: Diagnosis) -> Website:
    for website in Website.objects.filter(crawler__agency=diagnosis.agency):
        if website.is_verified and proves(website.address, address_of(diagnosis.url)):
            return website
    raise ValidationError("We fetch only addresses within your agency's verified websites.")


def _fetch(fetcher: Fetcher, crawler: Crawler, url: str) -> Iterator[tuple[str, str]]:
    reply = fetcher.get(url)
    yield "HTTP status", str(reply.status)
    rules = Rules(crawler)
    if target := reply.location:
        raise Refusal("redirected" if rules.covers(target) else "redirected_away", target)
    reply.require_success()
    yield from _conditional_answers(fetcher, reply)
    found = read_reply(crawler, reply)
    if not found.file_type:
        raise Refusal("unsupported_type", found.mime_type or "unknown")
    yield from content_facts(found, crawler.agency)
    yield "Words of text", f"{len(found.body.split()):,}"
    if found.refresh_to:
        raise Refusal("redirected", found.refresh_to)
    if found.noindex:
        raise Refusal("noindex")
    if refusal := rules.refusal(url):
        raise refusal
    if found.problem:
        raise Refusal(found.problem)


def _conditional_answers(fetcher: Fetcher, reply: Reply) -> Iterator[tuple[str, str]]:
    etag, last_modified = reply.headers.get("etag", ""), reply.headers.get("last-modified", "")
    asked = conditions(Page(etag=etag.strip(), last_modified=last_modified.strip()))
    for condition, validator in CONDITIONS.items():
        if condition not in asked:
            yield condition, f"Cannot be used: the server sends no {validator} header."
        elif (status := fetcher.get(reply.url, {condition: asked[condition]}).status) == 304:
            yield condition, "Works: the server answered 304, so revisits cost it little."
        else:
            yield condition, f"Ignored: the server answered {status} in place of 304."
