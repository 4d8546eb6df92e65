"""A parser process: files come in on standard input, and lines of JSON go out.

It ends when its parent does, because the pipes close.
"""

import json
import logging
import os
import pickle
import re
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress

from indexing.extract import large_html
from indexing.extract.documents import limits, office, pdf, plain, rtf
from indexing.extract.documents.parts import Part

logger = logging.getLogger(__name__)

LOCKED_ERROR = re.compile("encrypt|password|security scheme", re.I)
BINARY_READERS = {
    "html": large_html.read,
    "pdf": pdf.read,
    "zip": office.read_zip,
    "ole": office.read_ole,
    "rtf": rtf.read,
    "xml": plain.read_xml,
}


def read(kind: str, body: bytes, content_type: str) -> Iterator[Part]:
    reader = BINARY_READERS.get(kind)
    room = limits.MAX_TEXT_CHARACTERS
    try:
        for part in reader(body) if reader else plain.read_text(body, content_type):
            if "text" in part:
                part["text"] = part["text"][:room]
                room -= len(part["text"])
            yield part
            if not room:
                yield Part(problem="too_large")
                return
    except MemoryError:
        yield Part(problem="too_large")
    except Exception as error:  # each library has its own errors for a bad file
        logger.warning("Could not read a file of kind %s: %r", kind, error)
        yield Part(problem="locked" if LOCKED_ERROR.search(str(error)) else "unreadable")


def serve() -> None:
    with suppress(ValueError):  # refused where a lower limit is in force, and on macOS
        resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_MEMORY_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Left unhandled, the alarm ends the process even inside a native library.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    # Libraries print warnings, which must not be taken for replies.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    while True:
        kind, body, content_type, seconds = pickle.load(sys.stdin.buffer)
        signal.alarm(seconds)
        for part in read(kind, body, content_type):
            replies.write(json.dumps(part) + "\n")
        signal.alarm(0)
        replies.write("null\n")


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        serve()
