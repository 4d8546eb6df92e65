"""This machine's copy of the stored vectors, in files that all its processes map and so share.

A page's place in the files follows from its id, so a change is written in place and nothing ever
needs compacting. The gaps take no room on disk.
"""

import fcntl
import os
from datetime import datetime
from pathlib import Path

import numpy as np
from django.db import connection, transaction

from ranking.meaning.encoder import DIMENSIONS

PASSAGES = 5  # for each page
SCALE = 400  # a component is kept as a byte, which moves a cosine by about 0.001
SIGN_WORDS = DIMENSIONS // 64
READ_PAGES = 1000
_HALFVEC = np.dtype([("header", "V4"), ("vector", ">f2", DIMENSIONS)])


def signs_of(vectors: np.ndarray) -> np.ndarray:
    """One bit for each component: a rough likeness that is eight times quicker to read."""
    return np.packbits(vectors > 0, axis=-1).view(np.uint64)


class VectorFiles:
    """`components[page id, passage]` and the `signs[page id]` of their sum; zero for none."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.components = np.zeros((0, PASSAGES, DIMENSIONS), np.int8)
        self.signs = np.zeros((0, SIGN_WORDS), np.uint64)
        self.version = ""

    def catch_up(self) -> None:
        """Copy what has been embedded since any process on this machine last did so."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / "version").open("a+") as mark:
            fcntl.flock(mark, fcntl.LOCK_EX)
            mark.seek(0)
            version = mark.read()
            if newest := self._copy_since(version or "-infinity"):
                mark.truncate(0)
                mark.write(version := newest.isoformat())
            if version != self.version:
                self.components = self._mapped("components", self.components)
                self.signs = self._mapped("signs", self.signs)
                self.version = version

    def _copy_since(self, version: str) -> datetime | None:
        newest = None
        with transaction.atomic(), connection.chunked_cursor() as cursor:
            cursor.execute(
                "SELECT embedded_at, page_id, (SELECT string_agg(halfvec_send(vector), '')"
                " FROM ranking_passage WHERE page_id = change.page_id)"
                " FROM ranking_pagechange change WHERE embedded_at > %s::timestamptz"
                " ORDER BY embedded_at",
                [version],
            )
            while rows := cursor.fetchmany(READ_PAGES):
                newest = rows[-1][0]
                components = {page_id: _components(packed or b"") for _, page_id, packed in rows}
                self._write("components", components)
                signs = {pk: signs_of(each.sum(axis=0)) for pk, each in components.items()}
                self._write("signs", signs)
        return newest

    def _write(self, name: str, pages: dict[int, np.ndarray]) -> None:
        (self._folder / name).touch()
        with (self._folder / name).open("r+b") as file:
            for page_id, values in pages.items():
                os.pwrite(file.fileno(), values.tobytes(), page_id * values.nbytes)
            os.fsync(file.fileno())

    def _mapped(self, name: str, like: np.ndarray) -> np.ndarray:
        return np.asarray(np.memmap(self._folder / name, like.dtype, "r")).reshape(
            -1, *like.shape[1:]
        )


def _components(packed: bytes) -> np.ndarray:
    vectors = np.frombuffer(packed, _HALFVEC)["vector"].astype(np.float32)
    components = np.zeros((PASSAGES, DIMENSIONS), np.int8)
    components[: len(vectors)] = (vectors * SCALE).round().clip(-127, 127)
    return components
