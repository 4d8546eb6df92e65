"""The one module that talks to Meilisearch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import orjson
import urllib3
from django.conf import settings
from meilisearch import Client
from meilisearch.errors import MeilisearchError
from meilisearch.models.task import TaskInfo

SEARCH_TIMEOUT = urllib3.Timeout(connect=1, read=5)
TASK_SECONDS = 240

# Searches skip the official client, which opens a connection for each and whose multi-search
# is refused by 1.5.1.
_searches = urllib3.PoolManager(
    maxsize=16, timeout=SEARCH_TIMEOUT, retries=urllib3.Retry(1, read=0)
)


class EngineError(Exception):
    """Meilisearch is down, or refused what we sent."""


def multi_search(queries: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    headers = {"Content-Type": "application/json"}
    if settings.MEILISEARCH_KEY:
        headers["Authorization"] = f"Bearer {settings.MEILISEARCH_KEY}"
    url, body = f"{settings.MEILISEARCH_URL}/multi-search", orjson.dumps({"queries": queries})
    try:
        reply = _searches.urlopen("POST", url, body=body, headers=headers)
    except urllib3.exceptions.HTTPError as error:
        raise EngineError("The search engine does not answer.") from error
    if reply.status != 200:
        raise EngineError(f"The search engine answered {reply.status}: {reply.data[:300]!r}")
    return orjson.loads(reply.data)["results"]


def is_up() -> bool:
    with _client(timeout=2) as client:
        return client.is_healthy()


def document_count(index: str) -> int | None:
    """None if there is no such index."""
    with _client() as client:
        return client.get_all_stats()["indexes"].get(index, {}).get("numberOfDocuments")


def configure(index: str, index_settings: dict[str, Any]) -> None:
    """Create the index if it is missing, and apply the settings."""
    with _client() as client:
        _wait(client, [client.index(index).update_settings(index_settings)])


def write(index: str, documents: Sequence[dict[str, Any]], delete: Sequence[int | str]) -> None:
    """Add or replace documents, delete others by id, and return once the engine has done so."""
    with _client() as client:
        tasks = []
        if delete:
            path = f"indexes/{index}/documents/delete-batch"
            tasks.append(TaskInfo(**client.http.post(path, list(delete))))
        if documents:
            body = orjson.dumps(documents)
            tasks.append(client.index(index).add_documents_json(body, primary_key="id"))
        _wait(client, tasks)


def swap(first: str, second: str) -> None:
    with _client() as client:
        _wait(client, [client.swap_indexes([{"indexes": [first, second]}])])


def drop(index: str) -> None:
    if document_count(index) is not None:
        with _client() as client:
            _wait(client, [client.delete_index(index)])


@contextmanager
def _client(timeout: int = 30) -> Iterator[Client]:
    """A new client each time, as one cannot be shared between threads."""
    try:
        yield Client(settings.MEILISEARCH_URL, settings.MEILISEARCH_KEY or None, timeout=timeout)
    except MeilisearchError as error:
        raise EngineError(f"The search engine failed: {error}") from error


def _wait(client: Client, tasks: Sequence[TaskInfo]) -> None:
    for queued in tasks:
        task = client.wait_for_task(queued.task_uid, TASK_SECONDS * 1000, interval_in_ms=25)
        if task.status != "succeeded":
            raise EngineError(f"The search engine refused a change: {task.error}")
