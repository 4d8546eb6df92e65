"""A cache of fixed size that a process shares with those that it forks.

Make it on import, which is before the web processes are forked.

Entries are written round a ring of memory, over the oldest. There is no lock: an entry that was
overwritten, even in part, fails its checksum or has another key, and is a miss.
"""

import hashlib
import mmap
import pickle
import zlib
from typing import Any

import numpy as np

SLOTS_PER_ENTRY = 8  # So that two keys seldom want one slot.
LARGEST_SHARE = 0.1


class SharedCache:
    def __init__(self, entries: int, typical_bytes: int) -> None:
        self._ring = memoryview(mmap.mmap(-1, entries * typical_bytes))
        self._slots = _shared_numbers(entries * SLOTS_PER_ENTRY * 2).reshape(-1, 2)  # Start, end.
        self._free = _shared_numbers(1)

    def get(self, key: str) -> Any:
        """None if it is not here."""
        digest, slot = self._place(key)
        start, end = self._slots[slot].tolist()
        try:
            entry = zlib.decompress(self._ring[start:end])
        except zlib.error:
            return None
        return pickle.loads(entry[len(digest) :]) if entry.startswith(digest) else None

    def put(self, key: str, value: Any) -> None:
        digest, slot = self._place(key)
        entry = zlib.compress(digest + pickle.dumps(value), level=1)
        if len(entry) > LARGEST_SHARE * len(self._ring):
            return
        start = int(self._free[0])
        if start + len(entry) > len(self._ring):
            start = 0
        self._free[0] = end = start + len(entry)
        self._ring[start:end] = entry
        self._slots[slot] = start, end

    def _place(self, key: str) -> tuple[bytes, int]:
        digest = hashlib.blake2b(key.encode(errors="surrogatepass"), digest_size=16).digest()
        return digest, int.from_bytes(digest) % len(self._slots)


def _shared_numbers(count: int) -> np.ndarray:
    return np.frombuffer(mmap.mmap(-1, count * 4), np.uint32)
