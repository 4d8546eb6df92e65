"""A scope's page titles, without the site's name that most of them repeat."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ranking.followers import Follower
from ranking.scope import Scope
from ranking.typeahead.phrases import MergedPhrases, Phrases, line_for

MAX_CHARACTERS = 80
REPEATS = 3  # an ending that so many titles share names a site or a section
LEADING_SHARE = 0.3  # a beginning must be far commoner, as "Form 1040 - …" is no site's name
MAX_COUNTED_PARTS = 5000
UNSORTED_SHARE = 0.01  # a crawl changes titles every second, and sorting them all takes as long

_SEPARATOR = re.compile(r"(\s*\|\s*|\s+(?:[-–—·•»>/]|::)\s+)")


class Titles(Follower):
    column = "title"
    bytes_per_page = 250

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        site = scope.profile.site
        self._names = {scope.profile.agency.name.lower(), site.name.lower() if site else ""}
        self._language = scope.language
        self._parts: Counter[str] = Counter()
        self._lines: dict[int, bytes] = {}
        self._unsorted: list[bytes] = []
        self.phrases = self._sorted = Phrases([])  # may hold titles that have since gone

    def update(self, changed: list[int], pages: dict[int, Any]) -> None:
        for title in {title for pk, title in pages.items() if pk not in self._lines}:
            if len(parts := _SEPARATOR.split(title.lower())[::2]) > 1:
                self._parts.update(set(parts))
        if len(self._parts) > 2 * MAX_COUNTED_PARTS:
            self._parts = Counter(dict(self._parts.most_common(MAX_COUNTED_PARTS)))
        before = {pk: self._lines.pop(pk) for pk in changed if pk in self._lines}
        self.size = len(self._lines) + len(pages)
        after = {
            pk: line_for(pk, self.shortened(title), self._language) for pk, title in pages.items()
        }
        self._lines |= after
        altered = {pk for pk, _ in before.items() ^ after.items()}
        self._unsorted += [after.get(pk, b"") for pk in altered]
        if len(self._unsorted) > UNSORTED_SHARE * self.size:
            self.phrases = self._sorted = _in_order(self._lines.values())
            self._unsorted = []
        elif altered:
            self.phrases = MergedPhrases(self._sorted, _in_order(self._unsorted))

    def shortened(self, title: str) -> str:
        pieces = _SEPARATOR.split(title.lower())  # parts, with the separators between them
        least = max(LEADING_SHARE * self.size, self._parts[pieces[-1]] + 1)
        if len(pieces) > 1 and self._is_repeated(pieces[0], least):
            del pieces[:2]
        while len(pieces) > 1 and (pieces[-2].strip() == "|" or self._is_repeated(pieces[-1], 0)):
            del pieces[-2:]
        text = "".join(pieces).strip()
        if len(text) <= MAX_CHARACTERS:
            return text
        return text[: MAX_CHARACTERS + 1].rsplit(" ", 1)[0][:MAX_CHARACTERS]

    def _is_repeated(self, part: str, least: float) -> bool:
        times = self._parts[part]
        return part in self._names or times >= max(least, min(REPEATS, self.size), 2)


def _in_order(lines: Iterable[bytes]) -> Phrases:
    """Shortest first: those are a site's main pages."""
    return Phrases(sorted(sorted(lines), key=len))
