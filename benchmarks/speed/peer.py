"""How OpenSearch is set up and asked."""

import json
from collections.abc import Iterable
from itertools import islice
from typing import Any

from benchmarks.harness import OpenSearch
from benchmarks.speed.load import Target, request

BATCH = 500
TEXT = {"type": "text", "analyzer": "english", "index_options": "offsets"}  # to highlight quickly
FIELDS = {"title": TEXT, "body": TEXT, "url": {"type": "keyword"}, "date": {"type": "date"}}
SETTINGS = {"number_of_shards": 1, "number_of_replicas": 0, "refresh_interval": "30s"}


def create(peer: OpenSearch, index: str) -> None:
    peer.call("DELETE", f"{index}?ignore_unavailable=true")
    peer.call("PUT", index, json={"settings": SETTINGS, "mappings": {"properties": FIELDS}})


def add(peer: OpenSearch, index: str, documents: Iterable[dict[str, Any]]) -> None:
    texts = (json.dumps(one, default=lambda date: date.isoformat()) for one in documents)
    while body := "".join(f'{{"index":{{}}}}\n{text}\n' for text in islice(texts, BATCH)):
        if peer.call("POST", f"{index}/_bulk?filter_path=errors", data=body)["errors"]:
            raise RuntimeError(f"OpenSearch refused some documents of {index}.")


def count(peer: OpenSearch, index: str) -> int:
    return peer.call("GET", f"{index}/_count?ignore_unavailable=true")["count"]


def search_body(query: str) -> dict[str, Any]:
    text = {"multi_match": {"query": query, "fields": ["title^2", "body"]}}
    decay = {"gauss": {"date": {"origin": "now", "scale": "1825d", "offset": "30d"}}}
    snippet = {"fragment_size": 75, "number_of_fragments": 2}
    return {
        "query": {"function_score": {"query": text, "functions": [decay]}},
        "size": 20,
        "_source": ["title", "url", "date"],
        "highlight": {"fields": {"title": {"number_of_fragments": 0}, "body": snippet}},
    }


def target(peer: OpenSearch, index: str) -> Target:
    return Target(peer.url, lambda query: request(f"/{index}/_search", search_body(query)))
