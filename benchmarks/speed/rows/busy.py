"""Searching while a crawl and its embedding run flat out."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from benchmarks.speed.bench import Bench, new_site
from benchmarks.speed.figures import Figure, Report, p95

AT_A_TIME = 20


def measure(bench: Bench) -> Report:
    queries, busy = iter(bench.keywords()), []
    with bench.filled(bench.pages, disposable=True) as install, ThreadPoolExecutor(1) as aside:
        product, api = install.product, bench.warm(install.api())
        # These come first, because embedding goes on long after a crawl.
        idle = [api.times([*islice(queries, bench.scaled(400))]) for _ in range(bench.rounds)]
        for _ in range(bench.rounds):
            with new_site(product, bench.site) as handle:
                crawl, times = aside.submit(product.command, "crawl", handle, "--wait"), []
                while not crawl.done() and (batch := [*islice(queries, AT_A_TIME)]):
                    times += api.times(batch)
                crawl.result()
                busy.append(times)
        waiting = json.loads(product.command("status", "--json"))["backlog"]["embeddings"]
    work = "Search p95 during a crawl and embedding against idle"
    yield Figure(work, "ms", [*map(p95, busy)], [*map(p95, idle)], at_most=2)
    yield f"Busy: {sum(map(len, busy)):,} searches; {waiting:,} pages were still to be embedded."
