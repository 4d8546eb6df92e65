"""Exact phrases, checked against a page's text because term lists keep no positions."""

import re
from functools import lru_cache

from indexing.analysis.analyser import UNSPACED, fold, is_number, is_unspaced, normalise

_LETTER = rf"[^\W\d_{UNSPACED}]"
_ASCII = bytes(range(128))
_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())


def has_phrase(text: str, phrase: tuple[str, ...], language: str) -> bool:
    """Normalising is slow, so it is first tried on the words where the phrase seems to be."""
    if _skeleton("".join(phrase)) not in _skeleton(text) and not _hides_letters(text):
        return False
    pattern, lowered = phrase_pattern(phrase), text.encode().lower().decode()  # Quick: ASCII only.
    if seeming := pattern.search(lowered):
        start, end = lowered.rfind(" ", 0, seeming.start()), lowered.find(" ", seeming.end())
        if pattern.search(normalise(lowered[start + 1 : None if end < 0 else end], language)):
            return True
    return bool(pattern.search(normalise(text, language)))


@lru_cache(maxsize=256)
def phrase_pattern(phrase: tuple[str, ...]) -> re.Pattern[str]:
    """Finds these words, unstemmed and in order, in normalised text."""
    return re.compile(r"[\W_]*".join(map(_whole_word, phrase)))


def _whole_word(word: str) -> str:
    # The word comes before its look-behind, so that `re` can scan for it as a literal.
    literal = re.escape(word)
    if is_number(word):
        return rf"{literal}(?<!\d{literal})(?<!\d\.{literal})(?!\.?\d)"
    return literal if is_unspaced(word) else f"{literal}(?<!{_LETTER}{literal})(?!{_LETTER})"


def _skeleton(text: str) -> bytes:
    """Its ASCII letters and digits, none of which normalising removes."""
    return text.encode().translate(None, _NOT_ALPHANUMERIC).lower()


def _hides_letters(text: str) -> bool:
    """Whether normalising would add to its skeleton, as "é" does and a curly quote does not."""
    others = set(text.encode().translate(None, _ASCII).decode())
    return bool(_skeleton(fold(" ".join(others))))
