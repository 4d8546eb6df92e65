"""From a sitemap to searchable by keyword. Each side is timed as one command, start-up and all."""

import subprocess
import sys

from benchmarks.harness import website
from benchmarks.speed import peer
from benchmarks.speed.bench import Bench, page_count
from benchmarks.speed.figures import Figure, Report, alternate
from benchmarks.speed.usage import wall_seconds

INDEX = "crawl"


def measure(bench: Bench) -> Report:
    engine, pages = bench.opensearch, {}

    def ours(_: int) -> float:
        with bench.empty() as product:  # stopped after each, as it would go on embedding
            product.add_site("site", url)
            seconds = wall_seconds(lambda: product.command("crawl", "site", "--wait"))
            pages["ours"] = page_count(product)
        return pages["ours"] / seconds

    def theirs(_: int) -> float:
        peer.create(engine, INDEX)
        command = [sys.executable, "-m", "benchmarks.speed.spider", url, engine.url, INDEX]
        seconds = wall_seconds(lambda: subprocess.run(command, check=True))
        pages["theirs"] = peer.count(engine, INDEX)
        engine.call("DELETE", INDEX)
        return pages["theirs"] / seconds

    with website(bench.site) as url:
        theirs(0)  # warms the JVM
        rates = alternate(bench.rounds, ours, theirs)
    yield Figure(f"{bench.site}, from sitemap to searchable", "pages/s", *rates, at_least=2)
    yield f"Crawl: we indexed {pages['ours']:,} pages, and Scrapy {pages['theirs']:,}."
