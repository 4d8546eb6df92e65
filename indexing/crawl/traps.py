"""Cutting off links that go on for ever: growing paths, calendars and combinations of filters.

A trap is a family of addresses whose pages link to more of the family while bringing neither a
new word nor a new page outside it. Paged lists and sites served from one script bring both.
Traps of any other shape end when, deep in a host, page after page has the words of an earlier one.
"""

import calendar
import re
import zlib
from collections import Counter
from collections.abc import Iterable

from indexing.models import Crawler, LinkPattern
from tenants.addresses import address_of

MAX_SEGMENTS = 20
MAX_IN_VAIN = 100  # for families with parameters or dates
MAX_NUMBERED_IN_VAIN = 1000  # for plain numbered pages, which are more often real
DEEP, MAX_DEEP_IN_VAIN = 4, 2000  # clicks from a start page; links in a row
MAX_FAMILY = 100_000
MANY_PARAMETERS = 4
WORD_BITS = 2**18

WORD = re.compile(r"\b[^\W\d]\w{1,19}\b")
MONTH = rf"\b(?:{'|'.join([*calendar.month_name[1:], *calendar.month_abbr[1:]])})\b"
NUMBER = re.compile(rf"\d+|{MONTH}", re.I)
ENDS_IN_DATE = re.compile(rf"[/=](19|2[01])\d\d([-/]?(\d\d?|{MONTH})){{0,2}}/?(&|$)", re.I)


def family(url: str) -> str:
    return NUMBER.sub("N", address_of(url).path)[:500] + ("?…" if "?" in url else "")


def growing_path(url: str, from_a_copy: bool) -> str:
    """The pattern of a path that a relative link keeps extending, or ""."""
    address = address_of(url)
    segments = address.path.split("/")[1:]
    counts = Counter(segment for segment in segments if not segment.isdecimal())
    repeated, times = counts.most_common(1)[0] if counts else ("", 0)
    if times >= (2 if from_a_copy else 4):
        return f"{address.host}/…/{repeated}/…/{repeated}/…"
    return f"{address.host}/{segments[0]}/…" if len(segments) > MAX_SEGMENTS else ""


def cut_links(
    crawler: Crawler, source: str, text: str, is_copy: bool, depth: int, new_links: list[str]
) -> dict[str, str]:
    """Those of a page's new links that should not be followed, each with its pattern."""
    cut = {url: pattern for url in new_links if (pattern := growing_path(url, is_copy))}
    cut |= _cut_relatives(crawler, source, text, [url for url in new_links if url not in cut])
    if depth > DEEP:
        cut |= _cut_deep(crawler, source, text, [url for url in new_links if url not in cut])
    return cut


def _cut_relatives(crawler: Crawler, source: str, text: str, links: list[str]) -> dict[str, str]:
    own, cut = family(source), {}
    relatives = [url for url in links if family(url) == own]
    if not relatives:
        return {}
    name = address_of(source).host + own
    record, _ = LinkPattern.objects.get_or_create(crawler=crawler, pattern=name)
    leads_out = any(family(url) != own and not ENDS_IN_DATE.search(url) for url in links)
    # Filters shuffle the same words endlessly. A plain page that does so says something new.
    is_new = _learn(record, [_wording(text)] if _is_plain(source) else _words(text))
    # Or a real site's dull pages would add up, over the years, to a trap.
    record.followed_in_vain = max(record.followed_in_vain - is_new, 0)
    for url in relatives:
        in_vain = not leads_out and (not is_new or url.count("&") + 1 >= MANY_PARAMETERS)
        limit = MAX_NUMBERED_IN_VAIN if _is_plain(url) else MAX_IN_VAIN
        if record.followed >= MAX_FAMILY or (in_vain and record.followed_in_vain >= limit):
            cut[url] = name
        else:
            record.followed += 1
            record.followed_in_vain += in_vain
    record.save()
    return cut


def _cut_deep(crawler: Crawler, source: str, text: str, links: list[str]) -> dict[str, str]:
    host = address_of(source).host
    record, _ = LinkPattern.objects.get_or_create(crawler=crawler, pattern=f"{host}/…")
    if _learn(record, [_wording(text)]):
        record.followed_in_vain = 0
    elif record.followed_in_vain >= MAX_DEEP_IN_VAIN:
        return {url: f"{host}{''.join(address_of(url).paths[1:2])}/…" for url in links}
    else:
        record.followed_in_vain += len(links)
    record.save()
    return {}


def _is_plain(url: str) -> bool:
    return "?" not in url and not ENDS_IN_DATE.search(url)


def _words(text: str) -> set[str]:
    return set(WORD.findall(text.lower()))


def _wording(text: str) -> str:
    """The same for texts that differ only in numbers and in the order of their words."""
    return " ".join(sorted(_words(text)))


def _learn(record: LinkPattern, texts: Iterable[str]) -> bool:
    """Returns whether any was new to the record."""
    known = bytes(record.words) or bytes(WORD_BITS // 8)
    bits = bytearray(known)
    for text in texts:
        place = zlib.crc32(text.encode()) % WORD_BITS
        bits[place // 8] |= 1 << place % 8
    record.words = bytes(bits)
    return bits != known
