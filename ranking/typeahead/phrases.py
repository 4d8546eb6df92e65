"""Finding phrases by the beginnings of their words."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import merge
from itertools import islice

from indexing.analysis.analyser import is_unspaced, words

MAX_EXAMINED = 500  # phrases that have a typed word, for one request
MIN_LETTERS_FORGIVEN = 4
MAX_RESPELLINGS = 4


def line_for(key: int, text: str, language: str) -> bytes:
    return f"\n {' '.join(words(text, language))} \t{key}".encode()


class Phrases:
    """The lines as one text, which takes little memory and is scanned at the speed of C."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._text = b"".join(lines) + b"\n"

    def beginning(self, typed: Sequence[str]) -> Iterator[int]:
        """The keys of phrases that start with these words. The last may be unfinished."""
        return (key for _, key in self._lines_with(f"\n {' '.join(typed)}"))

    def holding(self, typed: Sequence[str]) -> Iterator[int]:
        """The keys of phrases that have these words anywhere."""
        pieces = [f" {word} " for word in typed[:-1]] + [f" {typed[-1]}"]
        lines = self._lines_with(max(pieces, key=len))
        return (key for line, key in lines if all(piece in line for piece in pieces))

    def respellings(self, typed: Sequence[str]) -> Iterator[list[str]]:
        """The typed words with one slip undone, in one that no phrase has."""
        for at, word in enumerate(typed):
            ending = "" if at == len(typed) - 1 else " "
            if (
                len(word) >= MIN_LETTERS_FORGIVEN
                and word.isalpha()
                and not self._has(word + ending)
            ):
                known = (other for other in self._one_edit_from(word) if self._has(other + ending))
                for other in islice(dict.fromkeys(known), MAX_RESPELLINGS):
                    yield [*typed[:at], other, *typed[at + 1 :]]
                return

    def _lines_with(self, piece: str) -> Iterator[tuple[str, int]]:
        text, wanted, end = self._text, piece.encode(), 0
        for _ in range(MAX_EXAMINED):
            if (found := text.find(wanted, end)) < 0:
                return
            start, end = text.rfind(b"\n", 0, found + 1), text.find(b"\n", found + 1)
            line, _, key = text[start:end].partition(b"\t")
            yield line.decode(), int(key)

    def _has(self, beginning: str) -> bool:
        at = bisect_left(self._words, beginning)
        return at < len(self._words) and self._words[at].startswith(beginning)

    def _one_edit_from(self, word: str) -> Iterator[str]:
        """The likelier slips first: letters swapped, left out, added, then mistaken."""
        cuts = [(word[:at], word[at:]) for at in range(len(word))]
        yield from (a + b[1] + b[0] + b[2:] for a, b in cuts[:-1])
        yield from (a + letter + b for a, b in cuts for letter in self._letters)
        yield from (a + b[1:] for a, b in cuts)
        yield from (a + letter + b[1:] for a, b in cuts for letter in self._letters)

    @cached_property
    def _words(self) -> list[str]:
        return sorted(f"{word.decode()} " for word in set(self._text.split()) if not word.isdigit())

    @cached_property
    def _letters(self) -> list[str]:
        return sorted(c for c in set("".join(self._words)) if c.isalpha() and not is_unspaced(c))


class MergedPhrases(Phrases):
    """Several that each have their shortest lines first, read as one."""

    def __init__(self, *parts: Phrases) -> None:
        self._parts = parts

    def _lines_with(self, piece: str) -> Iterator[tuple[str, int]]:
        found = (part._lines_with(piece) for part in self._parts)
        return merge(*found, key=lambda one: len(one[0]))

    def _has(self, beginning: str) -> bool:
        return any(part._has(beginning) for part in self._parts)

    @cached_property
    def _letters(self) -> list[str]:
        return sorted({letter for part in self._parts for letter in part._letters})
