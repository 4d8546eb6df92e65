"""Recent results, which a machine's web processes share so that only one works each out."""

import time
from collections.abc import Callable
from functools import wraps

from ranking.factors.popularity import votes_checksum
from ranking.request import SearchRequest
from ranking.results import Results
from ranking.shared_cache import SharedCache

# A change to settings or pages makes a new revision, and so a new key. Clicks and age do not.
SECONDS = 300
SECONDS_AFTER_A_VOTE = 30
KEPT_RESULTS = 6_000

Search = Callable[[SearchRequest], Results]

_cache = SharedCache(KEPT_RESULTS, typical_bytes=4_000)


def kept(search: Search) -> Search:
    @wraps(search)
    def search_once(request: SearchRequest) -> Results:
        profile, now = request.profile, time.time()
        whose = profile.agency.pk, profile.site and profile.site.pk, profile.revision
        key, votes = repr(vars(request) | {"profile": whose}), votes_checksum(profile)
        if entry := _cache.get(key):
            made_at, votes_then, results = entry
            if now - made_at < (SECONDS if votes == votes_then else SECONDS_AFTER_A_VOTE):
                return results
        results = search(request)
        _cache.put(key, (now, votes, results))
        return results

    return search_once
