"""Real pages, extracted once, and as many differing copies of them as a size needs."""

import json
import random
import tarfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from indexing.extract.extracted import Download
from indexing.extract.html import extract_html

SITES = {"big": "big.test", "small": "small.test"}
SMALL_SITE_PAGES = 500
KEPT_SENTENCES = 0.9
OLDEST_DAYS = 5 * 365


class Copy(NamedTuple):
    url: str
    title: str
    body: str
    date: datetime


class RealPages:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.all: list[dict[str, str]] = json.loads(file.read_bytes())

    @classmethod
    def extracted(cls, data: Path, file: Path, limit: int) -> Self:
        """English pages with text, up to `limit` from each mirror and each judged collection."""
        if not file.exists():
            sources = {p.name[:3]: _mirrored(p) for p in sorted(data.glob("sites/*.tar.xz"))}
            sources |= {p.name: _judged(p) for p in sorted(data.glob("judged/*/"))}
            pages = [
                {"source": source, "title": title, "body": body}
                for source, found in sources.items()
                for title, body in islice(filter(all, found), limit)
            ]
            random.Random(0).shuffle(pages)
            file.write_text(json.dumps(pages))
        return cls(file)

    def big_site(self, count: int) -> Iterator[Copy]:
        for edition, original in (divmod(n, len(self.all)) for n in range(count)):
            host = f"{self.all[original]['source']}-{edition + 1}.{SITES['big']}"
            yield self._copy(original, edition + 1, host)

    def small_site(self) -> Iterator[Copy]:
        usa_gov = (n for n, page in enumerate(self.all) if page["source"] == "usa")
        return (self._copy(n, 0, SITES["small"]) for n in islice(usa_gov, SMALL_SITE_PAGES))

    def _copy(self, original: int, edition: int, host: str) -> Copy:
        page, chance = self.all[original], random.Random(f"{original} {edition}")
        kept = [text for text in page["body"].split(". ") if chance.random() < KEPT_SENTENCES]
        body = f"{'. '.join(kept) or page['body']}\nEdition {edition}"
        written = datetime.fromtimestamp(self.file.stat().st_mtime, UTC)
        date = written - timedelta(days=chance.randrange(OLDEST_DAYS))
        return Copy(f"https://{host}/topic-{original % 40}/{original}", page["title"], body, date)


def _mirrored(archive: Path) -> Iterator[tuple[str, str]]:
    with tarfile.open(archive, "r|xz") as tar:
        for member in tar:
            if member.name.endswith(".html") and (file := tar.extractfile(member)):
                page = extract_html(Download(f"https://{SITES['big']}/{member.name}", file.read()))
                if page.language == "en" and not page.refresh_to:
                    yield page.title, page.body


def _judged(folder: Path) -> Iterator[tuple[str, str]]:
    with (folder / "corpus.jsonl").open(encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            text = document["text"].replace("\0", "")
            yield document["title"] or " ".join(text.split()[:8]), text
