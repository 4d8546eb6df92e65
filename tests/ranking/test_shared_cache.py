import os

from hypothesis import given
from hypothesis import strategies as st

from ranking.shared_cache import SharedCache


def test_a_forked_process_shares_the_cache():
    cache = SharedCache(100, 100)
    if (child := os.fork()) == 0:
        cache.put("fees", ["/fees"])
        os._exit(0)
    os.waitpid(child, 0)
    assert cache.get("fees") == ["/fees"]
    assert cache.get("fee") is None


@given(st.lists(st.tuples(st.text("abc", max_size=2), st.binary(max_size=40)), min_size=30))
def test_a_full_cache_forgets_but_never_gives_another_value(writes):
    cache, latest = SharedCache(2, 500), {}
    for key, value in writes:
        cache.put(key, value)
        latest[key] = value
        assert cache.get(key) == value
        assert all(cache.get(known) in (None, latest[known]) for known in latest)


def test_a_value_that_would_crowd_out_the_rest_is_not_kept():
    cache = SharedCache(2, 500)
    cache.put("large", os.urandom(200))
    assert cache.get("large") is None
