"""Score = text × file type × freshness × popularity. This is the one place that says so."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ranking.factors.file_type import file_type_factor
from ranking.factors.freshness import freshness_factor
from ranking.factors.popularity import popularity_factor
from ranking.factors.text import score_text
from ranking.pages import Candidate
from ranking.profile import Profile
from ranking.query import Query
from ranking.term_table import TermTable


@dataclass(frozen=True, slots=True)
class Scores:
    """One value per page."""

    factors: dict[str, np.ndarray]
    product: np.ndarray  # Zero for a page that does not answer the query at all.


def score(
    profile: Profile,
    query: Query,
    pages: Sequence[Candidate],
    table: TermTable,
    rarity: Mapping[str, float],
    cosines: np.ndarray | None,
) -> Scores:
    # Ages move once an hour, so that the order holds while a visitor pages through it.
    now = time.time() // 3600 * 3600
    factors = {
        "text": score_text(query, table, rarity, profile.weights, cosines),
        "file type": file_type_factor(page.file_type for page in pages),
        "freshness": freshness_factor((now - np.array([page.updated for page in pages])) / 86_400),
        "popularity": popularity_factor(profile, (page.url_key for page in pages)),
    }
    return Scores(factors, np.prod(list(factors.values()), axis=0))
