"""The ordinary words of a language. A site with no hunting pages must not answer "hurting"."""

import threading

import numpy as np
from cachetools import cached
from spellchecker import SpellChecker

from indexing.analysis.analyser import fold

MIN_USES = 100  # a rarer entry, such as "calender", is more often a slip


def is_ordinary(word: str, language: str) -> bool:
    """Takes a folded word. Always false in a language that has no dictionary."""
    hashes = load_dictionary(language)
    at = hashes.searchsorted(hash(word))
    return hash(word) in hashes[at : at + 1]


@cached({}, condition=threading.Condition())
def load_dictionary(language: str) -> np.ndarray:
    """The words' hashes: under a megabyte, where the words themselves would take twenty."""
    known = language in SpellChecker.languages()
    uses = SpellChecker(language).word_frequency.items() if known else ()
    return np.sort(np.fromiter((hash(fold(word)) for word, n in uses if n >= MIN_USES), np.int64))
