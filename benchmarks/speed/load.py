"""The load generator for both sides. It shares their cores, so it does as little as it can."""

import asyncio
import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode, urlsplit

from benchmarks.harness import Product
from benchmarks.speed.figures import Rounds, alternate

LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)")


def request(path: str, body: Any = None, key: str = "", **parameters: Any) -> bytes:
    content = json.dumps(body) if body else ""
    lines = [f"{'POST' if body else 'GET'} {path}?{urlencode(parameters)} HTTP/1.1"]
    lines += ["Host: 127.0.0.1", "User-Agent: Mozilla/5.0"]
    lines += [f"Authorization: Bearer {key}"] if key else []
    lines += ["Content-Type: application/json", f"Content-Length: {len(content)}"] if body else []
    return "\r\n".join([*lines, "", content]).encode()


@dataclass(frozen=True)
class Target:
    url: str
    request_for: Callable[[str], bytes]

    def times(self, queries: Sequence[str], clients: int = 1) -> list[float]:
        """Milliseconds for each reply, over connections that are kept alive."""
        return asyncio.run(_send(self.url, [*map(self.request_for, queries)], clients))[0]

    def rate(self, queries: Sequence[str], clients: int) -> float:
        _, seconds = asyncio.run(_send(self.url, [*map(self.request_for, queries)], clients))
        return len(queries) / seconds


def api(product: Product, site: dict[str, str], **parameters: Any) -> Target:
    parameters |= {"affiliate": site["handle"], "access_key": site["access_key"]}
    return Target(product.url, lambda q: request("/api/v2/search/i14y", query=q, **parameters))


def side_by_side(rounds: int, queries: Sequence[str], *targets: Target) -> list[Rounds]:
    """Each target's times. Every round has its own share of the queries, so none is sent twice."""
    sides = (lambda n, target=target: target.times(queries[n::rounds]) for target in targets)
    return alternate(rounds, *sides)


async def _send(url: str, requests: list[bytes], clients: int) -> tuple[list[float], float]:
    times: list[float] = []
    waiting, started = iter(requests), time.perf_counter()
    await asyncio.gather(*(_client(urlsplit(url).port, waiting, times) for _ in range(clients)))
    return times, time.perf_counter() - started


async def _client(port: int | None, waiting: Iterator[bytes], times: list[float]) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for message in waiting:
        started = time.perf_counter()
        writer.write(message)
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        body = await _body(reader, head)
        if not head.startswith(b"http/1.1 200"):
            raise RuntimeError(f"{message[:200]!r} was answered {head[:30]!r}: {body[:300]!r}")
        times.append((time.perf_counter() - started) * 1000)
        if b"\r\nconnection: close" in head:
            writer.close()
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.close()


async def _body(reader: asyncio.StreamReader, head: bytes) -> bytes:
    if length := LENGTH.search(head):
        return await reader.readexactly(int(length[1]))
    body = b""
    while size := int(await reader.readline(), 16):
        body += (await reader.readexactly(size + 2))[:-2]
    await reader.readline()
    return body
