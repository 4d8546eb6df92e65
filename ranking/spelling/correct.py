"""Which of a query's words are misspelt, and what was meant."""

import re
from collections.abc import Iterator, Mapping
from itertools import compress
from math import log

from indexing.analysis.analyser import fold, terms
from ranking.candidates import page_counts
from ranking.evidence import are_on_a_page
from ranking.followers import Members
from ranking.query import Word, parse, tokens
from ranking.scope import Scope
from ranking.spelling.dictionary import is_ordinary
from ranking.spelling.slips import slip_cost
from ranking.spelling.vocabulary import MIN_LETTERS, WORD, Vocabulary, vocabulary_of

MIN_LETTERS_CORRECTED = 4
LETTERS_PER_EDIT = 3.5  # so a word of seven letters may have two slips
MAX_EDITS = 2
MAX_ACRONYM_LETTERS = 5
FEW_PAGES = 2  # a word on no more pages than this may be their author's mistake too
TIMES_COMMONER = 3  # and then gives way to one that is this much more common
MAX_CORRECTED_WORDS = 6
MAX_CANDIDATES = 10
EDIT_COST = 6  # in the natural logarithm of a count of pages

_NOT_PROSE = re.compile(r"[\d@/_]|\w[.'’]\w")


def correct(scope: Scope, text: str) -> str:
    """The query with its misspelt words replaced and all else as typed, or "" if none are."""
    query = parse(text, scope.language, scope.profile.synonyms)
    counts = page_counts(scope, query.terms)
    doubtful = {w.typed: w for w in query.keywords if _is_doubtful(w, counts, scope.language)}
    if not doubtful:
        return ""
    found = [match for match in _plain_words(text) if fold(match[0]) in doubtful]
    corrected = text
    for match in reversed(found[:MAX_CORRECTED_WORDS]):
        word = doubtful[fold(match[0])]
        if meant := _meant(scope.whole, word, counts[word.term]):
            corrected = corrected[: match.start()] + meant + corrected[match.end() :]
    return "" if corrected == text else corrected


def _is_doubtful(word: Word, counts: Mapping[str, int], language: str) -> bool:
    return not (
        len(word.typed) < MIN_LETTERS_CORRECTED
        or word.synonyms
        or any(all(map(counts.get, joined)) for joined in word.spellings)
        or is_ordinary(word.typed, language)
    )


def _plain_words(text: str) -> Iterator[re.Match[str]]:
    """Not those in phrases, exclusions, operators, codes or addresses, nor acronyms."""
    for token in tokens(text):
        if token["text"] and not token["minus"] and not _NOT_PROSE.search(token["text"]):
            for word in WORD.finditer(text, *token.span("text")):
                is_acronym = word[0].isupper() and len(word[0]) <= MAX_ACRONYM_LETTERS
                if not is_acronym or (text.isupper() and " " in text):
                    yield word


def _meant(scope: Scope, word: Word, word_pages: int) -> str:
    typed, language = word.typed, scope.language
    vocabularies = [vocabulary_of(source, language) for source in sorted(Members.of(scope).sources)]
    for vocabulary in vocabularies:
        vocabulary.catch_up(scope.profile.revision)
    is_written = word_pages > 0 and any(each.near(typed, 0) for each in vocabularies)
    if is_written and word_pages > FEW_PAGES:
        return ""
    limit = 1 if word_pages else min(len(typed) / LETTERS_PER_EDIT, MAX_EDITS)
    shown = {k: v for each in vocabularies for k, v in _candidates(each, typed, not word_pages)}
    costs = {other: cost for other in shown if 0 < (cost := slip_cost(typed, other)) <= limit}
    likeliest = sorted(costs, key=lambda other: (costs[other], other))[:MAX_CANDIDATES]
    terms_of = {other: terms(other, language) for other in likeliest}
    counts = page_counts(scope, [term for each in terms_of.values() for term in each])
    pages = {other: min(map(counts.__getitem__, terms_of[other])) for other in likeliest}

    def is_better(other: str) -> bool:
        if terms_of[other] == [word.term]:
            # "Retirment" happens to have the right stem. Another ending is no mistake.
            return word_pages > 0 and not is_written and other[-2:] == typed[-2:]
        return word_pages <= FEW_PAGES and pages[other] >= max(1, TIMES_COMMONER * word_pages)

    best = sorted(filter(is_better, likeliest), key=lambda o: EDIT_COST * costs[o] - log(pages[o]))
    in_scope = compress(best, are_on_a_page(scope, [terms_of[other] for other in best]))
    return shown.get(next(in_scope, ""), "")


def _candidates(vocabulary: Vocabulary, typed: str, widely: bool) -> Iterator[tuple[str, str]]:
    """Folded words, or pairs that were run together, each with the spelling to show."""
    yield from vocabulary.near(typed, MAX_EDITS if widely else 1).items()
    for cut in range(MIN_LETTERS, len(typed) - MIN_LETTERS + 1) if widely else ():
        first = vocabulary.near(typed[:cut], 0)
        if first and (rest := vocabulary.near(typed[cut:], 0)):
            yield " ".join([*first, *rest]), " ".join([*first.values(), *rest.values()])
