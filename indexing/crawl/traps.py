"""Cutting off links that go on for ever: growing paths, calendars and combinations of filters.

A trap is a family of addresses whose pages link to more of the family while bringing neither a
new word nor a new page outside it. Paged lists and sites served from one script bring both.
"""

import re
import zlib
from collections import Counter

from indexing.models import Crawler, LinkPattern
from tenants.addresses import address_of

MAX_SEGMENTS = 20
MAX_IN_VAIN = 100  # for families with parameters or dates
MAX_NUMBERED_IN_VAIN = 1000  # for plain numbered pages, which are more often real
MAX_FAMILY = 100_000
MANY_PARAMETERS = 4
WORD_BITS = 2**18

WORD = re.compile(r"\b[^\W\d]\w{1,19}\b")
ENDS_IN_DATE = re.compile(r"[/=](19|[2-9]\d)\d\d([-/]?\d\d?){0,2}/?(&|$)")


def family(url: str) -> str:
    return re.sub(r"\d+", "N", address_of(url).path)[:500] + ("?…" if "?" in url else "")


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
    crawler: Crawler, source: str, text: str, is_copy: bool, new_links: list[str]
) -> dict[str, str]:
    """Those of a page's new links that should not be followed, each with its pattern."""
    cut = {url: pattern for url in new_links if (pattern := growing_path(url, is_copy))}
    own = family(source)
    relatives = [url for url in new_links if url not in cut and family(url) == own]
    if not relatives:
        return cut
    name = address_of(source).host + own
    record, _ = LinkPattern.objects.get_or_create(crawler=crawler, pattern=name)
    leads_out = any(family(url) != own and not ENDS_IN_DATE.search(url) for url in new_links)
    is_fruitful = _learn_words(record, text) or leads_out
    for url in relatives:
        in_vain = not is_fruitful or (url.count("&") + 1 >= MANY_PARAMETERS and not leads_out)
        limit = MAX_IN_VAIN if "?" in url or ENDS_IN_DATE.search(url) else MAX_NUMBERED_IN_VAIN
        if record.followed >= MAX_FAMILY or (in_vain and record.followed_in_vain >= limit):
            cut[url] = name
        else:
            record.followed += 1
            record.followed_in_vain += in_vain
    record.save()
    return cut


def _learn_words(record: LinkPattern, text: str) -> bool:
    known = bytes(record.words) or bytes(WORD_BITS // 8)
    bits = bytearray(known)
    for word in set(WORD.findall(text.lower())):
        place = zlib.crc32(word.encode()) % WORD_BITS
        bits[place // 8] |= 1 << place % 8
    record.words = bytes(bits)
    return bits != known
