"""How well a page's text answers the query: BM25F and its rewards, blended with meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from indexing.analysis.analyser import is_number
from ranking.meaning.nearest import MIN_COSINE
from ranking.query import Query, Terms
from ranking.term_table import TermTable

SATURATION = 2.5  # BM25's k1, raised to suit weighted counts.
LENGTH_PENALTY = 0.75  # BM25's b.
SMALL_WORD_WEIGHT = 0.5
SYNONYM_WEIGHT = 0.6  # So that the word as typed ranks first.
ALL_WORDS_REWARD = 0.5
TOGETHER_REWARD = 0.5
TITLE_REWARD = 0.3
NAMED_REWARD = 1.6  # Times the best score: more than file type, age and popularity can undo.
MEANING_WEIGHT = 2.5
NO_WORDS = 0.3  # What a page with no words starts from, as a share of the best.


@dataclass(frozen=True, slots=True)
class WordScores:
    """One value per page."""

    score: np.ndarray
    matched: np.ndarray  # It has a keyword, or another way of saying one.
    numbered: np.ndarray  # The query has a number, and is all in the title.
    titled: np.ndarray  # The query is the title.


def score_text(
    query: Query,
    table: TermTable,
    rarity: Mapping[str, float],
    field_weights: Sequence[float],
    cosines: np.ndarray | None,
) -> np.ndarray:
    """`rarity` is zero for a term that no page has. A NaN cosine marks a page not embedded."""
    words = _score_words(query, table, rarity, field_weights)
    score, answers = words.score, words.matched | bool(query.required)
    if cosines is not None and not np.isnan(cosines).all():
        score = (score + NO_WORDS * (score.max() or 1)) * _closeness(words, cosines)
        if not any(is_number(word.term) for word in query.words):  # Meaning confuses numbers.
            answers |= cosines >= MIN_COSINE
    for named in (words.numbered, words.titled):
        score = score + NAMED_REWARD * score.max() * named
    return score * answers


def _score_words(
    query: Query, table: TermTable, rarity: Mapping[str, float], field_weights: Sequence[float]
) -> WordScores:
    lengths = table.lengths / np.maximum(table.lengths.mean(axis=0), 1)
    field_scale = np.asarray(field_weights) / (1 - LENGTH_PENALTY + LENGTH_PENALTY * lengths)
    weighted = (table.counts @ field_scale[:, :, None])[:, :, 0]
    saturated = weighted / (weighted + SATURATION)

    terms = [word.term for word in query.words]
    strength = saturated[:, table.columns(terms)]
    weights = np.array([rarity[term] for term in terms], float)
    for place, word in enumerate(query.words):
        others = [(o, 1.0) for o in word.spellings] + [(o, SYNONYM_WEIGHT) for o in word.synonyms]
        for other, discount in others:
            if other_rarity := _rarity_of_all(other, rarity):
                theirs = discount * saturated[:, table.columns(other)].min(axis=1)
                strength[:, place] = np.maximum(strength[:, place], theirs)
                weights[place] = min(weights[place] or other_rarity, other_rarity)

    small = np.array([word.small for word in query.words])
    score = strength @ np.where(small, SMALL_WORD_WEIGHT * weights, weights)
    score += saturated[:, table.columns([*query.codes])] @ [rarity[code] for code in query.codes]

    keywords, shares = [word.term for word in query.keywords], _shares(weights[~small])
    all_words = (strength[:, ~small] > 0) @ shares
    together = table.together(keywords) @ _shares(np.minimum(shares[:-1], shares[1:]))
    in_title = table.counts[:, table.columns(keywords), 0] > 0
    title_share = np.minimum(in_title.sum(axis=1) / np.maximum(table.lengths[:, 0], 1), 1)
    all_in_title = np.all(in_title, axis=1)
    numbered = all_in_title & any(map(is_number, keywords))
    titled = all_in_title & (title_share == 1) | table.has([query.name])
    score *= (
        1
        + ALL_WORDS_REWARD * all_words**2
        + TOGETHER_REWARD * together
        + TITLE_REWARD * (in_title @ shares) * title_share
    )
    return WordScores(score, all_words > 0, numbered, titled)


def _closeness(words: WordScores, cosines: np.ndarray) -> np.ndarray:
    """1 for the page nearest in meaning, less for the others."""
    unknown = np.isnan(cosines)
    best_first = np.sort(cosines[~unknown])[::-1]
    if unknown.any():
        # A page that awaits its embedding is taken to rank by meaning as it does by words.
        ahead = (words.score[~unknown] > words.score[unknown, None]).sum(axis=1)
        cosines = cosines.copy()
        cosines[unknown] = best_first[np.minimum(ahead, len(best_first) - 1)]
    return np.exp(MEANING_WEIGHT * (cosines - best_first[0]))


def _rarity_of_all(terms: Terms, rarity: Mapping[str, float]) -> float:
    values = [rarity[term] for term in terms]
    return max(values) if all(values) else 0


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / (weights.sum() or 1)
