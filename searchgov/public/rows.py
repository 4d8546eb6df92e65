"""Results and best bets as the page shows them."""

import re
from datetime import date
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

from django.utils.formats import date_format
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from ranking.best_bets import Recommendation
from ranking.results import MARK_END, MARK_START, Hit
from tenants.addresses import is_web_url

_MATCH = re.compile(f"{MARK_START}([^{MARK_START}{MARK_END}]*){MARK_END}")


def result_row(hit: Hit, marked: bool) -> dict[str, Any]:
    moment = hit.updated or hit.published
    return _row(hit.url, hit.title, hit.snippet, marked) | {
        "badge": "" if hit.file_type == "html" else hit.file_type,
        "day": moment and moment.date().isoformat(),
        "day_in_words": moment and _in_words(moment.date(), get_language()),
        "links": (),  # A template is slow to find that a key is missing.
    }


def bet_row(one: Recommendation, marked: bool) -> dict[str, Any]:
    links = [link for link in one.links if is_web_url(link.url)]
    return _row(one.bet.url, one.title, one.description, marked) | {"links": links}


@lru_cache(maxsize=4096)
def _in_words(day: date, language: str) -> str:
    """`language` must be the active one."""
    return date_format(day, "DATE_FORMAT")


def _row(url: str, title: str, text: str, marked: bool) -> dict[str, Any]:
    address = unquote(url.partition("://")[2]).rstrip("/")
    return {
        "url": url if is_web_url(url) else "",  # whatever was stored, never a javascript: link
        "address": address,
        "title": _html(title or address, marked),
        "text": _html(text, marked),
    }


def _html(text: str, marked: bool) -> SafeString:
    """Escaped first, so that the only tags are ours. A stray mark cannot leave one open."""
    html = escape(text)
    return SafeString(unmarked(_MATCH.sub(r"<strong>\1</strong>", html) if marked else html))


def unmarked(text: str) -> str:
    return text.replace(MARK_START, "").replace(MARK_END, "")
