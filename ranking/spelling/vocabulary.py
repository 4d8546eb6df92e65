"""The words that each Source's pages have had, as candidates for a correction."""

import re
import threading
from collections import defaultdict
from uuid import UUID

from cachetools import LRUCache, cached
from django.db import connection
from django.db.models import QuerySet
from rapidfuzz import process
from rapidfuzz.distance import OSA

from indexing.analysis.analyser import UNSPACED, fold
from indexing.models import Content
from ranking.models import KnownWord

MIN_LETTERS, MAX_LETTERS = 3, 30
REMEMBERED_SOURCES = 200
# Letters that do not touch a digit, as those of a code or an identifier would.
WORD = re.compile(rf"(?<!\w)[^\W\d_{UNSPACED}]{{{MIN_LETTERS},{MAX_LETTERS}}}(?!\w)")


def learn_words(contents: QuerySet[Content]) -> None:
    chunks: dict[tuple[int, str], set[str]] = defaultdict(set)
    rows = contents.values_list(
        "page__source", "language", "keywords", "title", "description", "body"
    )
    for source_id, language, keywords, *texts in rows.iterator(100):
        for text in (*keywords, *texts):
            chunks[source_id, language].update(text.split())  # far quicker than WORD on each page
    with connection.cursor() as cursor:
        for (source_id, language), found in chunks.items():
            cursor.execute(
                "INSERT INTO ranking_knownword (source_id, language, word)"
                " SELECT %s, %s, string_to_table(%s, ' ') ON CONFLICT DO NOTHING",
                [source_id, language, " ".join(set(WORD.findall(" ".join(found).lower())))],
            )


class Vocabulary:
    """One Source's words in one language, folded."""

    def __init__(self, source_id: int, language: str) -> None:
        self._stored = KnownWord.objects.filter(source=source_id, language=language)
        self._by_length: dict[int, list[str]] = defaultdict(list)
        self._shows_accents = language != "en"  # where "cáncer" is a quotation, not the word
        self._accented: dict[str, str] = {}
        self._last_id, self._revision = 0, UUID(int=0)
        self._lock = threading.Lock()

    def catch_up(self, revision: UUID) -> None:
        with self._lock:
            if revision == self._revision:
                return
            new = self._stored.filter(pk__gt=self._last_id).order_by("pk").values_list("pk", "word")
            for pk, word in new.iterator(20_000):
                folded = fold(word)
                self._by_length[len(folded)].append(folded)
                if folded != word and self._shows_accents:
                    self._accented[folded] = word
                self._last_id = pk
            self._revision = revision

    def near(self, word: str, edits: int) -> dict[str, str]:
        """The words within so many edits, each with its accents."""
        return {
            found: self._accented.get(found, found)
            for length in range(len(word) - edits, len(word) + edits + 1)
            for found, _, _ in process.extract(
                word, self._by_length[length], scorer=OSA.distance, score_cutoff=edits, limit=None
            )
        }


vocabulary_of = cached(LRUCache(REMEMBERED_SOURCES), lock=threading.Lock())(Vocabulary)
