"""A page's distinct terms for Meilisearch, in tiers by how much each weighs in that page.

The engine prefers earlier attributes, so its first hits are the pages likeliest to score well.
Terms go in as hexadecimal keys, which its tokeniser leaves whole in every script. A full stop
after each spares it from building tables of word pairs. An array would too, but the engine parses
the whole document for every hit, and one string is parsed many times faster.
"""

import numpy as np

from indexing.analysis.counts import unpack

# Meilisearch drops an attribute's sentences past 8,191 in silence, so a full tier spills into the
# next. Only very long documents use more than the first five.
TERMS_PER_TIER = 8_000
TIERS = tuple(f"tier{number}" for number in range(64))

_FIELD_WEIGHTS = np.array([8, 4, 4, 1])
_TYPICAL_LENGTHS = np.array([6, 10, 15, 400])
_FLOORS = np.array([14, 7, 3.5, 1.4, 0])  # Of the weighted count, for each of the first tiers.


def engine_term(key: int) -> str:
    return f"{key:08x}"


def term_lists(packed: bytes) -> dict[str, str]:
    """The searchable attributes for the result of `count_terms`."""
    lengths, entries = unpack(packed)
    weights = entries["counts"] @ (_FIELD_WEIGHTS / (0.4 + 0.6 * lengths / _TYPICAL_LENGTHS))
    order = np.argsort(-weights)
    keys = entries["key"][order].astype(">u4")
    ends = np.searchsorted(-weights[order], -_FLOORS, "right").tolist()
    lists, start = {}, 0
    for number, name in enumerate(TIERS):
        if start == len(keys):
            break
        end = min(ends[min(number, len(ends) - 1)], start + TERMS_PER_TIER)
        lists[name], start = keys[start:end].tobytes().hex(" ", 4).replace(" ", ". "), end
    return lists
