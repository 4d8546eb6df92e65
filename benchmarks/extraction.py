"""Score main-content extraction against labelled pages, beside trafilatura in the same run.

    python benchmarks/extraction.py PAGES.jsonl.xz

Each line of the file is an object with `url`, `html` and `main_content`. Needs the `bench` extra.
"""

import argparse
import json
import lzma
import re
import time
from collections import Counter
from collections.abc import Callable
from statistics import mean

import trafilatura

from indexing.extract.extracted import Download
from indexing.extract.html import extract_html

HEADERS = {"content-type": "text/html; charset=utf-8"}
# Ours is timed on all that it does for a crawl: decoding, metadata, links and language too.
EXTRACTORS: dict[str, Callable[[str, bytes], str]] = {
    "searchgov": lambda url, body: extract_html(Download(url, body, HEADERS)).body,
    "trafilatura": lambda url, body: trafilatura.extract(body) or "",
}


def score(found: str, wanted: str) -> tuple[float, float]:
    """F1 and recall over lower-cased words, as multisets."""
    ours, theirs = (Counter(re.findall(r"\w+", text.lower())) for text in (found, wanted))
    shared = (ours & theirs).total()
    if not shared:
        return (float(ours == theirs),) * 2
    return 2 * shared / (ours.total() + theirs.total()), shared / theirs.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages")
    with lzma.open(parser.parse_args().pages, "rt", encoding="utf-8") as file:
        pages = [json.loads(line) for line in file]
    inputs = [(page["url"], page["html"].encode()) for page in pages]
    print(f"{len(pages)} pages     F1  Recall  Pages per CPU second")
    for name, extract in EXTRACTORS.items():
        started = time.process_time()
        texts = [extract(url, body) for url, body in inputs]
        speed = len(pages) / (time.process_time() - started)
        scores = map(score, texts, (page["main_content"] for page in pages))
        f1, recall = map(mean, zip(*scores, strict=True))
        print(f"{name:11} {f1:.3f}   {recall:.3f}  {speed:.0f}")


if __name__ == "__main__":
    main()
