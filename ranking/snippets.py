"""Highlighted titles, and snippets from where the query's words are densest."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from indexing.analysis.analyser import UNSPACED, fold, is_unspaced, stems
from ranking.phrases import phrase_pattern
from ranking.query import Query
from ranking.results import MARK_END, MARK_START

SNIPPET_LENGTH = 200
LEAD_IN = 60  # How far back from the first match a snippet looks for the start of a sentence.
MAX_MATCHES = 60  # For each word, in one text.

_WORD = re.compile(
    rf"\d+(?:[.,]\d+)*|[^\W\d_](?:\.[^\W\d_])+\b|[^\W\d_{UNSPACED}]+(?:['’][^\W\d_]+)?"
)
_SENTENCE_START = re.compile(r".*(?:[.!?:]\s|[\n。])", re.DOTALL)

Match = tuple[int, int, str]  # Start, end, term.


class Highlighter:
    """Finds one query's words in text. Stemming is slow, so it first looks for their beginnings."""

    def __init__(self, query: Query, rarity: Mapping[str, float]) -> None:
        self._language = query.language
        self._phrases = [n.phrase for needs in query.required for n in needs if n.phrase]
        self._beginnings: dict[str, str] = {}
        for word in query.keywords:
            for term in sum(word.spellings + word.synonyms, (word.term,)):
                # A stem's last letter may not be the word's: "polici", "hope" for "hoping".
                self._beginnings[term] = term[:-1] if term[3:].endswith(("i", "e")) else term
        self._weights = {term: rarity.get(term, 1.0) for term in self._beginnings}
        self._beginnings = {t: b for t, b in self._beginnings.items() if self._weights[t]}
        self._term_of: dict[str, str] = {}

    def mark(self, text: str) -> str:
        return _marked(text, self._matches(_flatten(text)), 0, len(text))

    def snippet(self, description: str, body: str) -> tuple[str, int]:
        """The best passage, and how many of the query's words it has."""
        best = None
        for text in filter(None, (description, body)):
            flat = _flatten(text)
            passage = self._phrase_passage(flat) or self._densest(self._matches(flat))
            if best is None or passage[0] > best[0][0]:
                best = passage, text, flat
        if best is None:
            return "", 0
        (_, first, last), text, flat = best
        start, end = _bounds(text, first, last)
        matches = self._matches(flat, start, end)
        marked = " ".join(_marked(text, matches, start, end).split())
        opening = "..." if start and not text[start].isupper() else ""
        return opening + marked + "..." * (end < len(text)), len({m[2] for m in matches})

    def _phrase_passage(self, flat: str) -> tuple[float, int, int] | None:
        for phrase in self._phrases:
            if found := phrase_pattern(phrase).search(flat):
                return np.inf, *found.span()
        return None

    def _densest(self, matches: list[Match]) -> tuple[float, int, int]:
        """The weight and span of the earliest passage that has the rarest set of words."""
        best = (0.0, 0, 0)
        latest: dict[str, int] = {}
        for start, end, term in matches:
            latest[term] = start
            near = [t for t, at in latest.items() if at >= end - SNIPPET_LENGTH + LEAD_IN // 2]
            weight = sum(map(self._weights.__getitem__, near))
            if weight > best[0]:
                best = weight, min(map(latest.__getitem__, near)), end
                if len(near) == len(self._beginnings):
                    break
        return best

    def _matches(self, flat: str, start: int = 0, end: int | None = None) -> list[Match]:
        return sorted(m for t in self._beginnings for m in self._find(t, flat, start, end))

    def _find(self, term: str, flat: str, at: int, end: int | None) -> Iterator[Match]:
        beginning, found = self._beginnings[term], 0
        unspaced = not term.isascii() and is_unspaced(term)
        while found < MAX_MATCHES and (start := flat.find(beginning, at, end)) >= 0:
            at = start + len(beginning)
            if not unspaced:
                word = _WORD.match(flat, start)
                if not word or _continues_a_word(flat, start) or self._term(word[0]) != term:
                    continue
                at = max(at, word.end())
            found += 1
            yield start, at, term

    def _term(self, word: str) -> str:
        if word not in self._term_of:
            self._term_of[word] = stems([fold(word)], self._language)[0]
        return self._term_of[word]


def _continues_a_word(flat: str, start: int) -> bool:
    before = flat[start - 1 : start]
    if flat[start].isdigit():
        return before.isdigit()
    return before.isalpha() and not is_unspaced(before)


def _bounds(text: str, first: int, last: int) -> tuple[int, int]:
    """A stretch around the matches that starts at a sentence if it can, else at a word."""
    start = max(0, min(first, max(first - LEAD_IN, last - SNIPPET_LENGTH)))
    if last <= SNIPPET_LENGTH >= len(text):
        start = 0
    elif sentence := _SENTENCE_START.match(text, start, first):
        start = sentence.end()
    elif start:
        start = text.find(" ", start, first) + 1 or start
    end = start + SNIPPET_LENGTH
    if end >= len(text):
        return start, len(text)
    space = text.rfind(" ", max(last, end - LEAD_IN), end + 1)
    return start, end if space < 0 else space


def _marked(text: str, matches: list[Match], start: int, end: int) -> str:
    pieces = []
    for opens, closes, _ in matches:
        pieces += [text[start:opens], MARK_START, text[max(start, opens) : closes], MARK_END]
        start = max(start, closes)
    return "".join([*pieces, text[start:end]]).replace(MARK_END + MARK_START, "")


def _flatten(text: str) -> str:
    """Text folded character for character, so that offsets hold for the original too."""
    if text.isascii():
        return text.lower()
    points = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
    return _flat_characters().take(points, mode="clip").tobytes().decode("utf-32-le")


@cache
def _flat_characters() -> np.ndarray:
    table = np.arange(0x10000, dtype="<u4")
    for point in (*range(0x2000), *range(0xFF00, 0xFF60)):
        if len(folded := fold(chr(point))) == 1:
            table[point] = ord(folded)
    return table
