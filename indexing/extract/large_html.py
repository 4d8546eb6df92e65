"""Large web pages are read in a parser process, under the caps on a document's time and memory.

Some markup, such as one tag with a million attributes, takes the parser quadratic time.
"""

import json
import pickle
from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import datetime

from indexing.extract.documents.parts import Part
from indexing.extract.documents.pool import pool
from indexing.extract.extracted import Download, Extracted, Link
from indexing.extract.html import extract_html

LARGE_BYTES = 512 * 1024


def extract_large_html(download: Download) -> Extracted:
    part = pool.parse("html", pickle.dumps(download), "")[0]
    if "web_page" not in part:
        page = extract_html(replace(download, body=download.body[:LARGE_BYTES]))
        return replace(page, problem="too_large")
    fields = json.loads(part["web_page"])
    for name in ("published", "updated"):
        fields[name] = fields[name] and datetime.fromisoformat(fields[name])
    return Extracted(**fields | {"links": [Link(*link) for link in fields["links"]]})


def read(download: bytes) -> Iterator[Part]:
    """Runs in the parser process, on what `extract_large_html` sent."""
    page = extract_html(pickle.loads(download))
    yield Part(web_page=json.dumps(asdict(page), default=datetime.isoformat))
