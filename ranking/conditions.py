"""Phrases, numbers, OR and exclusions: what a page must or must not hold to be a result."""

from collections.abc import Sequence

import numpy as np

from indexing.analysis.small_words import small_words
from ranking.pages import Candidate, read_texts
from ranking.phrases import has_phrase
from ranking.query import Need, Query
from ranking.term_table import TermTable

TEXTS_AT_ONCE = 50


def meeting_conditions(query: Query, pages: list[Candidate]) -> list[Candidate]:
    if not (pages and query.needs):
        return pages
    table = TermTable([page.terms for page in pages], query.terms)
    kept = np.ones(len(pages), np.bool_)
    for code in query.required_codes:
        # "DD214" is "DD Form 214" too, but a single letter means nothing away from its number.
        parts = query.codes[code]
        is_single = any(len(part) == 1 and part.isalpha() for part in parts)
        kept &= table.has([code]) | (table.together(parts)[:, 0] if is_single else table.has(parts))
    for needs in query.required:
        kept &= np.any([_holds(need, query, pages, table, kept) for need in needs], axis=0)
    for need in query.excluded:
        kept &= ~_holds(need, query, pages, table, kept)
    return [page for page, keep in zip(pages, kept, strict=True) if keep]


def _holds(
    need: Need, query: Query, pages: Sequence[Candidate], table: TermTable, among: np.ndarray
) -> np.ndarray:
    held = among & table.has(need.terms)
    if need.phrase:
        small = small_words(query.language)
        keywords = [t for word, t in zip(need.phrase, need.terms, strict=True) if word not in small]
        held &= table.together(keywords).all(axis=1)  # Spares reading most pages that lack it.
        places = held.nonzero()[0]
        for start in range(0, len(places), TEXTS_AT_ONCE):
            batch = {pages[place].id: place for place in places[start : start + TEXTS_AT_ONCE]}
            for page_id, texts in read_texts(batch).items():
                held[batch[page_id]] = any(
                    has_phrase(text, need.phrase, query.language) for text in texts if text
                )
    return held
