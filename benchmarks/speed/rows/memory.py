"""The memory of every process, after both sides have answered the same queries."""

from benchmarks.speed.bench import CLIENTS, Bench
from benchmarks.speed.figures import Figure, Report
from benchmarks.speed.usage import megabytes


def measure(bench: Bench) -> Report:
    queries, peer = bench.keywords()[: bench.scaled(1000)], bench.peer
    with bench.filled(bench.pages) as install:
        for target in (bench.warm(install.api()), peer):
            target.times(queries, CLIENTS)
        ours, theirs = megabytes(install.product.process), megabytes(bench.opensearch.process)
    yield Figure(
        "Memory of all processes (PSS)", "MB", [ours.total()], [theirs.total()], at_most=0.5
    )
    shares = ", ".join(f"{name} {size:.0f}" for name, size in ours.most_common())
    yield f"Our memory in MB: {shares}."
