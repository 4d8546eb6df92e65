"""Asking again for every page of a site where nothing has changed."""

from functools import partial

from benchmarks.speed.bench import MEANING_OFF, Bench, new_site
from benchmarks.speed.figures import Figure, Report
from benchmarks.speed.usage import cpu_seconds


def measure(bench: Bench) -> Report:
    first, again = [], []
    with bench.empty(**MEANING_OFF) as product:
        for _ in range(bench.rounds):
            with new_site(product, bench.site) as handle:
                crawl = partial(product.command, "crawl", handle, "--wait", "--all")
                first.append(cpu_seconds(product.process, crawl))
                again.append(cpu_seconds(product.process, crawl))
    yield Figure("CPU of an unchanged recrawl against the first", "s", again, first, at_most=1 / 3)
