"""Sitemaps, sitemap indexes, text lists and feeds, told apart by their content."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from html.entities import html5
from typing import Literal, NamedTuple

from lxml import etree

from indexing.discover.url_lists import read_url_list
from indexing.extract.dates import parse_date
from indexing.extract.links import Base
from indexing.extract.markup import Element, decode

# The protocol allows 50 MB and 50,000 entries; real sitemaps overshoot both.
MAX_SITEMAP_BYTES = 64 * 1024 * 1024
MAX_ENTRIES = 500_000
MAX_GZIP_DEPTH = 3

Kind = Literal["urls", "index", "feed"]

# For each root element: the kind of file, and the element that holds one entry.
_FORMATS: dict[str, tuple[Kind, str]] = {
    "urlset": ("urls", "url"),
    "sitemapindex": ("index", "sitemap"),
    "rss": ("feed", "item"),
    "rdf": ("feed", "item"),
    "feed": ("feed", "entry"),
}
_DATE_ELEMENTS = ("lastmod", "updated", "pubdate", "published", "dc:date")
_PREFIX = r"(?:[\w.-]{1,40}:)?"
_ROOT = re.compile(rf"<({_PREFIX})({'|'.join(_FORMATS)}|html|body)[\s/>]", re.IGNORECASE)
_REPAIRABLE = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|&(?!amp;)(#?\w{1,32};)?", re.DOTALL
)


class NotASitemap(Exception):
    """The file is something else; the message says what."""


class Entry(NamedTuple):
    url: str
    lastmod: datetime | None = None


@dataclass
class Sitemap:
    kind: Kind
    entries: list[Entry] = field(default_factory=list)
    problem: str = ""  # why some entries were not read, so that a page's absence proves nothing


def read_sitemap(body: bytes, url: str) -> Sitemap:
    """Read as much as can be read of the file found at `url`."""
    body, damaged = _unzip(body)
    text = decode(body)
    if damaged:
        text = text[: max(text.rfind("\n"), text.rfind(">")) + 1]
    if not text.strip():
        raise NotASitemap("The file is damaged." if damaged else "The file is empty.")
    is_markup = text.lstrip("\ufeff \t\r\n").startswith("<") or _ROOT.search(text)
    sitemap = _read_xml(text, Base(url)) if is_markup else _read_text(text, url)
    if damaged:
        sitemap.problem = "The compressed file is cut short or damaged, so only part was read."
    if len(sitemap.entries) > MAX_ENTRIES:
        del sitemap.entries[MAX_ENTRIES:]
        sitemap.problem = f"Only the first {MAX_ENTRIES:,} entries were read. Split the sitemap."
    return sitemap


def _unzip(body: bytes) -> tuple[bytes, bool]:
    """The plain bytes, and whether damage kept us from reaching their end."""
    damaged = False
    for depth in range(MAX_GZIP_DEPTH + 1):
        if len(body) > MAX_SITEMAP_BYTES:
            raise NotASitemap(
                f"The file holds more than {MAX_SITEMAP_BYTES // 2**20} MB. "
                "Split it into several sitemaps and list them in a sitemap index."
            )
        if not body.startswith(b"\x1f\x8b"):
            return body, damaged
        if depth < MAX_GZIP_DEPTH:
            plain = bytearray()
            try:
                with gzip.GzipFile(fileobj=io.BytesIO(body)) as file:
                    while len(plain) <= MAX_SITEMAP_BYTES and (chunk := file.read1(65536)):
                        plain += chunk
            except (EOFError, OSError, zlib.error):
                damaged = True
            body = bytes(plain)
    raise NotASitemap(f"The file is compressed more than {MAX_GZIP_DEPTH} times over.")


def _read_text(text: str, url: str) -> Sitemap:
    urls, problems = read_url_list(text, url)
    if not urls:
        why = "".join(problems[:1])
        raise NotASitemap(f"The file is neither XML nor a list that we can read. {why}".strip())
    return Sitemap("urls", [Entry(address) for address in urls], " ".join(problems[:3]))


def _read_xml(text: str, base: Base) -> Sitemap:
    text = _REPAIRABLE.sub(_repair, text)
    start = _ROOT.search(text)
    root_name = start[2].lower() if start else ""
    if not start or root_name not in _FORMATS:
        what = "a web page" if start or "<!doctype html" in text[:200].lower() else "other markup"
        raise NotASitemap(f"This is {what}, not a sitemap or a feed.")
    kind, entry_name = _FORMATS[root_name]
    sitemap = Sitemap(kind)
    prefix = start[1]
    unreadable = 0
    # The prolog is left behind, and with it any entities that it declares.
    text = text[start.start() :]
    for element in _entry_elements(text, prefix, entry_name):
        if element is not None and (entry := _entry(element, prefix, base)):
            sitemap.entries.append(entry)
        else:
            unreadable += 1
        if len(sitemap.entries) + unreadable > MAX_ENTRIES:
            break
    if not re.search(rf"</{_PREFIX}{root_name}\s*>|\A<[^>]*/>", text, re.IGNORECASE):
        sitemap.problem = "The file stops before its end, so only part of it was read."
    elif unreadable:
        total = len(sitemap.entries) + unreadable
        sitemap.problem = f"{unreadable:,} of {total:,} entries have broken XML or no web address."
    elif not sitemap.entries and re.search(r"<loc|<link", text) and kind != "feed":
        sitemap.problem = f"The addresses in the file are not inside <{entry_name}> elements."
    return sitemap


def _repair(match: re.Match[str]) -> str:
    """Drop comments, and mend a bare ampersand or one of HTML's named characters."""
    found, reference = match[0], match[1]
    if found == "&":
        return "&amp;"
    if reference in html5:
        return "".join(f"&#{ord(character)};" for character in html5[reference])
    return "" if found.startswith("<!--") else found


def _entry_elements(text: str, prefix: str, name: str) -> Iterator[Element | None]:
    """Each entry, or None for a broken one.

    Entries are parsed one by one: a parser that recovers from an error drops characters from
    the entries after it, and half an address must never be fetched.
    """
    parser = etree.XMLParser(recover=True, resolve_entities=False, encoding="utf-8")
    tags = re.finditer(rf"<(/?)(?:{re.escape(prefix)})?{name}(?:\s[^<>]*)?>", text, re.IGNORECASE)
    start = None
    for tag in tags:
        if not tag[1]:
            if start is not None:
                yield None
            start = tag.start()
        elif start is None:
            yield None
        else:
            element = etree.fromstring(text[start : tag.end()].encode(), parser)
            # Errors short of fatal are prefixes that the root element declares.
            yield None if parser.error_log.filter_from_fatals() else element
            start = None
    if start is not None:
        yield None


def _entry(element: Element, prefix: str, base: Base) -> Entry | None:
    values: dict[str, str] = {}
    for child in element.iterchildren("*"):
        # Extensions keep their prefixes, so that image:loc is not taken for loc.
        name = child.tag.rpartition("}")[2]
        name = f"{child.prefix}:{name}" if child.prefix else name
        if child.get("rel", "alternate") == "alternate" and not len(child):
            value = child.get("href") or child.text or ""
            values.setdefault(name.removeprefix(prefix).lower(), value.strip())
    permalink = values.get("guid") or element.text or ""
    address = values.get("loc") or values.get("link") or (permalink if "://" in permalink else "")
    if address.partition("/")[0] == base.host:
        address = address and f"//{address}"
    if not (url := base.resolve(address)):
        return None
    dates = (parse_date(values[name]) for name in _DATE_ELEMENTS if name in values)
    return Entry(url, next(filter(None, dates), None))
