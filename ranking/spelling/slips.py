"""How likely it is that someone who meant one word typed another."""

import re

from rapidfuzz.distance import OSA

# Applied in order, these leave the same letters for "medicade" and "medicaid".
_SOUNDS_ALIKE = {
    "ph": "f",
    "c(?=[eiy])|z": "s",
    "[cq]": "k",
    "v": "b",
    "e$": "",
    "[aeiouy]+": "a",
    r"(.)\1+": r"\1",
}


def slip_cost(typed: str, word: str) -> float:
    """The number of edits, less for the kinds that people make most."""
    cost = float(OSA.distance(typed, word))
    if _sound(typed) == _sound(word):
        cost = 0.25 + cost / 4
    elif sorted(typed) == sorted(word):
        cost /= 2
    elif len(word) - len(typed) == cost and " " not in word:  # only letters left out
        cost *= 0.75
    return cost + 0.5 * (typed[0] != word[0])


def _sound(word: str) -> str:
    for pattern, plain in _SOUNDS_ALIKE.items():
        word = re.sub(pattern, plain, word)
    return word
