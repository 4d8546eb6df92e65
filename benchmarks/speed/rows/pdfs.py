"""Reading the mirrors' PDFs, one at a time, through the crawler's own pool of processes."""

import tarfile
from functools import partial

from benchmarks import harness
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure, Report
from benchmarks.speed.usage import wall_seconds
from indexing.extract.dispatch import extract
from indexing.extract.extracted import Download


def measure(bench: Bench) -> Report:
    files = []
    for archive in sorted(harness.SHARED.glob("data/sites/*.tar.xz")):
        with tarfile.open(archive, "r|xz") as tar:
            opened = (tar.extractfile(one) for one in tar if one.name.lower().endswith(".pdf"))
            files += [Download("https://big.test/file", file.read()) for file in opened if file]
    words = sum(len(extract(file).body.split()) for file in files)  # this also starts the pool
    times = [1000 * wall_seconds(partial(extract, file)) for file in files]
    yield Figure(f"Reading a PDF, median (slowest {max(times):.0f})", "ms", times)
    size = sum(len(file.body) for file in files) / 1e6
    yield f"PDFs: {len(files)} files, {size:.0f} MB and {words:,} words in {sum(times):,.0f} ms."
