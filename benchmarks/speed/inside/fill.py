"""Storing the corpus as a crawl would have, and giving it vectors."""

import struct
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np
from django.db import connection, transaction
from django.db.models.functions import Now

from benchmarks.speed.corpus.pages import SITES, RealPages
from benchmarks.speed.inside.sites import ACTOR, add_site
from indexing import store
from indexing.crawl import control, frontier
from indexing.extract.extracted import Extracted
from indexing.models import Page
from ranking.meaning import model as models
from ranking.meaning.encoder import DIMENSIONS, Encoder, encode_some
from ranking.meaning.queue import READ_CHARACTERS, passages_of
from ranking.meaning.vectors import VectorFiles
from ranking.models import PageChange

BATCH = 1000
EMBEDDED_WORDS = 20
NOISE = 0.01  # on each component, which leaves a cosine of 0.98 with the real vector
HALFVEC_HEADER = struct.pack(">HH", DIMENSIONS, 0)
CRAWLED = {
    "found_by": Page.FoundBy.SITEMAP,
    "status": Page.Status.INDEXED,
    "http_status": 200,
    "is_public": True,
}


def add_pages(file: str, count: int) -> dict[str, dict[str, str]]:
    real, sites = RealPages(Path(file)), {}
    for handle, pages in [("small", real.small_site()), ("big", real.big_site(count))]:
        site, crawler = add_site(handle, f"https://{SITES[handle]}/")
        control.pause(crawler, ACTOR)  # its hosts are made up
        sites[handle] = {"handle": handle, "access_key": site.access_key}
        while batch := {page.url: page for page in islice(pages, BATCH)}:
            contents = []
            with transaction.atomic():
                for row in frontier.add_pages(crawler, dict.fromkeys(batch, CRAWLED)):
                    page = batch[row.url]
                    found = Extracted(page.title, body=page.body, language="en", updated=page.date)
                    contents.append(store.content_for(row, store.stored_fields(found)))
                store.publish(contents)
    return sites


def add_vectors(file: str) -> None:
    """As many for each page as it has passages. A copy's address ends with its original's place."""
    real, model = RealPages(Path(file)), models.adopt()
    encode_some(model.name, models.folder_of(model), [])
    vectors = _embedded(real, Encoder(models.folder_of(model)))
    counts = [len(passages_of(page["title"], page["body"][:READ_CHARACTERS])) for page in real.all]
    pages = list(Page.objects.order_by("pk").values_list("pk", "url"))
    noise = np.random.default_rng(0)
    sql = "COPY ranking_passage (page_id, digest, vector) FROM STDIN (FORMAT BINARY)"
    with connection.cursor() as cursor, cursor.copy(sql) as copy:
        copy.set_types(["int8", "int8", "bytea"])
        for pk, url in pages:
            original = int(url.rpartition("/")[2])
            made = vectors[original] + noise.normal(0, NOISE, (counts[original], DIMENSIONS))
            made /= np.linalg.norm(made, axis=1, keepdims=True)
            for vector in made.astype(">f2"):
                copy.write_row((pk, pk, HALFVEC_HEADER + vector.tobytes()))
    PageChange.objects.update(embedded_at=Now())
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")  # now, not in the middle of a measurement
        cursor.execute("CHECKPOINT")
    VectorFiles(models.folder_of(model)).catch_up()


def _embedded(real: RealPages, encoder: Encoder) -> np.ndarray:
    file = real.file.with_suffix(".npy")
    if not file.exists():
        openings = (page["body"].split()[:EMBEDDED_WORDS] for page in real.all)
        pairs = zip(real.all, openings, strict=True)
        texts = [f"{page['title']}. {' '.join(words)}" for page, words in pairs]
        with ThreadPoolExecutor() as threads:
            np.save(file, list(threads.map(encoder.encode, texts)))
    return np.load(file)
