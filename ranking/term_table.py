"""What a batch of pages says about a query's terms, read from their packed counts at once."""

from collections.abc import Sequence

import numpy as np

from indexing.analysis.counts import ENTRY, FIELDS, HEADER, pair_probes, term_key

_HEADER_ROWS = HEADER.size // ENTRY.itemsize


class TermTable:
    """`counts[page, term, field]` and `lengths[page, field]`."""

    def __init__(self, packed_pages: Sequence[bytes], terms: Sequence[str]) -> None:
        self._columns = {term: column for column, term in enumerate(terms)}
        self._bytes = np.frombuffer(b"".join(packed_pages), np.uint8)
        rows = self._bytes.view(ENTRY)
        sizes = np.fromiter(map(len, packed_pages), np.int64) // ENTRY.itemsize
        starts = sizes.cumsum() - sizes
        headers = rows[starts[:, None] + np.arange(_HEADER_ROWS)].view("<u4").astype(np.int64)
        first = starts + _HEADER_ROWS
        end = first + headers[:, -2]
        self.lengths = headers[:, : len(FIELDS)]
        self._pairs_at, self._pair_bits = end * ENTRY.itemsize, headers[:, -1] * 8
        self.counts = np.zeros((len(sizes), len(terms), len(FIELDS)), np.uint8)
        keys = np.ascontiguousarray(rows["key"])
        for column, term in enumerate(terms):
            found = (keys == term_key(term)).nonzero()[0]
            pages = starts.searchsorted(found, "right") - 1
            real = (first[pages] <= found) & (found < end[pages])
            self.counts[pages[real], column] = rows["counts"][found[real]]
        self._present = self.counts.view("<u4")[:, :, 0] > 0

    def columns(self, terms: Sequence[str]) -> list[int]:
        return [self._columns[term] for term in terms]

    def has(self, terms: Sequence[str]) -> np.ndarray:
        """For each page, whether it holds all of the terms."""
        return np.all(self._present[:, self.columns(terms)], axis=1)

    def together(self, terms: Sequence[str]) -> np.ndarray:
        """`[page, n]`: whether terms n and n + 1 are neighbours, small words aside.

        A yes is wrong about one time in twenty; a no is certain.
        """
        keys = np.array([term_key(term) for term in terms], np.int64)
        bits = pair_probes(keys[:-1], keys[1:])[:, None, :] % self._pair_bits[:, None]
        probed = self._bytes[self._pairs_at[:, None] + (bits >> 3)] >> (bits & 7) & 1
        present = self._present[:, self.columns(terms)]
        return probed.all(axis=0) & present[:, :-1] & present[:, 1:]
