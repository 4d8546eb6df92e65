"""The meta tag by which an agency proves that a site is its own."""

import re
from dataclasses import dataclass, field

from indexing.extract.markup import Element, decode, names, parse_html, tidy

TAG_NAME = "searchgov-site-verification"

_HEAD_ELEMENTS = names("html head title base link meta style script noscript template")
_INERT_ELEMENTS = ("template", "noscript", "svg")
_HEAD_EDGE = re.compile(r"<(head|/head|body)(?=[\s/>])", re.IGNORECASE)
_EDGE_MARK = "data-source-tag"


@dataclass
class Tags:
    """The tokens on a page. Visitors can often write in the body, so those prove nothing."""

    in_head: list[str] = field(default_factory=list)
    in_body: list[str] = field(default_factory=list)


def find_tags(body: bytes, content_type: str) -> Tags:
    # A parser ends the head at the first stray element, such as a tracking image. To know where
    # the author ended it, those tags become marks, which stay inert in comments and scripts.
    root = parse_html(_HEAD_EDGE.sub(rf'<link {_EDGE_MARK}="\1" ', decode(body, content_type)))
    elements = list(root.iter())
    head_length = _head_length(elements)
    tags = Tags()
    for position, element in enumerate(elements):
        if token := _token(element):
            (tags.in_head if position < head_length else tags.in_body).append(token)
    return tags


def _head_length(elements: list[Element]) -> int:
    """How many elements come before the body, by the parser's reading or the author's."""
    marks = [element.get(_EDGE_MARK, "").lower() for element in elements]
    strays = (
        position
        for position, element in enumerate(elements)
        if element.tag not in _HEAD_ELEMENTS or marks[position] == "body"
    )
    parsed = next(strays, len(elements))
    written = next(
        (position for position, mark in enumerate(marks) if mark in ("/head", "body")), 0
    )
    return max(parsed, written) if "head" in marks[:written] else parsed


def _token(element: Element) -> str:
    if element.tag != "meta" or element.get("name", "").strip().lower() != TAG_NAME:
        return ""
    inert = next(element.iterancestors(*_INERT_ELEMENTS), None) is not None
    return "" if inert else tidy(element.get("content", ""))
