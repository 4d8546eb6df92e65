"""Queries that no cache can answer, from one client."""

from statistics import mean

from benchmarks.speed.bench import MEANING_OFF, Bench
from benchmarks.speed.figures import Report, latency_figures
from benchmarks.speed.load import side_by_side

MODES = [("off", MEANING_OFF, 1), ("on", {}, 1.5)]
SAMPLE = 20


def measure(bench: Bench) -> Report:
    peer = bench.peer
    for mode, settings, limit in MODES:
        with bench.filled(bench.pages, **settings) as install:
            api = bench.warm(install.api())
            for kind, queries in bench.unseen().items():
                times = side_by_side(bench.rounds, queries, api, peer)
                yield from latency_figures(f"New {kind}, meaning {mode}", *times, limit)
                # An empty answer is quick, so show that ours are not.
                replies = (
                    install.product.search(install.sites["big"], q) for q in queries[:SAMPLE]
                )
                shown = mean(len(reply["results"]) for reply in replies)
                yield f"New {kind}, meaning {mode}: {shown:.1f} results a reply, in a sample."
