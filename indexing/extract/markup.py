"""From the bytes of a web page to a tree, and from the tree to tidy text."""

import re
from typing import TypeAlias

from lxml import etree
from w3lib.encoding import html_to_unicode

Element: TypeAlias = etree._Element

# Control characters (PostgreSQL cannot store NUL), lone surrogates and invisible word breaks.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ud800-\udfff]")


def names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


def decode(body: bytes, content_type: str = "") -> str:
    """Decode as a browser would: by byte-order mark, header, declaration, then a guess."""
    return html_to_unicode(content_type or None, body)[1]


def parse_html(source: str) -> Element:
    """Parse any text, however broken or empty."""
    # A parser per call, because threads that share one take turns. `huge_tree` lets it go on
    # past 256 unclosed tags, to 2,048.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    root = etree.fromstring(source.encode().replace(b"\0", b""), parser)
    if root is None:
        return etree.Element("html")
    # Browsers read on past an early </html>; libxml2 puts what follows beside the root.
    root.extend(list(root.itersiblings()))
    return root


def tidy(text: str, limit: int | None = None) -> str:
    """One line of printable text, cut between words if it is longer than `limit`."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", text).split())
    if limit is None or len(text) <= limit:
        return text
    return text[: limit + 1].rsplit(" ", 1)[0][:limit]


def text_of(element: Element, limit: int | None = None) -> str:
    # An element that holds another of its kind was left unclosed: the rest is not its text.
    if not len(element) or next(element.iterdescendants(element.tag), None) is not None:
        return tidy(element.text or "", limit)
    return tidy(" ".join(element.itertext()), limit)
