"""The text that a page is about, without what surrounds it on every page of its site.

For search, lost text is worse than extra text. So everything is kept, hidden accordions and tabs
included, except the parts that give a reason to be dropped.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from cssselect import HTMLTranslator
from lxml import etree

from indexing.extract.markup import Element, tidy

_NOT_TEXT = [
    "script",
    "style",
    "template",
    "svg",
    "title",
    "select",
    "datalist",
    "textarea",
    "iframe",
    "noembed",
    "noframes",
    "noscript",
    "video",
    "audio",
    "canvas",
]
_INLINE = frozenset(
    [
        "a",
        "abbr",
        "acronym",
        "b",
        "bdi",
        "bdo",
        "big",
        "cite",
        "code",
        "data",
        "del",
        "dfn",
        "em",
        "font",
        "i",
        "ins",
        "kbd",
        "mark",
        "nobr",
        "q",
        "s",
        "samp",
        "small",
        "span",
        "strike",
        "strong",
        "sub",
        "sup",
        "time",
        "tt",
        "u",
        "var",
        "wbr",
    ]
)
_LANDMARK_TAGS = frozenset({"nav", "footer", "search", "dialog"})
_LANDMARK_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "menu", "menubar"})
_LIST_TAGS = frozenset({"ul", "ol", "div", "td", "table", "p", "center"})

# Words in a class or id. The first kind is furniture whatever it holds; the second only when it
# is mostly links, for a "menu" may be a school's lunch and a "sidebar" an office's hours.
_FURNITURE = re.compile(
    r"\b(?:breadcrumbs?|footer|masthead|skip ?(?:nav|links?|to)|cookies? (?:banner|notice|bar)"
    r"|consent banner|usa banner|usa identifier|share|sharing|pagination|pager|navbar|sidenav"
    r"|(?:back|return) to top)\b"
)
_MENU = re.compile(r"nav|menu|sidebar|\b(?:related|social|toc|header|toolbar|tags)\b")
_CONTENT_ID = etree.XPath(
    "//div[@id='main-content' or @id='maincontent' or @id='mainContent' or @id='main_content']"
)
_ROLE_MAIN = etree.XPath("//@role[.='main']/..")

Kind = Literal["", "landmark", "furniture", "menu", "list"]


class MainContent(NamedTuple):
    text: str
    has_main: bool


@dataclass(slots=True)
class _Part:
    """An element that may be furniture: where its text lies, and what it is made of."""

    kind: Kind
    start: int
    prose: int  # characters outside links
    linked: int  # characters inside links
    links: int
    end: int = 0


def main_content(root: Element, keep_selector: str = "", drop_selector: str = "") -> MainContent:
    """Read the main text. This takes what is not text out of the tree."""
    etree.strip_elements(root, *_NOT_TEXT, with_tail=False)
    for element in _select(root, drop_selector):
        element.clear(keep_tail=True)
    for regions in _candidate_regions(root, keep_selector):
        if text := "\n".join(filter(None, (_read(region) for region in _outermost(regions)))):
            return MainContent(text, has_main=True)
    return MainContent(_read(root, whole_page=True), has_main=False)


def _candidate_regions(root: Element, keep_selector: str):  # type: ignore[no-untyped-def]
    yield _select(root, keep_selector)
    yield list(root.iter("main"))
    yield _ROLE_MAIN(root)


@lru_cache(maxsize=256)
def compile_selector(selector: str) -> etree.XPath:
    """Raises cssselect.SelectorError for a selector that cannot be read."""
    return etree.XPath(HTMLTranslator().css_to_xpath(selector))


def _select(root: Element, selector: str) -> list[Element]:
    return compile_selector(selector)(root) if selector.strip() else []


def _outermost(elements: list[Element]) -> list[Element]:
    chosen = set(elements)
    return [element for element in elements if chosen.isdisjoint(element.iterancestors())]


@lru_cache(maxsize=8192)
def _kind_by_name(names: str) -> Kind:
    words = re.sub("[-_]+|(?<=[a-z])(?=[A-Z])", " ", names).lower()
    return "furniture" if _FURNITURE.search(words) else "menu" if _MENU.search(words) else ""


def _kind(element: Element, tag: str, whole_page: bool) -> Kind:
    if tag in _LANDMARK_TAGS or element.get("role") in _LANDMARK_ROLES:
        return "landmark"
    kind = _kind_by_name(f"{element.get('class', '')} . {element.get('id', '')}"[:300])
    if not kind and tag in ("aside", "header"):
        return "menu"
    return kind or ("list" if whole_page and tag in _LIST_TAGS else "")


def _read(region: Element, whole_page: bool = False) -> str:
    pieces: list[str] = []
    parts: list[_Part] = []
    open_parts: list[tuple[Element, _Part]] = []
    prose = linked = links = in_link = 0
    heading_at = -1
    for event, element in etree.iterwalk(region, events=("start", "end")):
        tag = element.tag
        if event == "start":
            if element is not region and (kind := _kind(element, tag, whole_page)):
                open_parts.append((element, _Part(kind, len(pieces), prose, linked, links)))
            if tag == "a" and element.get("href") is not None:
                in_link += 1
                links += 1
            elif tag == "h1" and heading_at < 0:
                heading_at = len(pieces)
            text = element.text
        else:
            if tag == "a" and element.get("href") is not None:
                in_link -= 1
            if open_parts and open_parts[-1][0] is element:
                part = open_parts.pop()[1]
                part.end, part.prose = len(pieces), prose - part.prose
                part.linked, part.links = linked - part.linked, links - part.links
                parts.append(part)
            text = None if element is region else element.tail
        if tag not in _INLINE:
            pieces.append("\0")
        if text:
            pieces.append(text)
            if in_link:
                linked += len(text.strip())
            else:
                prose += len(text.strip())
    for part in parts:
        if _is_furniture(part, prose, heading_at):
            pieces[part.start : part.end] = [" "] * (part.end - part.start)
    return "\n".join(filter(None, map(tidy, "".join(pieces).split("\0"))))


def _is_furniture(part: _Part, all_prose: int, heading_at: int) -> bool:
    has_heading = part.start <= heading_at < part.end
    most_prose = part.prose * 2 > all_prose
    if part.kind == "landmark":
        return not (has_heading and most_prose)
    if has_heading or most_prose:
        return False
    if part.kind == "furniture":
        return True
    if part.kind == "menu":
        return part.linked > part.prose
    return part.links >= 2 and part.linked > 3 * part.prose and part.end <= heading_at
