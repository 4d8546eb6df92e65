"""What a page says about itself: standard tags, Open Graph, Dublin Core, microdata and JSON-LD."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from indexing.extract.dates import past_date
from indexing.extract.markup import Element, tidy
from indexing.fetch.robots import PRODUCT_TOKEN

MAX_LIST_ITEMS = 100
MAX_ITEM_LENGTH = 200

# The names that each field is read from, best first. `dc.` stands for `dcterms.` too, and
# `schema:` for JSON-LD and microdata.
TITLE = ("og:title", "dc.title", "twitter:title", "schema:headline")
DESCRIPTION = (
    "description",
    "og:description",
    "dc.description",
    "dc.abstract",
    "twitter:description",
    "schema:description",
)
KEYWORDS = ("keywords", "news_keywords", "dc.subject", "article:tag", "schema:keywords")
LANGUAGE = ("content-language", "dc.language", "language", "og:locale", "schema:inlanguage")
IMAGE = ("og:image", "og:image:url", "twitter:image", "schema:image", "schema:thumbnailurl")
AUDIENCE = ("dc.audience", "audience", "schema:audience")
CONTENT_TYPE = ("dc.type", "og:type", "schema:@type")
PUBLISHED = (
    "article:published_time",
    "schema:datepublished",
    "dc.issued",
    "dc.date.issued",
    "dc.created",
    "dc.date.created",
    "dc.date",
    "date",
    "pubdate",
    "citation_publication_date",
    "schema:datecreated",
)
UPDATED = (
    "article:modified_time",
    "schema:datemodified",
    "dc.modified",
    "dc.date.modified",
    "og:updated_time",
    "last-modified",
)

_DUBLIN_CORE = re.compile(r"^dc(?:terms)?[.:]")
# JSON-LD also describes the publisher, the site and the menus, under the same property names.
_PAGE_TYPE = re.compile(r"Page|Article|Posting|Report|Dataset|Event|Service|HowTo|CreativeWork")
_RULES_WITH_VALUES = {"unavailable_after", "max-snippet", "max-image-preview", "max-video-preview"}


class Metadata:
    """Every value that a page gives, by lower-case name."""

    def __init__(self, root: Element) -> None:
        self._values: defaultdict[str, list[str]] = defaultdict(list)
        for tag in root.iter("meta", "time", "script"):
            if tag.tag != "script":
                self._read_tag(tag)
            elif "ld+json" in tag.get("type", "").lower():
                self._read_json_ld(tag.text or "")

    def all(self, *names: str) -> list[str]:
        return [value for name in names for value in self._values.get(name, ())]

    def first(self, *names: str, limit: int | None = MAX_ITEM_LENGTH) -> str:
        return next(filter(None, (tidy(value, limit) for value in self.all(*names))), "")

    def items(self, *names: str, separators: str = ",") -> list[str]:
        """The distinct items of every list given under these names."""
        items: dict[str, str] = {}
        for part in re.split(f"[{separators}]", ",".join(self.all(*names))):
            if item := tidy(part, MAX_ITEM_LENGTH):
                items.setdefault(item.lower(), item)
        return list(items.values())[:MAX_LIST_ITEMS]

    def date(self, *names: str) -> tuple[datetime | None, str]:
        """The first date that has come, and the name that it was given under."""
        for name in names:
            if date := past_date(self.first(name)):
                return date, name
        return None, ""

    def _read_tag(self, tag: Element) -> None:
        value = tag.get("content") or tag.get("datetime")
        if not value:
            return
        for attribute in ("name", "property", "http-equiv"):
            if (name := tag.get(attribute, "").strip().lower()) and not _turns_away(tag, name):
                self._values[_DUBLIN_CORE.sub("dc.", name)].append(value)
        # Other microdata, such as a description, is as often about something on the page.
        if (name := tag.get("itemprop", "").lower()).startswith("date"):
            self._values[f"schema:{name}"].append(value)
        if tag.get("pubdate") is not None:
            self._values["pubdate"].append(value)

    def _read_json_ld(self, source: str) -> None:
        try:
            for node in _page_nodes(json.loads(source, strict=False)):
                for name, value in node.items():
                    self._values[f"schema:{name.lower()}"].extend(_strings(value))
        except (ValueError, RecursionError):
            return


def _turns_away(tag: Element, name: str) -> bool:
    """Whether this is a refresh that sends only browsers without JavaScript elsewhere."""
    return name == "refresh" and next(tag.iterancestors("noscript"), None) is not None


def _page_nodes(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, list):
        for item in data:
            yield from _page_nodes(item)
    elif isinstance(data, dict):
        if _PAGE_TYPE.search(str(data.get("@type"))):
            yield data
        yield from _page_nodes(data.get("@graph"))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield html.unescape(value)
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict):
        yield from _strings(value.get("audienceType") or value.get("url") or value.get("name"))


def robots_directives(header_value: str) -> set[str]:
    """The rules that bind us in an X-Robots-Tag header or a robots meta tag, in lower case.

    "otherbot: noindex, nofollow" gives none; "none" gives "noindex" and "nofollow".
    """
    directives: set[str] = set()
    for line in header_value.lower().splitlines():
        ours = True
        for part in re.split("[,;]", line):
            name, colon, rest = (piece.strip() for piece in part.partition(":"))
            if name in _RULES_WITH_VALUES or (colon and " " in name):  # or the time in a date
                continue
            if colon:
                ours = name in (PRODUCT_TOKEN, "robots", "*")
            if ours and ":" not in rest:
                directives.update((rest if colon else name).split())
    return directives | {"noindex", "nofollow"} if "none" in directives else directives
