"""Crawl each judged collection and USA.gov, and score the public API with meaning off and on.

    python -m benchmarks.relevance

Exits non-zero if a required figure is missed.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.harness import SHARED, Product, opensearch, product, website
from benchmarks.relevance import usa_gov
from benchmarks.relevance.judged import Collection
from searchgov.embedded.data_folder import DataFolder

MODES = {"meaning off": {"SEARCHGOV_MODEL": "off"}, "default": {}}
REQUIRED = {"meaning off": 0.73, "default": 0.81}


def crawl_missing(running: Product, data: Path, collections: list[Collection]) -> dict[str, dict]:
    """The sites by handle. A data folder that is used again is not crawled again."""
    folder = DataFolder(data)
    sites = folder.read("benchmark-sites")
    sources = {collection.name: str(collection.folder) for collection in collections}
    for handle, source in (sources | {"usa": "usa-gov-2023"}).items():
        if handle in sites:
            continue
        with website(source) as url:
            added = {handle: running.add_site(handle, url)}
            if handle == "usa":
                spanish = ("usa-es", f"{url}/espanol", "--language=es")
                added["usa-es"] = running.add_site(*spanish, agency=handle)
            running.command("crawl", handle, "--wait")
        folder.write("benchmark-sites", sites := sites | added)
    running.command("status", "--wait")
    return sites


def report_usa_gov(mode: str, outcomes: list[usa_gov.Outcome]) -> None:
    print(f"\nUSA.gov, {mode}: right page first, and in the first three")
    for kind in ("english", "spanish", "misspelt", "all"):
        chosen = [outcome for outcome in outcomes if kind in (outcome.kind, "all")]
        first, three = (sum(outcome.within(n) for outcome in chosen) for n in (1, 3))
        print(f"  {kind:10} {first:3} {three:3}  of {len(chosen)}")
    for miss in (outcome for outcome in outcomes if not outcome.within(1)):
        print(f"  at {miss.position or '-':>2}: {miss.query}  ->  {' '.join(miss.first)}")


def measure(data: Path, collections: list[Collection], with_peer: bool) -> dict[str, list[float]]:
    scores = {}
    for mode, settings in MODES.items():
        with product(data, **settings) as running:
            sites = crawl_missing(running, data, collections)
            scores[mode] = [c.score_product(running, sites[c.name]) for c in collections]
            report_usa_gov(mode, list(usa_gov.outcomes(running, sites)))
            if not settings:
                folders = [str(collection.folder) for collection in collections]
                print(running.call("benchmarks.relevance.shortlist", "recall", folders))
    if with_peer:
        with opensearch() as peer:
            scores["OpenSearch"] = [collection.score_opensearch(peer) for collection in collections]
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judged", type=Path, default=SHARED / "data/judged", metavar="FOLDER")
    parser.add_argument("--data", type=Path, help="keep the crawls and embeddings in this folder")
    parser.add_argument("--no-peer", action="store_true", help="leave OpenSearch out")
    options = parser.parse_args()
    found = sorted(options.judged.resolve().glob("*/corpus.jsonl"))
    if not found:
        parser.error(f"{options.judged} holds no collection.")
    collections = [Collection(corpus.parent) for corpus in found]
    with tempfile.TemporaryDirectory() as scratch:
        scores = measure(options.data or Path(scratch), collections, not options.no_peer)

    print(f"\n{'nDCG@10':12}", *(f"{c.name:>10}" for c in collections), f"{'mean':>10}")
    for system, values in scores.items():
        print(f"{system:12}", *(f"{value:10.3f}" for value in (*values, mean(values))))
    if any(mean(scores[mode]) < floor for mode, floor in REQUIRED.items()):
        sys.exit(f"Below the required means: {REQUIRED}")
    pairs = zip(scores["default"], scores.get("OpenSearch", ()), strict=False)
    if any(ours <= theirs for ours, theirs in pairs):
        sys.exit("Not ahead of OpenSearch on every collection.")


if __name__ == "__main__":
    main()
