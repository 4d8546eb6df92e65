"""The text that a page is about, without what surrounds it on every page of its site."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from indexing.extract.furniture import text_without_furniture
from indexing.extract.markup import Element, names, text_of

_NOT_TEXT = names(
    "script style template svg title select datalist textarea iframe noembed noframes "
    "video audio canvas"
)


class MainContent(NamedTuple):
    text: str
    has_main: bool


def main_content(root: Element, keep_selector: str = "", drop_selector: str = "") -> MainContent:
    """Read the main text. What is not text, or is to be dropped, is taken out of the tree."""
    etree.strip_elements(root, *_NOT_TEXT, with_tail=False)
    warnings = [tag for tag in root.iter("noscript") if "javascript" in text_of(tag).lower()]
    for element in (*warnings, *_select(root, drop_selector)):
        element.clear(keep_tail=True)
    for regions in _main_regions(root, keep_selector):
        texts = (text_without_furniture(region) for region in _outermost(regions))
        if text := "\n".join(filter(None, texts)):
            return MainContent(text, has_main=True)
    return MainContent(text_without_furniture(root, whole_page=True), has_main=False)


@lru_cache(maxsize=256)
def compile_selector(selector: str) -> etree.XPath:
    """Raises cssselect.SelectorError for a selector that cannot be used."""
    try:
        path = etree.XPath(HTMLTranslator().css_to_xpath(selector))
        path(etree.Element("html"))
    except (etree.XPathError, ValueError) as error:
        raise SelectorError(str(error)) from error
    return path


def _main_regions(root: Element, keep_selector: str) -> Iterator[list[Element]]:
    """Where the content may be, surest first."""
    yield _select(root, keep_selector)
    yield list(root.iter("main"))
    yield [role.getparent() for role in root.xpath("//@role[.='main']")]


def _select(root: Element, selector: str) -> list[Element]:
    return compile_selector(selector)(root) if selector.strip() else []


def _outermost(elements: list[Element]) -> list[Element]:
    chosen = set(elements)
    return [element for element in elements if chosen.isdisjoint(element.iterancestors())]
