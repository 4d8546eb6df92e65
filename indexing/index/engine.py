"""The one module that talks to Meilisearch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import orjson
import urllib3
from django.conf import settings

if TYPE_CHECKING:
    from meilisearch import Client

SEARCH_TIMEOUT = urllib3.Timeout(connect=1, read=3)
TASK_SECONDS = 240

# Searches skip the official client, which opens a connection for each and whose multi-search
# is refused by 1.5.1.
_searches = urllib3.PoolManager(
    maxsize=16, timeout=SEARCH_TIMEOUT, retries=urllib3.Retry(1, read=0)
)


class EngineError(Exception):
    """Meilisearch is down, or refused what we sent."""


class SearchRefused(EngineError):
    def __init__(self, status: int, reply: bytes) -> None:
        super().__init__(f"The search engine answered {status}: {reply[:300]!r}")
        self.status, self.reply = status, reply


def multi_search(queries: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    headers = {"Content-Type": "application/json"}
    if settings.MEILISEARCH_KEY:
        headers["Authorization"] = f"Bearer {settings.MEILISEARCH_KEY}"
    url, body = f"{settings.MEILISEARCH_URL}/multi-search", orjson.dumps({"queries": queries})
    try:
        reply = _searches.urlopen("POST", url, body=body, headers=headers)
    except urllib3.exceptions.HTTPError as error:
        raise EngineError("The search engine does not answer.") from error
    if reply.status in (401, 403):
        raise EngineError("The search engine refuses our key. Check MEILISEARCH_KEY.")
    if reply.status != 200:
        raise SearchRefused(reply.status, reply.data)
    return orjson.loads(reply.data)["results"]


def create(index: str) -> None:
    with _client() as client:
        _wait(client, client.create_index(index).task_uid, unless="index_already_exists")


def configure(index: str, index_settings: dict[str, Any]) -> None:
    """Create the index if it is missing, and apply the settings."""
    with _client() as client:
        _wait(client, client.index(index).update_settings(index_settings).task_uid)


def write(index: str, documents: Sequence[dict[str, Any]], delete: Sequence[int]) -> None:
    """Add or replace documents, delete others by id, and return once the engine has done so."""
    with _client() as client:
        tasks = []
        if documents:
            body = orjson.dumps(documents)
            tasks.append(client.index(index).add_documents_json(body, primary_key="id").task_uid)
        if delete:
            path = f"indexes/{index}/documents/delete-batch"
            tasks.append(client.http.post(path, list(map(str, delete)))["taskUid"])
        _wait(client, *tasks)


def swap(first: str, second: str) -> None:
    with _client() as client:
        _wait(client, client.swap_indexes([{"indexes": [first, second]}]).task_uid)


def drop(index: str) -> None:
    with _client() as client:
        _wait(client, client.delete_index(index).task_uid, unless="index_not_found")


@contextmanager
def _client() -> Iterator["Client"]:
    """A new client each time, as one cannot be shared between threads."""
    # Imported here because it is slow to load, and most commands never write.
    from meilisearch import Client
    from meilisearch.errors import MeilisearchError

    try:
        yield Client(settings.MEILISEARCH_URL, settings.MEILISEARCH_KEY or None, timeout=30)
    except MeilisearchError as error:
        raise EngineError(f"The search engine failed: {error}") from error


def _wait(client: "Client", *task_ids: int, unless: str = "") -> None:
    """Raises if a task fails, `unless` with that error code."""
    for task_id in task_ids:
        task = client.wait_for_task(task_id, TASK_SECONDS * 1000, interval_in_ms=25)
        if task.status != "succeeded" and (task.error or {}).get("code") != unless:
            raise EngineError(f"The search engine refused a change: {task.error}")
