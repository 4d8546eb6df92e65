"""Highlighted titles, and snippets from where the query's words are densest."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from math import inf
from typing import NamedTuple

import numpy as np

from indexing.analysis.analyser import UNSPACED, fold, is_unspaced, stems
from ranking.phrases import phrase_pattern
from ranking.query import Query
from ranking.results import MARK_END, MARK_START

SNIPPET_LENGTH = 200
LEAD_IN = 60  # How far back from the first match a snippet looks for the start of a sentence.
REACH = 90  # Words within this many characters of an anchor count as one passage.
ANCHORS, PLACES_PER_ANCHOR = 2, 12

_WORD = re.compile(rf"\d+(?:[.,]\d+)*|[^\W\d_{UNSPACED}]+(?:['’][^\W\d_]+)?")
_SENTENCE_START = re.compile(r".*(?:[.!?:]\s|[\n。])", re.DOTALL)

Match = tuple[int, int, str]  # Start, end, term.
Passage = tuple[float, int, int]  # Weight, start, end.


class Snippet(NamedTuple):
    text: str
    lacking: list[str]  # The query's terms that the texts did not have, or not in its phrase.


class Highlighter:
    """Finds one query's words in text. Stemming is slow, so it first looks for their beginnings."""

    def __init__(self, query: Query, rarity: Mapping[str, float]) -> None:
        self._language = query.language
        self._phrases = [n.phrase for needs in query.required for n in needs if n.phrase]
        terms = (t for w in query.keywords for t in sum(w.spellings + w.synonyms, (w.term,)))
        self._weights = {term: rarity.get(term, 1.0) for term in terms if rarity.get(term, 1.0)}
        # A stem's last letter may not be the word's: "polici", or "hope" for "hoping".
        self._beginnings = {t: t[:-1] if t[3:].endswith(("i", "e")) else t for t in self._weights}
        self._term_of: dict[str, str] = {}

    def mark(self, text: str) -> str:
        text = _unmarked(text)
        return _marked(text, self._matches(_flatten(text), 0, len(text)), 0, len(text))

    def snippet(self, description: str, body: str) -> Snippet:
        """The description wins a tie, so it is also what shows when neither has a word."""
        text, flat, best = "", "", (-1.0, 0, 0)
        lacking = list(self._weights)
        for candidate in filter(None, (description, body)):
            flattened = _flatten(candidate)
            counts = {t: n for t, b in self._beginnings.items() if (n := flattened.count(b))}
            passage = self._phrase_passage(flattened) or self._densest(flattened, counts)
            if passage[0] == inf or not self._phrases:
                lacking = [term for term in lacking if term not in counts]
            if passage[0] > best[0]:
                text, flat, best = candidate, flattened, passage
        start, end = _bounds(text, *best[1:])
        marked = _marked(_unmarked(text), self._matches(flat, start, end), start, end)
        opening = "..." if start and not text[start].isupper() else ""
        return Snippet(opening + " ".join(marked.split()) + "..." * (end < len(text)), lacking)

    def _phrase_passage(self, flat: str) -> Passage | None:
        for phrase in self._phrases:
            if found := phrase_pattern(phrase).search(flat):
                return inf, *found.span()
        return None

    def _densest(self, flat: str, counts: dict[str, int]) -> Passage:
        """Looks only around the words that are rare both in the site and in this text."""
        present = [(self._beginnings[term], self._weights[term]) for term in counts]
        most, best = sum(weight for _, weight in present), (0.0, 0, 0)
        for term in sorted(counts, key=lambda term: counts[term] / self._weights[term])[:ANCHORS]:
            own = self._beginnings[term]
            for start, end, _ in islice(self._find(term, flat, 0, len(flat)), PLACES_PER_ANCHOR):
                low, high = max(start - REACH, 0), end + REACH
                weight, first, last = 0.0, start, end
                for beginning, worth in present:
                    at = flat.find(beginning, low, high)
                    if at >= 0 and (beginning == own or not flat[at - 1 : at].islower()):
                        weight, first, last = weight + worth, min(first, at), max(last, at)
                if weight > best[0]:
                    best = weight, first, last
                    if weight == most:
                        return best
        return best

    def _matches(self, flat: str, start: int, end: int) -> list[Match]:
        stretch = flat[start:end]
        present = [term for term, beginning in self._beginnings.items() if beginning in stretch]
        return sorted([match for term in present for match in self._find(term, flat, start, end)])

    def _find(self, term: str, flat: str, at: int, end: int) -> Iterator[Match]:
        beginning = self._beginnings[term]
        unspaced = not term.isascii() and is_unspaced(term)
        while (start := flat.find(beginning, at, end)) >= 0:
            at = start + len(beginning)
            if not unspaced:
                word = _WORD.match(flat, start)
                if not word or _continues_a_word(flat, start) or self._term(word[0]) != term:
                    continue
                at = max(at, word.end())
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


def _unmarked(text: str) -> str:
    """A page's own use of the marker characters must not pass for highlighting."""
    return text.replace(MARK_START, " ").replace(MARK_END, " ")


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
