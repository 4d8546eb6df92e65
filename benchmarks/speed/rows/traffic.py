"""Realistic traffic: a few queries are asked very often, and most seldom."""

import random

from benchmarks.speed.bench import CLIENTS, Bench
from benchmarks.speed.figures import Figure, Report, alternate
from benchmarks.speed.inside import inside

QUERIES, REQUESTS = 5000, 20_000
# OpenSearch caches no result of a query that mentions "now", so more would not raise its rate.
PEER_REQUESTS = 4000


def measure(bench: Bench) -> Report:
    pool, peer = bench.keywords()[: bench.scaled(QUERIES)], bench.peer
    weights = [1 / rank for rank in range(1, len(pool) + 1)]

    def drawn(seed: int, count: int) -> list[str]:
        return random.Random(seed).choices(pool, weights, k=bench.scaled(count))

    def ours(number: int) -> float:
        inside(install.product, "sites.empty_caches")
        return api.rate(drawn(number, REQUESTS), CLIENTS)

    with bench.filled(bench.pages) as install:
        api = bench.warm(install.api())
        rates = alternate(bench.rounds, ours, lambda n: peer.rate(drawn(n, PEER_REQUESTS), CLIENTS))
    yield Figure(f"Search API, Zipf traffic, {CLIENTS} clients", "requests/s", *rates, at_least=2)
    sent = drawn(0, REQUESTS)
    yield (
        f"Traffic: {len(sent):,} requests a round, drawn from {len(pool):,} queries, of which "
        f"{len(set(sent)):,} came up. OpenSearch got the first {bench.scaled(PEER_REQUESTS):,}."
    )
