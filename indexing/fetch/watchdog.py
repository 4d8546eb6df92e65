"""Hanging up on servers that take too long. A socket's own timeout starts anew with each byte."""

import os
import socket
import threading
import time
from contextlib import suppress
from functools import cache

ROUND_SECONDS = 0.25

_watched: set["Watch"] = set()


class Watch:
    """One exchange. A single thread watches them all, as a timer for each would cost more."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.socket: socket.socket | None = None
        self.has_expired = False
        _watched.add(self)
        _start_patrol(os.getpid())

    def end(self) -> None:
        _watched.discard(self)


@cache
def _start_patrol(process: int) -> None:
    threading.Thread(target=_patrol, daemon=True).start()


def _patrol() -> None:
    while True:
        time.sleep(ROUND_SECONDS)
        for watch in _watched.copy():
            if watch.socket and time.monotonic() > watch.deadline:
                watch.has_expired = True
                with suppress(OSError):
                    socket.socket.shutdown(watch.socket, socket.SHUT_RDWR)  # below any TLS
