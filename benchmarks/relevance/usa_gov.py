"""Short queries as the public would type them on USA.gov. Their right pages are model-labelled."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from benchmarks.harness import Product

QUERIES = Path(__file__).with_name("usa-gov-queries.tsv")


class Outcome(NamedTuple):
    kind: str
    query: str
    position: int | None  # Of the first right page, from 1.
    first: list[str]

    def within(self, cut_off: int) -> bool:
        return self.position is not None and self.position <= cut_off


def outcomes(product: Product, sites: dict[str, dict[str, str]]) -> Iterator[Outcome]:
    with QUERIES.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            site = sites["usa-es" if row["kind"] == "spanish" else "usa"]
            results = product.search(site, row["query"])["results"]
            paths = [urlsplit(result["url"]).path.rstrip("/") for result in results]
            right = (n for n, path in enumerate(paths, 1) if path in row["right_pages"].split())
            yield Outcome(row["kind"], row["query"], next(right, None), paths[:3])
