"""Distinct queries, in one order on every run."""

import json
import random
import re
from collections.abc import Iterable
from pathlib import Path

from indexing.analysis.small_words import small_words

MAX_KEYWORDS, MAX_CHARACTERS = 3, 255


def keywords(titles: Iterable[str]) -> list[str]:
    """One to three words that follow each other in a title, small words aside."""
    found, small = set(), small_words("en")
    for title in titles:
        words = [word for word in re.findall(r"[a-z]{3,}", title.lower()) if word not in small]
        for size in range(1, MAX_KEYWORDS + 1):
            found |= {" ".join(words[at : at + size]) for at in range(len(words) - size + 1)}
    return _shuffled(found)


def questions(data: Path) -> list[str]:
    """Those of the judged collections."""
    files = data.glob("judged/*/queries.jsonl")
    lines = (line for file in files for line in file.read_bytes().splitlines())
    return _shuffled({json.loads(line)["text"][:MAX_CHARACTERS] for line in lines})


def _shuffled(queries: set[str]) -> list[str]:
    return random.Random(0).sample(sorted(queries), len(queries))
