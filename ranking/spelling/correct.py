"""Which of a query's words are misspelt, and what was meant."""

import re
from collections.abc import Iterator
from itertools import compress
from math import log

from rapidfuzz.distance import OSA

from indexing.analysis.analyser import fold, terms
from ranking.candidates import page_counts
from ranking.evidence import are_on_a_page
from ranking.followers import Members
from ranking.query import Query, parse, tokens
from ranking.scope import Scope
from ranking.spelling.vocabulary import MIN_LETTERS, WORD, vocabulary_of

MIN_LETTERS_CORRECTED = 4
LETTERS_FOR_TWO_EDITS = 7
MAX_ACRONYM_LETTERS = 5
FEW_PAGES = 2  # a word on no more pages than this may be their author's mistake too
TIMES_COMMONER = 3  # and then gives way to one that is this much more common
MAX_CORRECTED_WORDS = 6
MAX_CANDIDATES = 10
EDIT_COST = 4  # in the natural logarithm of a count of pages

_SOUNDS_ALIKE = [("ph", "f"), ("[cqxz]", "s"), ("k", "s"), ("[aeiouy]+", "a"), (r"(.)\1+", r"\1")]
_NOT_PROSE = re.compile(r"[\d@/_]|\w[.'’]\w")


def correct(scope: Scope, text: str) -> str:
    """The query with its misspelt words replaced and all else as typed, or "" if none are."""
    query = parse(text, scope.language, scope.profile.synonyms)
    counts = page_counts(scope, query.terms)
    doubtful = {
        word.typed: counts[word.term]
        for word in query.keywords
        if counts[word.term] <= (0 if query.is_question else FEW_PAGES)
        and len(word.typed) >= MIN_LETTERS_CORRECTED
        and not word.synonyms
        and not any(all(map(counts.get, joined)) for joined in word.spellings)
    }
    if not doubtful:
        return ""
    found = [word for word in _plain_words(text) if fold(word[0]) in doubtful]
    corrected = text
    for word in reversed(found[:MAX_CORRECTED_WORDS]):
        typed = fold(word[0])
        if meant := _meant(scope.whole, query, typed, doubtful[typed]):
            corrected = corrected[: word.start()] + meant + corrected[word.end() :]
    return "" if corrected == text else corrected


def _plain_words(text: str) -> Iterator[re.Match[str]]:
    """Not those in phrases, exclusions, operators, codes or addresses, nor acronyms."""
    for token in tokens(text):
        if token["text"] and not token["minus"] and not _NOT_PROSE.search(token["text"]):
            for word in WORD.finditer(text, *token.span("text")):
                if text.isupper() or not (
                    word[0].isupper() and len(word[0]) <= MAX_ACRONYM_LETTERS
                ):
                    yield word


def _meant(scope: Scope, query: Query, typed: str, typed_pages: int) -> str:
    candidates = _candidates(scope, query, typed, is_known=typed_pages > 0)
    costs = {word: _cost(typed, word) for word in candidates}
    likeliest = sorted(costs, key=lambda word: (costs[word], word))[:MAX_CANDIDATES]
    terms_of = {word: terms(word, scope.language) for word in likeliest}
    counts = page_counts(scope, [term for each in terms_of.values() for term in each])
    pages = {word: min(map(counts.__getitem__, terms_of[word])) for word in likeliest}
    best = sorted(
        (word for word in likeliest if pages[word] >= max(1, TIMES_COMMONER * typed_pages)),
        key=lambda word: EDIT_COST * costs[word] - log(pages[word]),
    )
    shown = compress(best, are_on_a_page(scope, [terms_of[word] for word in best]))
    return candidates.get(next(shown, ""), "")


def _candidates(scope: Scope, query: Query, typed: str, is_known: bool) -> dict[str, str]:
    """Folded words, or pairs that were run together, each with the spelling to show."""
    edits = 2 if len(typed) >= LETTERS_FOR_TWO_EDITS and not is_known else 1
    found: dict[str, str] = {}
    for source_id in sorted(Members.of(scope).sources):
        vocabulary = vocabulary_of(source_id, scope.language)
        vocabulary.catch_up(scope.profile.revision)
        found |= vocabulary.near(typed, edits)
        for cut in range(MIN_LETTERS, 0 if is_known else len(typed) - MIN_LETTERS + 1):
            if (first := vocabulary.near(typed[:cut], 0)) and (
                rest := vocabulary.near(typed[cut:], 0)
            ):
                found[" ".join([*first, *rest])] = " ".join([*first.values(), *rest.values()])
    # A question often has a proper word that the site lacks, so it takes a likelier slip.
    limit = 1.0 if query.is_question or is_known else 2.0
    return {word: shown for word, shown in found.items() if 0 < _cost(typed, word) <= limit}


def _cost(typed: str, word: str) -> float:
    """The number of edits, less for the kinds that people make most."""
    cost = float(OSA.distance(typed, word))
    if _sound(typed) == _sound(word) or sorted(typed) == sorted(word):
        cost /= 2
    elif len(typed) < len(word) and " " not in word:  # a letter left out
        cost -= 0.25
    return cost + 0.5 * (typed[0] != word[0])


def _sound(word: str) -> str:
    for pattern, plain in _SOUNDS_ALIKE:
        word = re.sub(pattern, plain, word)
    return word
