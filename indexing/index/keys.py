"""The values by which the engine filters pages.

All are made by us from ids or hashes, so they need no escaping and differ in more than case.
The engine slows as distinct values grow, so no key is unique to a page.
"""

import hashlib

from tenants.addresses import Address

FOLDER_LEVELS = 4
LEAF_BUCKETS = 512
VALUE_BUCKETS = 512
PUBLIC = "public"
COPY = "copy"  # Held by all but the first of the pages that have the same text or address.


def hashed(kind: str, value: str) -> str:
    return kind + hashlib.blake2b(value.encode(), digest_size=6).hexdigest()


def host_key(host: str) -> str:
    return hashed("h", host)


def folder_key(path: str) -> str:
    """Held by the pages below this path, down to FOLDER_LEVELS."""
    return hashed("f", path)


def leaf_key(path: str) -> str:
    """Held by the page at this very path, and by a few others: check the address as well."""
    return f"l{int(hashed('', path), 16) % LEAF_BUCKETS}"


def address_keys(address: Address) -> list[str]:
    folders = address.paths[1:-1][:FOLDER_LEVELS]
    return [*map(host_key, address.hosts), *map(folder_key, folders), leaf_key(address.path)]


def agency_key(agency_id: int) -> str:
    """Held by an agency's crawled pages, previews aside."""
    return f"a{agency_id}"


def preview_key(crawler_id: int) -> str:
    return f"c{crawler_id}"


def records_key(source_id: int) -> str:
    """Held by the records pushed to a Source."""
    return f"r{source_id}"


def source_key(source_id: int) -> str:
    return f"s{source_id}"


def facet_key(facet: str, value: str) -> str:
    """Held by the pages with this value, and by a few others: check the value as well."""
    return f"v{int(hashed('', f'{facet}:{value}'), 16) % VALUE_BUCKETS}"


def language_key(language: str) -> str:
    return hashed("g", language)


def segment_key(user_segment: str) -> str:
    return hashed("u", user_segment)
