"""The one module that sends the crawler's requests. It follows no redirect and keeps no cookie."""

import os
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.client import responses
from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from indexing.extract.links import Base
from indexing.fetch import guard
from indexing.fetch.robots import PRODUCT_TOKEN
from indexing.fetch.watchdog import Watch
from indexing.reasons import Refusal
from tenants.addresses import address_of, is_web_url

USER_AGENT = f"Mozilla/5.0 (compatible; {PRODUCT_TOKEN}/1.0; site search crawler)"
MAX_DOWNLOAD_BYTES = 64 * 1024 * 1024  # after any Content-Encoding is undone
MAX_SECONDS = 60  # for the whole exchange, however slowly the bytes drip
CONNECT_SECONDS, SILENCE_SECONDS = 10, 20
CHUNK = 64 * 1024
REDIRECTS = (301, 302, 303, 307, 308)

_exchange = threading.local()


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: dict[str, str]  # names in lower case
    body: bytes
    too_large: bool  # the body is only the start
    is_public: bool
    answered_at: float  # time.monotonic() when the headers came

    @property
    def location(self) -> str:
        """Where a redirect leads, or "" if this is not one."""
        if self.status not in REDIRECTS:
            return ""
        written = self.headers.get("location", "").encode("latin-1").decode(errors="replace")
        if not is_web_url(target := Base(self.url).resolve(written)):
            raise Refusal("bad_redirect", http_status=self.status)
        return target

    def require_success(self) -> None:
        status = self.status
        if status in (200, 203):
            return
        if status in (404, 410):
            reason = "not_found"
        elif status in (401, 403, 451):
            reason = "forbidden"
        elif status in (429, 503):
            reason = "busy"
        else:
            reason = "server_error" if status >= 500 or status == 408 else "http_error"
        raise Refusal(reason, f"{status} {responses.get(status, '')}".strip(), status)


class _Guarded(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        # Connect to the very address that was checked, so DNS cannot change its answer between.
        try:
            found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise Refusal("unknown_host", self.host) from None
        addresses = [str(entry[4][0]) for entry in found]
        allowed = [address for address in addresses if guard.may_connect(address, self.port)]
        if not allowed:
            raise Refusal("private_address", self.host)
        for address in allowed[:3]:
            with suppress(OSError):
                target = (address, self.port)
                return create_connection(target, CONNECT_SECONDS, None, self.socket_options)
        raise Refusal("unreachable", self.host)

    def getresponse(self) -> Any:
        assert self.sock
        _exchange.watch.socket = self.sock
        _exchange.peer = self.sock.getpeername()[0]
        return super().getresponse()


class _GuardedTLS(_Guarded, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Guarded


class _TLSPool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _GuardedTLS


class Client:
    """Keeps connections open between requests. Safe in threads."""

    def __init__(self) -> None:
        # An adapter, not a Session: that would read redirect bodies whole, and apply proxies
        # and .netrc passwords from the environment.
        self._adapter = HTTPAdapter()
        self._adapter.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _TLSPool}

    def close(self) -> None:
        self._adapter.close()

    def get(self, url: str, headers: dict[str, str], max_bytes: int = 0) -> Reply:
        _exchange.watch = watch = Watch(MAX_SECONDS)
        try:
            reply = self._get(url, headers, max_bytes or MAX_DOWNLOAD_BYTES)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            if watch.has_expired or isinstance(
                error, requests.Timeout | urllib3.exceptions.ReadTimeoutError
            ):
                raise Refusal("timeout") from None
            is_tls = isinstance(error, requests.exceptions.SSLError)
            raise Refusal(
                "certificate" if is_tls else "unreachable", address_of(url).host
            ) from None
        finally:
            watch.end()
        if watch.has_expired:  # with no Content-Length, a cut body looks whole
            raise Refusal("timeout")
        return reply

    def _get(self, url: str, headers: dict[str, str], max_bytes: int) -> Reply:
        request = requests.PreparedRequest()
        request.method = "GET"
        request.prepare_url(url, None)
        request.prepare_headers(
            {"User-Agent": USER_AGENT, "Accept": "*/*", "Accept-Encoding": "gzip", **headers}
        )
        trusted = os.environ.get("REQUESTS_CA_BUNDLE") or True
        timeout = (CONNECT_SECONDS, SILENCE_SECONDS)
        with self._adapter.send(request, stream=True, timeout=timeout, verify=trusted) as response:
            answered_at = time.monotonic()
            raw, chunks, size = response.raw, [], 0
            too_large = (raw.length_remaining or 0) > max_bytes
            # An error's body is read only to keep the connection, a huge file's only to name it.
            wanted = max_bytes if response.status_code < 300 and not too_large else 16 * CHUNK
            for chunk in raw.stream(CHUNK, decode_content=True):
                chunks.append(chunk)
                if (size := size + len(chunk)) > wanted:
                    too_large = True
                    break
        return Reply(
            url=url,
            status=response.status_code,
            headers={name.lower(): text.replace("\0", "") for name, text in raw.headers.items()},
            body=b"".join(chunks[:17] if too_large else chunks),
            too_large=too_large,
            is_public=guard.is_public(_exchange.peer),
            answered_at=answered_at,
        )
