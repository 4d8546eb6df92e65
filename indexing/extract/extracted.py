"""What extraction is given, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

# Why a page or file has no text, or only part of it.
# It stays findable by title, description and link text.
Problem = Literal["", "no_text", "needs_javascript", "too_large", "locked", "unreadable"]


class Link(NamedTuple):
    url: str
    text: str


def never(url: str) -> bool:
    return False


@dataclass(frozen=True)
class Download:
    url: str
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case
    too_large: bool = False  # the body is only the start of the file
    link_text: str = ""
    default_language: str = "en"
    keep_selector: str = ""
    drop_selector: str = ""


@dataclass
class Extracted:
    title: str = ""
    description: str = ""
    keywords: list[str] = field(default_factory=list)
    body: str = ""  # one line per paragraph, heading or cell
    language: str = ""  # the main language alone: "en", never "en-US"
    file_type: str = "html"  # the usual extension of the real type; "" for what we cannot index
    mime_type: str = "text/html"
    published: datetime | None = None
    updated: datetime | None = None
    date_source: str = ""
    image_url: str = ""
    audience: str = ""
    content_type: str = ""
    custom1: list[str] = field(default_factory=list)
    custom2: list[str] = field(default_factory=list)
    custom3: list[str] = field(default_factory=list)

    links: list[Link] = field(default_factory=list)  # absolute; nofollow links are left out
    canonical: str = ""
    refresh_to: str = ""
    noindex: bool = False
    has_main: bool = True
    problem: Problem = ""
