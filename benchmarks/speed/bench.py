"""What the rows share: sizes, queries, the cached corpus and the two sides, warmed up."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness
from benchmarks.harness import OpenSearch, Product
from benchmarks.speed import peer
from benchmarks.speed.corpus import queries
from benchmarks.speed.corpus.pages import RealPages
from benchmarks.speed.inside import inside
from benchmarks.speed.load import Target, api

FULL_SIZE, CLIENTS, QUERIES_A_ROUND = 50_000, 8, 200
MEANING_OFF = {"SEARCHGOV_MODEL": "off"}
WARMING_KEYWORDS, WARMING_QUESTIONS = 500, 100
PEER_WARMINGS = 8  # a JVM compiles what it has run thousands of times
# The code that decides what the corpus is, and what a data folder holds for it.
CORPUS_CODE = ["benchmarks/speed/corpus/pages.py"]
STORING_CODE = [
    "benchmarks/speed/inside/fill.py",
    "*/migrations/*.py",
    "indexing/analysis/*.py",
    "indexing/index/documents.py",
    "indexing/index/keys.py",
    "ranking/meaning/vectors.py",
]


def say(text: str) -> None:
    print(f"{time.strftime('%X')} {text}", file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Install:
    """The product, running on the corpus."""

    product: Product
    sites: dict[str, dict[str, str]]  # "big" and "small"

    def api(self, handle: str = "big", **parameters: object) -> Target:
        return api(self.product, self.sites[handle], **parameters)


@dataclass
class Bench:
    pages: int
    times: int
    rounds: int
    site: str
    cache: Path
    reuse: bool
    cleanup: ExitStack = field(default_factory=ExitStack)

    def scaled(self, count: int, least: int = 20) -> int:
        """Less work below the full size, so that a trial is quick."""
        return max(least, count * min(self.pages, FULL_SIZE) // FULL_SIZE)

    @cached_property
    def real(self) -> RealPages:
        limit = self.scaled(5000)
        file = self.cache / f"real-{limit}-{_digest(CORPUS_CODE)}.json"
        return RealPages.extracted(harness.SHARED / "data", file, limit)

    @cached_property
    def _keywords(self) -> list[str]:
        return queries.keywords(page["title"] for page in self.real.all)

    @cached_property
    def _questions(self) -> list[str]:
        return queries.questions(harness.SHARED / "data")

    def keywords(self) -> list[str]:
        """Those that warming up has not used."""
        return self._keywords[self.scaled(WARMING_KEYWORDS) :]

    def unseen(self) -> dict[str, list[str]]:
        count = self.scaled(QUERIES_A_ROUND * self.rounds)
        questions = self._questions[self.scaled(WARMING_QUESTIONS) :]
        return {"keywords": self.keywords()[:count], "questions": questions[:count]}

    def warm(self, target: Target) -> Target:
        """From several clients, to reach every web process."""
        keywords = self._keywords[: self.scaled(WARMING_KEYWORDS)]
        target.times(keywords + self._questions[: self.scaled(WARMING_QUESTIONS)], CLIENTS)
        return target

    @cached_property
    def opensearch(self) -> OpenSearch:
        say("Starting OpenSearch")
        engine = self.cleanup.enter_context(harness.opensearch(self.cache / "opensearch"))
        engine.call("GET", "_cluster/health?wait_for_status=green&timeout=120s")
        return engine

    @cached_property
    def peer(self) -> Target:
        """OpenSearch with the big site's text."""
        engine, index = self.opensearch, f"pages-{self.pages}-{self.real.file.stem}"
        if peer.count(engine, index) != self.pages:
            say(f"Giving OpenSearch {self.pages:,} pages")
            engine.call("DELETE", "pages-*")  # they would count towards its memory
            peer.create(engine, index)
            peer.add(engine, index, (page._asdict() for page in self.real.big_site(self.pages)))
            engine.call("POST", f"{index}/_forcemerge?max_num_segments=1")
            engine.call("POST", f"{index}/_refresh")
        target = peer.target(engine, index)
        for _ in range(self.scaled(PEER_WARMINGS, least=1)):
            self.warm(target)
        return target

    @contextmanager
    def empty(self, **settings: str) -> Iterator[Product]:
        with (
            TemporaryDirectory(dir=self.cache) as folder,
            harness.product(Path(folder), **settings) as product,
        ):
            yield product

    @contextmanager
    def filled(self, pages: int, disposable: bool = False, **settings: str) -> Iterator[Install]:
        """With so many pages in the big site. A row that changes them needs a disposable copy."""
        folder = self.built(pages)
        sites = json.loads((folder / "sites.json").read_text())
        with TemporaryDirectory(dir=self.cache) as spare:
            if disposable:
                subprocess.run(["cp", "-a", f"{folder}/.", spare], check=True)
                os.sync()
            with harness.product(Path(spare) if disposable else folder, **settings) as product:
                product.command("status", "--wait")
                yield Install(product, sites)

    def built(self, pages: int) -> Path:
        folder = self.cache / f"searchgov-{pages}-{self.real.file.stem}"
        stamp, code = folder / "built-by", _digest(STORING_CODE)
        if not (stamp.exists() and (self.reuse or stamp.read_text() == code)):
            say(f"Storing {pages:,} pages in {folder}")
            shutil.rmtree(folder, ignore_errors=True)
            with harness.product(folder, **MEANING_OFF) as product:
                sites = inside(product, "fill.add_pages", str(self.real.file), pages)
                product.command("status", "--wait")
                say("Adding their vectors")
                with_model = dict(product.environment.items() - MEANING_OFF.items())
                product = replace(product, environment=with_model)
                inside(product, "fill.add_vectors", str(self.real.file))
            (folder / "sites.json").write_text(json.dumps(sites))
            stamp.write_text(code)
            os.sync()
        return folder


@contextmanager
def new_site(product: Product, name: str) -> Iterator[str]:
    """Serves a website on a port of its own, gives it a crawler and yields their handle."""
    with harness.website(name) as url:
        handle = f"site{url.rpartition(':')[2]}"
        product.add_site(handle, url)
        yield handle


def page_count(product: Product) -> int:
    return json.loads(product.command("status", "--json"))["pages"]


def _digest(patterns: list[str]) -> str:
    root = Path(__file__).parents[2]
    files = sorted(file for pattern in patterns for file in root.glob(pattern))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]
