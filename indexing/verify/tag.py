"""The meta tag by which an agency proves that a site is its own."""

import re
from collections.abc import Set
from dataclasses import dataclass, field

from indexing.extract.markup import Element, decode, names, parse_html, tidy

TAG_NAME = "searchgov-site-verification"

_HEAD_ELEMENTS = names("html head title base link meta style script noscript template <head </head")
_CONTENT = names("main article h1")
_INERT_ELEMENTS = ("template", "noscript", "svg")
_HEAD_EDGE = re.compile(r"(</?head|<body)(?=[\s/>])", re.IGNORECASE)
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
    """How many elements come before the body, by the author's reading or else the parser's."""
    tags = [element.get(_EDGE_MARK, "").lower() or element.tag for element in elements]
    parsed = _position(tags, set(tags) - _HEAD_ELEMENTS)
    # A head that opens after the title, or holds the content, may be a visitor's writing.
    opens, closes = _position(tags, {"<head"}), _position(tags, {"</head", "<body"})
    is_real = opens < _position(tags, {"title"}) and opens < closes < _position(tags, _CONTENT)
    return max(parsed, closes) if is_real else parsed


def _position(tags: list[str], wanted: Set[str]) -> int:
    return next((position for position, tag in enumerate(tags) if tag in wanted), len(tags))


def _token(element: Element) -> str:
    if element.tag != "meta" or element.get("name", "").strip().lower() != TAG_NAME:
        return ""
    inert = next(element.iterancestors(*_INERT_ELEMENTS), None) is not None
    return "" if inert else tidy(element.get("content", ""))
