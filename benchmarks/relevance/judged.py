"""Collections in BEIR's layout, scored by nDCG@10."""

import csv
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from math import log2
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.harness import OpenSearch, Product

CUT_OFF = 10
# The peer is given whichever of these does best on each collection.
PEER_QUERIES: list[tuple[str, dict[str, Any]]] = [
    ("multi_match", {"fields": ["title", "body"], "type": "most_fields"}),
    ("multi_match", {"fields": ["title", "body"], "tie_breaker": 0.3}),
    ("combined_fields", {"fields": ["title^2", "body"]}),
]


class Collection:
    """Documents go by their line number, which is also the end of their address when served."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.name = folder, folder.name
        self._documents = _read_lines(folder / "corpus.jsonl")
        self.queries = {row["_id"]: row["text"] for row in _read_lines(folder / "queries.jsonl")}
        numbers = {document["_id"]: str(n) for n, document in enumerate(self._documents)}
        self._grades: dict[str, dict[str, int]] = defaultdict(dict)
        with (folder / "qrels.tsv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                if int(row["score"]) > 0:
                    self._grades[row["query-id"]][numbers[row["corpus-id"]]] = int(row["score"])

    def score_product(self, product: Product, site: dict[str, str]) -> float:
        def ranked(query: str) -> list[str]:
            results = product.search(site, query[:255])["results"]
            return [result["url"].rpartition("/")[2] for result in results]

        return self._ndcg(ranked)

    def score_opensearch(self, peer: OpenSearch) -> float:
        documents = ({"title": d["title"], "body": d["text"]} for d in self._documents)
        peer.index(self.name, ((str(n), fields) for n, fields in enumerate(documents)))

        def ranked(form: str, options: dict[str, Any], query: str) -> list[str]:
            body = {"query": {form: {"query": query, **options}}, "size": CUT_OFF, "_source": False}
            hits = peer.call("POST", f"{self.name}/_search", json=body)["hits"]["hits"]
            return [hit["_id"] for hit in hits]

        return max(self._ndcg(partial(ranked, *form)) for form in PEER_QUERIES)

    def _ndcg(self, ranked: Callable[[str], list[str]]) -> float:
        return mean(
            _gain([grades.get(number, 0) for number in ranked(self.queries[query])])
            / _gain(sorted(grades.values(), reverse=True))
            for query, grades in self._grades.items()
        )


def _gain(grades: Sequence[int]) -> float:
    return sum(grade / log2(place + 2) for place, grade in enumerate(grades[:CUT_OFF]))


def _read_lines(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
