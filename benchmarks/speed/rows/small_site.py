"""A small site must not pay for its neighbours, nor be ranked differently because of them."""

from benchmarks.speed.bench import Bench, Install
from benchmarks.speed.corpus.queries import keywords
from benchmarks.speed.figures import Figure, Report, latency_figures
from benchmarks.speed.load import side_by_side


def measure(bench: Bench) -> Report:
    titles = [page.title for page in bench.real.small_site()]
    queries = keywords(titles)
    warming, queries = queries[::4], [query for n, query in enumerate(queries) if n % 4]
    queries = queries[: bench.scaled(200 * bench.rounds)]
    work = f"A site of {len(titles)} pages among {bench.pages:,} against alone"
    bench.built(0)
    with bench.filled(bench.pages) as among, bench.filled(0) as alone:
        targets = among.api("small"), alone.api("small")
        for target in targets:
            target.times(warming, clients=8)
        yield from latency_figures(work, *side_by_side(bench.rounds, queries, *targets), 1.5)
        differing = [query for query in queries if _urls(among, query) != _urls(alone, query)]
    same = len(queries) - len(differing)
    yield Figure(f"{work}, same results", "queries", [same], [len(queries)], at_least=1)
    if differing:
        yield f"The small site's results differ for: {'; '.join(differing[:5])}."


def _urls(install: Install, query: str) -> list[str]:
    return [hit["url"] for hit in install.product.search(install.sites["small"], query)["results"]]
