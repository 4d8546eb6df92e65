"""A site ten times the size, against ourselves."""

from benchmarks.harness import Product
from benchmarks.speed.bench import MEANING_OFF, Bench, new_site, page_count
from benchmarks.speed.figures import Figure, Report, alternate, latency_figures
from benchmarks.speed.load import side_by_side
from benchmarks.speed.usage import cpu_seconds


def measure(bench: Bench) -> Report:
    many, few = bench.pages * bench.times, bench.pages
    sizes = f"{many:,} pages against {few:,}"
    bench.built(few)
    with bench.filled(many) as large, bench.filled(few) as usual:
        targets = bench.warm(large.api()), bench.warm(usual.api())
        for kind, queries in bench.unseen().items():
            times = side_by_side(bench.rounds, queries, *targets)
            yield from latency_figures(f"{sizes}: new {kind}", *times, 2)
    with (
        bench.filled(many, disposable=True, **MEANING_OFF) as large,
        bench.filled(few, disposable=True, **MEANING_OFF) as usual,
    ):
        costs = alternate(
            bench.rounds,
            lambda _: _cost_per_page(large.product, bench.site),
            lambda _: _cost_per_page(usual.product, bench.site),
        )
    yield Figure(f"{sizes}: CPU to crawl and index one more", "ms", *costs, at_most=1.5)


def _cost_per_page(product: Product, site: str) -> float:
    before = page_count(product)
    with new_site(product, site) as handle:
        seconds = cpu_seconds(product.process, lambda: product.command("crawl", handle, "--wait"))
    return 1000 * seconds / (page_count(product) - before)
