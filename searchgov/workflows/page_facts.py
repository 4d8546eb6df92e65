"""What we know of a page, as labelled lines for staff."""

from datetime import datetime
from typing import Any

from django.utils.formats import date_format

from indexing.models import Page
from tenants.languages import language_name
from tenants.models import Agency

Facts = list[tuple[str, str]]


def content_facts(content: Any, agency: Agency) -> Facts:
    """`content` is a stored Content, or what was just extracted."""
    facts = {
        "Title": content.title,
        "Description": content.description,
        "Keywords": ", ".join(content.keywords),
        "Language": language_name(content.language),
        "File type": content.file_type.upper(),
        "Published": _when(content.published, agency),
        "Updated": _when(content.updated, agency),
        "Date taken from": content.date_source,
        "Canonical address": content.canonical,
    }
    return _known(facts)


def page_facts(page: Page) -> Facts:
    agency = page.agency
    next_visit = _when(page.next_visit_at, agency) or "On the next crawl"
    if page.crawler and page.crawler.is_paused:
        next_visit = "When its crawler is resumed"
    facts = {
        "Status": page.get_status_display(),
        "Crawler": page.crawler,
        "Source and Type": f"{page.source}, {page.type}",
        "Found through": page.get_found_by_display(),
        "Linked from": page.linked_from,
        "Last fetched": _when(page.fetched_at, agency),
        "HTTP status": page.http_status,
        "Last changed": _when(page.changed_at, agency),
        "Next visit": page.crawler and next_visit,
    }
    if content := getattr(page, "content", None):
        facts["Its own title"] = page.title_override and content.own_title
        return _known(facts) + content_facts(content, agency)
    return _known(facts)


def _known(facts: dict[str, Any]) -> Facts:
    return [(label, str(value)) for label, value in facts.items() if value]


def _when(moment: datetime | None, agency: Agency) -> str:
    return date_format(moment.astimezone(agency.zone), "N j, Y, P T") if moment else ""
