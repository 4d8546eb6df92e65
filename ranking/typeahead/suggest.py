"""Routed queries, then popular queries, then best bets, then page titles."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress, islice

from cachetools import TTLCache, cached

from indexing.analysis.analyser import words
from indexing.index.engine import EngineError
from ranking.best_bets import route_for, starting_with
from ranking.evidence import are_on_a_page
from ranking.followers import read_column
from ranking.log.privacy import REDACTED, redact
from ranking.models import AnsweredQuery
from ranking.models.log import SEVERAL_VISITORS
from ranking.profile import CACHED_PROFILES, Profile
from ranking.query import parse
from ranking.scope import Scope
from ranking.typeahead.phrases import Phrases, line_for
from ranking.typeahead.titles import MAX_CHARACTERS, Titles

SUGGESTIONS = 5
MAX_POPULAR = 1000
MAX_WORDS = 10  # of a popular query: the engine can check no more
LEARNING_SECONDS = 3
CHECKED_AT_ONCE = 10


def suggest(profile: Profile, prefix: str) -> list[str]:
    """In lower case. Those that start as typed come before those that only have the words."""
    typed = words(prefix, profile.site.language) if profile.site else []
    if not typed or len(prefix) > MAX_CHARACTERS:
        return []
    suggester = _suggester(profile)
    found: dict[str, str] = {}
    for phrase in suggester.phrases_for(typed):
        plain = _spaced(phrase, suggester.language)
        if not any(block in plain for block in suggester.blocks) and REDACTED not in redact(phrase):
            found.setdefault(plain, phrase)
            if len(found) == SUGGESTIONS:
                break
    return list(found.values())


class _Suggester:
    def __init__(self, profile: Profile) -> None:
        site = profile.site
        assert site
        self.language = site.language
        self.blocks = [_spaced(row.phrase, site.language) for row in site.blocked_suggestions.all()]
        self._scope = Scope(profile, site.language).whole
        routed = [keyword for row in site.routed_queries.all() for keyword in row.keyword_list]
        routed = sorted(keyword for keyword in routed if route_for(profile, keyword))
        bets = [bet.title for bet in starting_with(profile, "")]
        answered = AnsweredQuery.objects.filter(site=site, visitors__len__gte=SEVERAL_VISITORS)
        commonest = answered.order_by("-visitors__len", "query")[:MAX_POPULAR]
        popular = list(commonest.values_list("query", flat=True))
        self._texts = [" ".join(text.lower().split()) for text in (*routed, *popular, *bets)]
        self._popular = range(len(routed), len(routed) + len(popular))
        self._phrases = Phrases(line_for(*each, site.language) for each in enumerate(self._texts))

    def phrases_for(self, typed: Sequence[str]) -> Iterator[str]:
        titles, is_found = Titles.of(self._scope), False
        for phrase in self._matching(typed, titles):
            is_found = True
            yield phrase
        if not is_found:
            others = [*self._phrases.respellings(typed), *titles.phrases.respellings(typed)]
            for other in dict.fromkeys(map(tuple, others)):
                yield from self._matching(other, titles)

    def _matching(self, typed: Sequence[str], titles: Titles) -> Iterator[str]:
        for find in (Phrases.beginning, Phrases.holding):
            for places in _batches(find(self._phrases, typed)):
                yield from self._still_answered(places)
            for ids in _batches(find(titles.phrases, typed)):
                # Read again, because a page is withdrawn before the index hears of it.
                stored = read_column(self._scope, "title", ids)
                now = {pk: titles.shortened(stored[pk]) for pk in ids if pk in stored}
                lines = (line_for(pk, title, self.language) for pk, title in now.items())
                yield from map(now.__getitem__, find(Phrases(lines), typed))

    def _still_answered(self, places: list[int]) -> list[str]:
        """Visitors' words are offered only while one page has them all, which also keeps out the
        names and insults that a search for any of the words would have found results for."""
        asked = {at: self._terms(self._texts[at]) for at in places if at in self._popular}
        asked = {at: terms for at, terms in asked.items() if 0 < len(terms) <= MAX_WORDS}
        answered: set[int] = set()
        with suppress(EngineError):  # titles need no engine
            answered.update(compress(asked, are_on_a_page(self._scope, list(asked.values()))))
        return [self._texts[at] for at in places if at not in self._popular or at in answered]

    def _terms(self, text: str) -> list[str]:
        query = parse(text, self.language)
        is_plain = len(text) <= MAX_CHARACTERS and query.text == text
        return [word.term for word in query.keywords] if is_plain else []


_suggester = cached(TTLCache(CACHED_PROFILES, LEARNING_SECONDS), lock=threading.Lock())(_Suggester)


def _spaced(text: str, language: str) -> str:
    return f" {' '.join(words(text, language))} "


def _batches(keys: Iterator[int]) -> Iterator[list[int]]:
    """Growing, for a site where hundreds of pages share a title."""
    size = CHECKED_AT_ONCE
    while batch := list(islice(keys, size)):
        yield batch
        size *= 4
