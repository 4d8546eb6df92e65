"""Telling whether two texts are the same, or nearly."""

import hashlib
import re
from datetime import timedelta
from typing import Any
from urllib.parse import unquote, urlsplit

from django.utils import timezone

# Request ids, addresses and times, which error pages print afresh for each visitor.
SERIAL = re.compile(r"(?<!\S)(?=\S*\d)\S{8,}")


def digest(*texts: object) -> str:
    return hashlib.blake2b("\0".join(map(str, texts)).encode(), digest_size=12).hexdigest()


def content_hash(fields: dict[str, Any]) -> str:
    """The text's hash, then the date's."""
    text = digest(*(value for name, value in fields.items() if name != "updated"))
    return text + digest(fields["updated"])[:8]


def is_unchanged(old_hash: str, fields: dict[str, Any], new_hash: str) -> bool:
    """A page that only stamps itself with the time of each request has not changed."""
    is_stamp = fields["updated"] and timezone.now() - fields["updated"] < timedelta(hours=36)
    return old_hash == new_hash or bool(is_stamp and old_hash[:-8] == new_hash[:-8])


def template_hash(url: str, title: str, body: str) -> str:
    """The same for pages that differ only in serial numbers and in naming their own address."""
    text, path = f"{title}\n{body}", urlsplit(url).path
    for own in (url, path, unquote(path), path.strip("/")):
        text = text.replace(own, "") if len(own) > 3 else text
    return digest(SERIAL.sub("", text).split())


def is_rewritten(old: str, new: str) -> bool:
    """Whether a tenth of the old words are gone. The rest may be the site's template."""
    old_words = set(old.split())
    return 10 * len(old_words.difference(new.split())) >= len(old_words)
