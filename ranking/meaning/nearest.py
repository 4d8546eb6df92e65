"""How near in meaning the pages of a scope are to a query."""

import logging
import threading
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache, TTLCache, cached
from django.conf import settings

from indexing.index.engine import multi_search
from ranking.candidates import engine_search
from ranking.followers import Members
from ranking.meaning import model as models
from ranking.meaning.encoder import DIMENSIONS, Encoder, ModelError, encode_some, is_installed
from ranking.meaning.vectors import SCALE, VectorFiles, signs_of
from ranking.profile import Profile
from ranking.scope import Scope

MIN_COSINE = 0.40  # for a page to be found by meaning alone; nonsense seldom comes this near
TITLE_HANDICAP = 0.08  # a few words alone come nearer to a query than any passage of text does
SHORTLIST = 300  # pages measured exactly; in a larger scope their signs choose which
MAX_LISTED_PAGES = 2000  # a filter that passes more is met by asking for more of the nearest


class EmbeddedPages:
    """Those of some pages that have vectors, with their signs laid out for scanning."""

    def __init__(self, files: VectorFiles, page_ids: np.ndarray) -> None:
        self.page_ids, self.version = page_ids, files.version
        page_ids = page_ids[page_ids < len(files.signs)]
        self._embedded = page_ids[files.signs[page_ids, 0] != 0]
        self._signs = np.ascontiguousarray(files.signs.take(self._embedded, axis=0).T)
        self._components = files.components

    def nearest(self, vector: np.ndarray, count: int) -> list[int]:
        pages = self._shortlist(vector, max(SHORTLIST, 2 * count))
        cosines = _cosines(self._components.take(pages, axis=0), vector).max(axis=1)
        near = (cosines >= MIN_COSINE).nonzero()[0]
        return pages[near[np.argsort(-cosines[near], kind="stable")[:count]]].tolist()

    def _shortlist(self, vector: np.ndarray, size: int) -> np.ndarray:
        if len(self._embedded) <= size:
            return self._embedded
        # A wrong sign counts only where the query's component is among its larger half.
        telling = signs_of(np.abs(vector) - np.sort(np.abs(vector))[DIMENSIONS // 2])
        distances = np.zeros(len(self._embedded), np.uint8)
        wrong = np.empty(len(self._embedded), np.uint64)
        for theirs, ours, mask in zip(self._signs, signs_of(vector), telling, strict=True):
            np.bitwise_xor(theirs, ours, out=wrong)
            wrong &= mask
            distances += np.bitwise_count(wrong)
        cutoff = bisect_left(range(255), size, key=lambda d: int(np.count_nonzero(distances <= d)))
        # Thousands of pages may tie, if they have the same text.
        tied = (distances == cutoff).nonzero()[0][:size]
        return self._embedded[np.append((distances < cutoff).nonzero()[0], tied)]


_laid_out: WeakKeyDictionary[Members, EmbeddedPages] = WeakKeyDictionary()


def _embedded(members: Members, files: VectorFiles) -> EmbeddedPages:
    known = _laid_out.get(members)
    if not known or known.page_ids is not members.ids or known.version != files.version:
        known = _laid_out[members] = EmbeddedPages(files, members.ids)
    return known


class Comparison:
    def __init__(self, scope: Scope, folder: Path, text: str) -> None:
        self._scope, self._folder, self._text = scope, folder, text
        self._files = _files(folder)

    @property
    def _vector(self) -> np.ndarray:
        return _encoded(self._folder, self._text)

    def nearest(self, count: int, narrowing: str = "") -> list[int]:
        """Page ids, nearest first. The caller checks `narrowing` and the scope's limits again."""
        scope, members = self._scope, Members.of(self._scope)
        if narrowing or scope != scope.whole:
            [reply] = multi_search(
                [engine_search([], scope.possible + narrowing, MAX_LISTED_PAGES)]
            )
            if reply["estimatedTotalHits"] <= MAX_LISTED_PAGES:
                ids = np.array([hit["id"] for hit in reply["hits"]], np.int64)
                ids = np.intersect1d(ids, members.ids, assume_unique=True)
                return EmbeddedPages(self._files, ids).nearest(self._vector, count)
            count = min(count * (members.size // reply["estimatedTotalHits"] + 1), MAX_LISTED_PAGES)
        return _embedded(members, self._files).nearest(self._vector, count)

    def cosines(self, page_ids: Sequence[int]) -> np.ndarray:
        """Of each page's nearest passage; NaN for a page that is not embedded."""
        ids, components = np.asarray(page_ids, np.int64), self._files.components
        cosines = _cosines(components.take(ids, axis=0, mode="clip"), self._vector)
        cosines[(cosines == 0) | (ids >= len(components))[:, None]] = np.nan  # no such passage
        cosines[~np.isnan(cosines[:, 1]), 0] -= TITLE_HANDICAP
        return np.fmax.reduce(cosines, axis=1)


def compare(scope: Scope, text: str) -> Comparison | None:
    """None where meaning has no part: it is off, not ready, or does not know the language."""
    if scope.language != models.LANGUAGE or not models.is_on():
        return None
    folder = scope.profile.derived(_caught_up)
    if not (folder and len(_files(folder).signs)):
        return None
    if not is_installed(folder):
        _start_installing(folder)
        return None
    return Comparison(scope, folder, text)


def load_model() -> None:
    """If this machine has it, so that the first search need not."""
    if (model := models.current()) and is_installed(models.folder_of(model)):
        _encoder(models.folder_of(model))


def _cosines(components: np.ndarray, vector: np.ndarray) -> np.ndarray:
    # Not a matrix product, for which the linear algebra library would start threads.
    return np.einsum("ijk,k->ij", components, vector / SCALE, dtype=np.float32)


def _caught_up(profile: Profile) -> Path | None:
    """Asked once for each revision, which is renewed when vectors arrive."""
    if not (model := models.current()):
        return None
    _files(models.folder_of(model)).catch_up()
    return models.folder_of(model)


_files = lru_cache(maxsize=1)(VectorFiles)
_encoder = cached(LRUCache(1), condition=threading.Condition())(Encoder)


@lru_cache(maxsize=256)
def _encoded(folder: Path, text: str) -> np.ndarray:
    return _encoder(folder).encode(text)


@cached(TTLCache(1, models.RETRY_AFTER.seconds), lock=threading.Lock())
def _start_installing(folder: Path) -> None:
    """On a machine that serves searches but has never embedded a page."""

    def install() -> None:
        try:
            encode_some(settings.MODEL, folder, [])
        except ModelError as error:
            logging.getLogger(__name__).warning("The model could not be loaded: %s", error)

    threading.Thread(target=install, daemon=True).start()
