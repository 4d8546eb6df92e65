"""Measure speed beside Scrapy and OpenSearch, and print a Markdown table. Needs the bench extra."""

import argparse
import os
import signal
import sys
import tempfile
import traceback
from importlib import import_module
from pathlib import Path

import psutil

from benchmarks import harness
from benchmarks.speed.bench import FULL_SIZE, Bench, say
from benchmarks.speed.figures import HEAD

USUAL = [
    *("unseen", "traffic", "memory", "crawl", "recrawl"),
    *("hosts", "busy", "small_site", "pdfs", "wide"),
]
ROWS = [*USUAL, "scale"]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add, cache = parser.add_argument, Path(tempfile.gettempdir(), "searchgov-bench")
    add("rows", nargs="*", default=USUAL, help=f"any of {', '.join(ROWS)}")
    add("--pages", type=int, default=FULL_SIZE, help="in the big site; fewer shortens every row")
    add("--times", type=int, default=10, help="how many times larger `scale` makes it")
    add("--rounds", type=int, default=3, help="turns for each side")
    add("--site", default="usa-gov-2023", help="the mirror or judged collection to crawl")
    add("--shared", type=Path, default=harness.SHARED, help="holds data/ and tools/")
    add("--cache", type=Path, default=cache, help="keeps the built corpus")
    add("--reuse", action="store_true", help="keep it although the code that stores it changed")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no row is named {', '.join(unknown)}")
    if not (options.shared / "data/sites").is_dir():
        parser.error(f"{options.shared} does not hold the test data; name it with --shared")
    return options


def main() -> None:
    options = read_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop the servers in good order
    harness.SHARED, cache = options.shared.resolve(), options.cache.resolve()
    cache.mkdir(parents=True, exist_ok=True)
    bench = Bench(options.pages, options.times, options.rounds, options.site, cache, options.reuse)
    notes = [
        f"{os.cpu_count()} cores, {psutil.virtual_memory().total / 1e9:.0f} GB; load average "
        f"{os.getloadavg()[0]:.1f} at the start; rounds: {bench.rounds}."
    ]
    lines, failed = [HEAD], []
    with bench.cleanup:
        for row in options.rows:
            say(f"Measuring {row}")
            try:
                for found in import_module(f"benchmarks.speed.rows.{row}").measure(bench):
                    (notes if isinstance(found, str) else lines).append(str(found))
                    say(str(found))
            except Exception:  # the other rows are still worth having
                traceback.print_exc()
                failed.append(row)
    if "real" in vars(bench):
        notes.append(
            f"Corpus: {bench.pages:,} copies of {len(bench.real.all):,} real pages under made-up "
            "hosts, each with a random date and a random tenth of its sentences left out. Only "
            "each real page's title and opening words were embedded; a copy has that vector, "
            "with noise, once for each of its passages."
        )
    print(*lines, "", *(f"- {note}" for note in notes), sep="\n")
    sys.exit(f"These rows failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
