"""How near in meaning the pages of a scope are to a query."""

import logging
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from cachetools import LRUCache, TTLCache, cached
from django.conf import settings

from indexing.index.engine import multi_search
from ranking.candidates import engine_search
from ranking.followers import Members
from ranking.meaning import model as models
from ranking.meaning.encoder import DIMENSIONS, Encoder, ModelError, encode_some, is_installed
from ranking.meaning.vectors import PASSAGES, SCALE, SIGN_WORDS, VectorFiles, signs_of
from ranking.profile import Profile
from ranking.scope import Scope

MIN_COSINE = 0.40  # for a page to be found by meaning alone; nonsense seldom comes this near
TITLE_HANDICAP = 0.08  # a few words alone come nearer to a query than any passage of text does
SHORTLIST = 1000  # passages measured exactly; in a larger scope their signs choose which
MAX_LISTED_PAGES = 2000  # a filter that passes more is met by asking for more of the nearest


class Passages:
    """Where some pages' passages lie in the files, with their signs laid out for scanning."""

    def __init__(self, files: VectorFiles, page_ids: np.ndarray) -> None:
        self.page_ids, self.version = page_ids, files.version
        page_ids = page_ids[page_ids < len(files.signs)]
        rows = (page_ids[:, None] * PASSAGES + np.arange(PASSAGES)).ravel()
        signs = files.signs.reshape(-1, SIGN_WORDS)
        self._rows = rows[signs[rows, 0] != 0]
        self._signs = np.ascontiguousarray(signs.take(self._rows, axis=0).T)
        self._components = files.components.reshape(-1, DIMENSIONS)

    def nearest(self, vector: np.ndarray, count: int) -> list[int]:
        rows = self._shortlist(vector, max(SHORTLIST, count * PASSAGES))
        cosines = _cosines(self._components.take(rows, axis=0), vector)
        near = (cosines >= MIN_COSINE).nonzero()[0]
        pages = rows[near[np.argsort(-cosines[near], kind="stable")]] // PASSAGES
        return list(dict.fromkeys(pages.tolist()))[:count]

    def _shortlist(self, vector: np.ndarray, size: int) -> np.ndarray:
        if len(self._rows) <= size:
            return self._rows
        # A wrong sign counts only where the query's component is among its larger half.
        telling = signs_of(np.abs(vector) - np.median(np.abs(vector)))
        distances = np.zeros(len(self._rows), np.uint8)
        wrong = np.empty(len(self._rows), np.uint64)
        for theirs, ours, mask in zip(self._signs, signs_of(vector), telling, strict=True):
            np.bitwise_xor(theirs, ours, out=wrong)
            wrong &= mask
            distances += np.bitwise_count(wrong)
        cutoff = int(np.bincount(distances).cumsum().searchsorted(size))
        return self._rows.take((distances <= cutoff).nonzero()[0])


class EmbeddedMembers(Members):
    _passages: Passages | None = None

    def passages(self, files: VectorFiles) -> Passages:
        known = self._passages
        if not known or known.page_ids is not self.ids or known.version != files.version:
            known = self._passages = Passages(files, self.ids)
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
        scope, members = self._scope, EmbeddedMembers.of(self._scope)
        if narrowing or scope != scope.whole:
            [reply] = multi_search(
                [engine_search([], scope.possible + narrowing, MAX_LISTED_PAGES)]
            )
            if reply["estimatedTotalHits"] <= MAX_LISTED_PAGES:
                ids = np.array([hit["id"] for hit in reply["hits"]], np.int64)
                ids = np.intersect1d(ids, members.ids, assume_unique=True)
                return Passages(self._files, ids).nearest(self._vector, count)
            count = min(count * (members.size // reply["estimatedTotalHits"] + 1), MAX_LISTED_PAGES)
        return members.passages(self._files).nearest(self._vector, count)

    def cosines(self, page_ids: Sequence[int]) -> np.ndarray:
        """Of each page's nearest passage; NaN for a page that is not embedded."""
        ids, signs = np.asarray(page_ids, np.int64), self._files.signs
        present = (signs.take(ids, axis=0, mode="clip")[:, :, 0] != 0) & (ids < len(signs))[:, None]
        pages, passages = present.nonzero()
        cosines = np.full(present.shape, np.nan)
        cosines[present] = _cosines(self._files.components[ids[pages], passages], self._vector)
        cosines[present[:, 1], 0] -= TITLE_HANDICAP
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


def _cosines(components: np.ndarray, vector: np.ndarray) -> np.ndarray:
    # Not a matrix product, for which the linear algebra library would start threads.
    return np.einsum("ij,j->i", components, vector / SCALE, dtype=np.float32)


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
