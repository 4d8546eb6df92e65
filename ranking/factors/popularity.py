"""Pages that many of a site's visitors chose come before pages that are otherwise their equals."""

import threading
from collections.abc import Iterable

import numpy as np
from cachetools import TTLCache, cached
from django.db import connection

from ranking.profile import CACHED_PROFILES, Profile

MAX_BOOST = 0.15
VOTES_FOR_HALF_BOOST = 10
HALF_LIFE_DAYS = 30
MAX_PAGES = 5000  # of one site; the rest have too few clicks to matter
REFRESH_SECONDS = 15


def popularity_factor(profile: Profile, url_keys: Iterable[str]) -> np.ndarray:
    faded = faded_votes(profile.site.pk) if profile.site else {}
    votes = np.array([faded.get(key, 0.0) for key in url_keys])
    return 1 + MAX_BOOST * votes / (votes + VOTES_FOR_HALF_BOOST)


def votes_checksum(profile: Profile) -> int:
    """Changes when the site's votes do."""
    return int(sum(faded_votes(profile.site.pk).values()) * 1000) if profile.site else 0


@cached(TTLCache(CACHED_PROFILES, REFRESH_SECONDS), lock=threading.Lock())
def faded_votes(site_id: int) -> dict[str, float]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT url_key, sum(0.5::float ^ ((current_date - day) / %s::float)) AS votes"
            " FROM ranking_vote WHERE site_id = %s GROUP BY url_key ORDER BY votes DESC LIMIT %s",
            [HALF_LIFE_DAYS, site_id, MAX_PAGES],
        )
        return dict(cursor.fetchall())
