"""Exact phrases, checked against a page's text because term lists keep no positions."""

import re
from functools import lru_cache

from indexing.analysis.analyser import UNSPACED, is_number, is_unspaced

_LETTER = rf"[^\W\d_{UNSPACED}]"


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
