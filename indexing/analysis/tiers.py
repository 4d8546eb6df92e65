"""A page's distinct terms for Meilisearch, in tiers by how much each weighs in that page.

The engine prefers earlier attributes, so its first hits are the pages likeliest to score well.
Terms go in as hexadecimal keys, which its tokeniser leaves whole in every script.
"""

import numpy as np

from indexing.analysis.counts import count_terms, unpack

TIERS = ("tier1", "tier2", "tier3", "tier4")
MAX_TERMS_PER_TIER = 8_000  # Meilisearch drops an attribute's items past 8,191 in silence.

_FIELD_WEIGHTS = np.array([8, 4, 4, 1])
_TYPICAL_LENGTHS = np.array([6, 10, 15, 400])
_TIER_FLOORS = np.array([8, 3.5, 1.4])  # Weighted counts; the last tier takes the rest.


def engine_term(key: int) -> str:
    return f"{key:08x}"


def term_lists(
    *, title: str, keywords: str, description: str, body: str, language: str
) -> list[dict[str, list[str]]]:
    """The searchable attributes of each engine document that the page needs."""
    packed = count_terms(
        title=title, keywords=keywords, description=description, body=body, language=language
    )
    lengths, entries = unpack(packed)
    weights = entries["counts"] @ (_FIELD_WEIGHTS / (0.4 + 0.6 * lengths / _TYPICAL_LENGTHS))
    tiers = np.digitize(weights, _TIER_FLOORS)
    lists = {
        name: entries["key"][tiers == tier].astype(">u4").tobytes().hex(" ", 4).split()
        for tier, name in enumerate(TIERS)
    }
    return [
        {
            name: terms[at : at + MAX_TERMS_PER_TIER]
            for name, terms in zip(TIERS, lists, strict=True)
        }
        for at in range(0, max(1, *map(len, lists.values())), MAX_TERMS_PER_TIER)
    ]
