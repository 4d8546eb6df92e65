"""The addresses that a page points to."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from urllib.parse import urljoin, urlsplit

from indexing.extract.extracted import Link
from indexing.extract.markup import Element, text_of, tidy

MAX_LINKS = 50_000
MAX_LINK_TEXT = 200
TELLING_LINK_TEXT = 12  # longer than "Download" and "Click here"
MAX_URL_LENGTH = 2048
# A longer wait is a session time-out or a reload, on a page that is meant to be read.
MAX_REFRESH_SECONDS = 15

# The shapes of most links: a whole address, or a path with no dot segment, scheme or host.
_PLAIN_URL = re.compile(r"https?://[a-zA-Z0-9.-]+(?::[1-9]\d{0,3})?(?:/|$)")
_PLAIN_PATH = re.compile(r"/?(?:[\w%-][^/:?]*(?:/|(?=\?)|$))*+(?:\?.*)?")
_CONTROLS = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_REFRESH = re.compile(r"\s*(\d{1,9})[\d.]*+[;,\s]++(?:url\s*=)?+(.+)", re.IGNORECASE | re.DOTALL)


class Base:
    """The address against which others are resolved."""

    def __init__(self, url: str) -> None:
        self.url = url
        parts = urlsplit(url)
        self.host = parts.netloc
        self.origin = f"{parts.scheme}://{parts.netloc}"
        self._folder = self.origin + parts.path.rpartition("/")[0] + "/"

    def resolve(self, href: str) -> str:
        """The absolute web address without its fragment, or "" if `href` is not one."""
        href = href.partition("#")[0].strip()
        if not href.isprintable():
            href = _CONTROLS.sub("", href).strip()
        if not href or len(href) > MAX_URL_LENGTH:
            return ""
        if href.startswith(("/", "http://", "https://")):
            return _join(self.origin, href)
        return _join(self.url if href[0] == "?" else self._folder, href)


@lru_cache(maxsize=4096)
def _join(base_url: str, href: str) -> str:
    """Most links mean the same on every page of a site or folder, and stand on most of them."""
    # urljoin would cost more than all the rest of extraction, and few links need it.
    if _PLAIN_URL.match(href):
        return href
    if href[0] != "?" and _PLAIN_PATH.fullmatch(href):
        return base_url + href
    try:
        url = urljoin(base_url, href)
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return ""
    return url if is_web else ""


def find_base(root: Element, url: str) -> Base:
    href = next((tag.get("href") for tag in root.iter("base") if tag.get("href")), "")
    return Base(Base(url).resolve(href) or url)


def find_links(root: Element, base: Base, is_known: Callable[[str], bool]) -> list[Link]:
    """Each address that may be followed, menus included, with the most telling of its texts."""
    links: dict[str, Link] = {}
    seen: set[str] = set()
    for tag in root.iter("a", "area", "frame", "iframe"):
        href = tag.get("href") or tag.get("src")
        # Menus are often written twice, for wide and for narrow screens.
        if not href or href in seen:
            continue
        url = base.resolve(href)
        if not url or is_known(url):
            seen.add(href)
        elif "nofollow" not in tag.get("rel", "").lower():
            text = text_of(tag, MAX_LINK_TEXT) or _label(tag)
            if url not in links or len(text) > len(links[url].text):
                links[url] = Link(url, text)
            if len(text) >= TELLING_LINK_TEXT:
                seen.add(href)
            if len(links) == MAX_LINKS:
                break
    return list(links.values())


def find_canonical(root: Element, base: Base) -> str:
    for tag in root.iter("link"):
        if "canonical" in tag.get("rel", "").lower().split():
            return base.resolve(tag.get("href", ""))
    return ""


def refresh_target(refresh: str, base: Base) -> str:
    """Where a value such as "0; url=/new" sends a visitor, if it is a redirect."""
    match = _REFRESH.match(refresh)
    if not match or int(match[1]) > MAX_REFRESH_SECONDS:
        return ""
    return base.resolve(match[2].strip().strip("'\""))


def _label(tag: Element) -> str:
    """What a screen reader says for a link that has no text."""
    parts = islice(tag.iter(), 4)  # the link, and the image just inside it
    labels = (part.get("aria-label") or part.get("alt") or part.get("title") for part in parts)
    return tidy(next(filter(None, labels), ""), MAX_LINK_TEXT)
