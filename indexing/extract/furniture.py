"""Reading text while leaving out a page's furniture: menus, breadcrumbs, banners and footers.

For search, lost text is worse than extra text. So everything is kept, hidden accordions and tabs
included, except the parts that give a reason to be dropped.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from lxml import etree

from indexing.extract.markup import Element, names, tidy

# A menu may carry a label, such as "In this section" or "Share this page".
MAX_LABEL_LENGTH = 30
MIN_PARAGRAPH_LENGTH = 80

_INLINE = names(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q s samp "
    "small span strike strong sub sup time tt u var wbr"
)
_HEADINGS = names("h1 h2 h3 h4 h5 h6")
_BOXES = names("ul ol div td table p center")
_LANDMARK_TAGS = names("nav footer search")
_LANDMARK_ROLES = names("navigation banner contentinfo search menu menubar")
_MENU_SEPARATORS = names("| · • » › > /")
_HOME = re.compile(r"(?:https?://[^/]+)?/(?:(?:index|default)\.\w+)?$")
_HOME_LABELS = names("Home HOME Inicio")
_JUMP = re.compile(
    r"\W*(?:skip|jump to|saltar|subir$|volver arriba|(?:back |return |go )?(?:to )?top\b)", re.I
)
_BREAK = "\0"

# Words in a class or an id.
_NAME_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+")
_HEADER_NAMES = {"header", "site header", "usa header", "global header"}
_FURNITURE_WORDS = names("breadcrumb breadcrumbs footer masthead navbar sidenav skipnav skiplink")
_FURNITURE_STARTS = (
    "usa banner",
    "usa identifier",
    "cookie banner",
    "cookie notice",
    "cookie consent",
)
_MENU_WORDS = names("related social share sharing pagination pager toc toolbar")
_MENU_NAME = re.compile(r"nav(?:igation|bar|s)?\b|menu|sidebar")

# Why an element may be furniture, weakest reason first. An Enum would slow the walk.
_CONTENT = 0  # no reason
_BOX = 1  # furniture if all links, and placed or laid out as a menu is
_MENU = 2  # furniture if mostly links: a "menu" may be a school's lunch
_FURNITURE = 3  # named as furniture
_HEADER = 4  # the top of a page with no main element; it may hold the title
_LANDMARK = 5  # marked as furniture by the page's author


@dataclass(slots=True)
class _Part:
    """An element that may be furniture: where its text lies, and what that is made of."""

    element: Element
    kind: int
    start: int
    in_header: bool = False
    end: int = 0
    prose: int = 0  # characters outside links
    linked: int = 0  # characters inside links
    links: int = 0
    like_a_menu: bool = False  # it links to the home page, or has bars between its links


def text_without_furniture(region: Element, whole_page: bool = False) -> str:
    """One line for each paragraph, heading or cell."""
    reader = _Reader(region, whole_page)
    pieces = reader.pieces
    for part in reader.closed:
        if reader.is_furniture(part):
            pieces[part.start : part.end] = [" "] * (part.end - part.start)
    return "\n".join(filter(None, map(tidy, filter(str.strip, "".join(pieces).split(_BREAK)))))


class _Reader:
    """One pass over a region, which gathers its text and measures its parts."""

    def __init__(self, region: Element, whole_page: bool) -> None:
        self.whole_page = whole_page
        self.pieces: list[str] = []
        self.whole = _Part(region, _BOX, 0)
        self.open = [self.whole]
        self.closed: list[_Part] = []
        self.link: Element | None = None
        # Positions in `pieces`; -1 until one is seen.
        self.title_at = self.heading_at = self.paragraph_at = -1
        self.around_last_h1 = {
            parent for h1 in list(region.iter("h1"))[-1:] for parent in h1.iterancestors()
        }
        walk = etree.iterwalk(region, events=("start", "end"))
        for event, element in walk:
            tag = element.tag
            if tag not in _INLINE:
                self.pieces.append(_BREAK)
            if event == "start":
                if not self._enter(element, tag):
                    walk.skip_subtree()
                    continue
                text = element.text
            elif element is region:
                break
            else:
                if element is self.link:
                    self.link = None
                if element is self.open[-1].element:
                    self._close_part()
                text = element.tail
            if text:
                self.pieces.append(text)
                if not text.isspace():
                    self._count(len(text.strip()))

    def is_furniture(self, part: _Part) -> bool:
        has_title = part.start <= self.title_at < part.end
        has_most_prose = part.prose * 2 > self.whole.prose
        if part.kind == _LANDMARK:
            return not (has_title and has_most_prose)  # as when its end tag is missing
        if has_title:
            return False
        if part.kind == _BOX:
            all_links = part.links > 1 and part.linked > 2 * part.prose
            return all_links and (part.like_a_menu or part.end <= self._content_start())
        # A wrapper may be named for what stands beside the content: "with-sidebar".
        if has_most_prose and part.prose > MIN_PARAGRAPH_LENGTH:
            return False
        if part.kind != _MENU:
            return True
        if part.linked >= part.links * MIN_PARAGRAPH_LENGTH:  # teasers
            return False
        return part.linked > part.prose or (part.links > 1 and part.prose <= MAX_LABEL_LENGTH)

    def _content_start(self) -> int:
        if not self.whole_page:
            return -1
        if self.title_at >= 0:
            return self.title_at
        return min((at for at in (self.heading_at, self.paragraph_at) if at >= 0), default=-1)

    def _enter(self, element: Element, tag: str) -> bool:
        """Take in an element's start, and say whether its content is worth reading."""
        if tag in _INLINE:
            if _starts_a_word(element, tag):
                self.pieces.append(" ")
            if tag != "a" and not len(element):
                return True  # a few styled words
        if tag in _HEADINGS:
            self._note_heading(element, tag)
        elif element is not self.whole.element and (kind := self._kind(element, tag)):
            if kind == _LANDMARK and element not in self.around_last_h1:
                return False
            in_header = kind == _HEADER or self.open[-1].in_header
            self.open.append(_Part(element, kind, len(self.pieces), in_header))
        if tag == "a" and (href := element.get("href")) is not None:
            if href[:1] == "#" and _JUMP.match(element.text or ""):
                return False
            self.link = element
            self.open[-1].links += 1
            self.open[-1].like_a_menu |= self._is_menu_link(element, href)
        return True

    def _close_part(self) -> None:
        part = self.open.pop()
        part.end = len(self.pieces)
        parent = self.open[-1]
        parent.prose += part.prose
        if part.links:
            parent.linked += part.linked
            parent.links += part.links
            # A menu's items may be boxes themselves; a whole menu says nothing of its parent.
            parent.like_a_menu |= part.like_a_menu and part.links == 1
        if part.links or part.kind > _MENU:
            self.closed.append(part)

    def _count(self, length: int) -> None:
        if self.link is not None:
            self.open[-1].linked += length
        else:
            self.open[-1].prose += length
            if self.paragraph_at < 0 and length >= MIN_PARAGRAPH_LENGTH:
                self.paragraph_at = len(self.pieces)

    def _is_menu_link(self, link: Element, href: str) -> bool:
        if href == "/" or link.text in _HOME_LABELS:
            return True
        # Two links with a bar between them are as likely one form in two languages.
        is_second = self.whole_page and self.open[-1].links == 2
        return is_second and (link.tail or "").strip() in _MENU_SEPARATORS

    def _note_heading(self, heading: Element, tag: str) -> None:
        if self.heading_at < 0:
            self.heading_at = len(self.pieces)
        if tag == "h1" and self.title_at < 0:
            links = (self.link, heading.find(".//a"))
            is_logo = any(a is not None and _HOME.match(a.get("href", "")) for a in links)
            self.title_at = -1 if is_logo else len(self.pieces)

    def _kind(self, element: Element, tag: str) -> int:
        if tag in _LANDMARK_TAGS or element.get("role") in _LANDMARK_ROLES:
            return _LANDMARK
        if tag == "header" and self.whole_page:
            in_content = next(element.iterancestors("article", "section"), None) is not None
            return _CONTENT if in_content else _HEADER
        if labels := f"{element.get('class', '')} {element.get('id', '')}".split():
            kind = max(map(_kind_by_name, labels))
            if kind and tag != "body" and (kind != _HEADER or self.whole_page):
                return kind
        if tag in _BOXES and len(element):
            return _MENU if self.open[-1].in_header else _BOX
        return _MENU if tag == "aside" else _CONTENT


@lru_cache(maxsize=16384)
def _kind_by_name(name: str) -> int:
    phrase = " ".join(_NAME_WORD.findall(name)).lower()
    words = set(phrase.split())
    if phrase in _HEADER_NAMES:
        return _HEADER
    if (words & _FURNITURE_WORDS and "card" not in words) or phrase.startswith(_FURNITURE_STARTS):
        return _FURNITURE
    return _MENU if words & _MENU_WORDS or _MENU_NAME.search(phrase) else _CONTENT


def _starts_a_word(element: Element, tag: str) -> bool:
    """Whether text that touches what is before it is set apart by style, as a footnote is."""
    text = element.text or ""
    if tag == "sup":
        return text.isdigit()
    return text[:1].isupper() and (before := element.getprevious()) is not None and not before.tail
