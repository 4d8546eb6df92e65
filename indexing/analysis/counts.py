"""A page's terms, packed for scoring: counts per field, and which terms stand side by side.

The layout is a `HEADER`, one `ENTRY` per distinct term, then a Bloom filter of neighbouring pairs.
Terms are held as 32-bit keys. Counts and lengths are kept, rather than finished weights, so that
each site can weigh the fields its own way.
"""

import re
import struct
import zlib
from functools import lru_cache

import numpy as np

from indexing.analysis.analyser import compounds, stems, words
from indexing.analysis.small_words import small_words

FIELDS = ("title", "keywords", "description", "body")
HEADER = struct.Struct("<6I")  # Words in each field, entries, bytes of pair filter.
ENTRY = np.dtype([("key", "<u4"), ("counts", "u1", len(FIELDS))])
MAX_COUNT = 255
MAX_PAIR_BYTES = 32_768

# Flags above a key's 32 bits, used only while counting.
_SMALL, _COMPOUND = 1 << 32, 2 << 32
# The space in a code printed apart, as in "SF 86" or "1040 ES".
_SPACE_IN_CODE = re.compile(r"[ \xa0](?:(?=\d)(?<=[A-Z].)|(?<=\d.)(?=[A-Z]{1,3}\b))")


def term_key(term: str) -> int:
    return zlib.crc32(term.encode())


def name_term(text: str, language: str) -> str:
    """One term for a whole name. A page titled "Fees | Parks" holds that of "Fees"."""
    keys = _flagged_keys(text, language)
    return f"={keys[keys < _SMALL].sum()}"


def count_terms(*, title: str, keywords: str, description: str, body: str, language: str) -> bytes:
    fields = [_flagged_keys(text, language) for text in (title, keywords, description, body)]
    if "|" in title:
        name = term_key(name_term(title.partition("|")[0], language))
        fields[0] = np.append(fields[0], name | _COMPOUND)
    flagged = np.concatenate(fields)
    keys, places = np.unique(flagged.astype(np.uint32), return_inverse=True)
    field_numbers = np.repeat(np.arange(len(FIELDS)), [len(field) for field in fields])
    counts = np.bincount(places * len(FIELDS) + field_numbers, minlength=len(keys) * len(FIELDS))
    entries = np.empty(len(keys), ENTRY)
    entries["key"] = keys
    entries["counts"] = counts.reshape(-1, len(FIELDS)).clip(max=MAX_COUNT)
    lengths = [np.count_nonzero(field < _SMALL) for field in fields]
    pairs = _pair_filter(flagged[flagged < _SMALL])
    return HEADER.pack(*lengths, len(keys), len(pairs)) + entries.tobytes() + pairs


def unpack(packed: bytes) -> tuple[np.ndarray, np.ndarray]:
    """One page's field lengths and entries."""
    *lengths, entries, _ = HEADER.unpack_from(packed)
    return np.array(lengths), np.frombuffer(packed, ENTRY, entries, HEADER.size)


def pair_probes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Two bit numbers for each pair of keys, the same whichever of the two comes first."""
    mixed = (first + second).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return np.stack([mixed >> 43, mixed >> 22 & 0x1FFFFF]).astype(np.int64)


def _pair_filter(keys: np.ndarray) -> bytes:
    # A byte a word wrongly admits under one pair in twenty. Whole entries keep pages aligned.
    size = min(len(keys) // ENTRY.itemsize * ENTRY.itemsize + 32, MAX_PAIR_BYTES)
    bits = np.zeros(size * 8, np.bool_)
    bits[pair_probes(keys[:-1], keys[1:]) % len(bits)] = True
    return np.packbits(bits, bitorder="little").tobytes()


class _ChunkKeys(dict[str, bytes]):
    """The flagged keys of each run of text between spaces. Pages repeat most of theirs."""

    MAX_CHUNKS, MAX_LENGTH = 100_000, 40

    def __init__(self, language: str) -> None:
        self.language = language

    def __missing__(self, chunk: str) -> bytes:
        parts, small = words(chunk, self.language), small_words(self.language)
        keys = [
            term_key(stem) | _SMALL * (word in small)
            for word, stem in zip(parts, stems(parts, self.language), strict=True)
        ]
        if len(parts) > 1:
            keys += [term_key(term) | _COMPOUND for term in compounds(parts, self.language)]
        packed = struct.pack(f"<{len(keys)}q", *keys)
        if len(self) >= self.MAX_CHUNKS:
            self.clear()
        if len(chunk) <= self.MAX_LENGTH:
            self[chunk] = packed
        return packed


_chunk_keys = lru_cache(maxsize=8)(_ChunkKeys)


def _flagged_keys(text: str, language: str) -> np.ndarray:
    chunks = _SPACE_IN_CODE.sub("-", text).split()
    return np.frombuffer(b"".join(map(_chunk_keys(language).__getitem__, chunks)), "<i8")
