"""The one task that embeds pages, after they have become searchable by keyword."""

import hashlib
from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models.functions import Left, Now

from indexing.background import alone, wake
from indexing.crawl.worker import awake_crawls
from indexing.models import Content, IndexChange, Page
from ranking.meaning import model as models
from ranking.meaning.encoder import ModelError, encode_some
from ranking.meaning.vectors import PASSAGES, VectorFiles
from ranking.models import PageChange, Passage, SentenceModel
from tenants import revisions

BATCH = 500
GATHER_FOR = timedelta(seconds=30)
PASSAGE_WORDS = 170
UNTITLED_WORDS = 12
READ_CHARACTERS = 12_000


def backlog() -> int:
    """Pages due now. None are while the model cannot be had, so nobody waits for them."""
    model = models.current()
    if not models.is_on() or (model and models.is_resting(model)):
        return 0
    return (PageChange.objects.filter(embedded_at=None) if model else PageChange.objects).count()


def embed_pages() -> None:
    with alone("embedder") as mine:
        if not (mine and backlog()) or _is_gathering():
            return
        model = models.current() or models.adopt()
        try:
            _embed_batch(model)
        except ModelError as error:
            SentenceModel.objects.update(problem=str(error), failed_at=Now())
    if backlog():
        wake(embed_pages)


def passages_of(title: str, text: str) -> list[str]:
    """The title alone, then the title with each of the first stretches of the text."""
    words = text.split()
    starts = range(0, len(words), PASSAGE_WORDS)[: PASSAGES - 1]
    stretches = [f"{title}. {' '.join(words[at : at + PASSAGE_WORDS])}" for at in starts]
    return [title or " ".join(words[:UNTITLED_WORDS]), *stretches]


def _is_gathering() -> bool:
    """Loading the model costs as much as several pages, and a crawl brings few at a time."""
    overdue = PageChange.objects.filter(embedded_at=None, noted_at__lt=Now() - GATHER_FOR)
    return bool(IndexChange.objects.exists() or awake_crawls()) and not overdue.exists()


def _embed_batch(model: SentenceModel) -> None:
    # Newest first, so that a small crawl does not queue behind yesterday's large one.
    waiting = PageChange.objects.filter(embedded_at=None).order_by("-pk")[:BATCH]
    changes = dict(waiting.values_list("page_id", "pk"))
    texts = _texts(changes)
    needed = {digest: text for page_id in changes for digest, text in texts[page_id].items()}
    stored = Passage.objects.filter(digest__in=needed).distinct("digest")
    vectors = dict(stored.values_list("digest", "vector"))
    if new := [digest for digest in needed if digest not in vectors]:
        made = encode_some(model.name, models.folder_of(model), [needed[digest] for digest in new])
        vectors.update(zip(new, made, strict=False))
    done = [page_id for page_id in changes if texts[page_id].keys() <= vectors.keys()]
    with transaction.atomic():
        Passage.objects.filter(page_id__in=done).delete()
        Passage.objects.bulk_create(
            Passage(page_id=page_id, digest=digest, vector=vectors[digest])
            for page_id in done
            for digest in texts[page_id]
        )
        # By the ids that were read: a page that has changed again has a newer one.
        PageChange.objects.filter(pk__in=[changes[pk] for pk in done]).update(embedded_at=Now())
        SentenceModel.objects.update(problem="", failed_at=None)
        owners = set(Page.objects.filter(pk__in=done).values_list("agency", "host"))
        revisions.renew_for_pages({agency for agency, _ in owners}, {host for _, host in owners})
    VectorFiles(models.folder_of(model)).catch_up()  # so that no visitor's search has to


def _texts(page_ids: Iterable[int]) -> dict[int, dict[int, str]]:
    """Each page's passages by digest. One that is gone, or in another language, has none."""
    texts: dict[int, dict[int, str]] = {page_id: {} for page_id in page_ids}
    contents = Content.objects.filter(pk__in=texts, language=models.LANGUAGE)
    for page_id, title, description, body in contents.values_list(
        "pk", "title", "description", Left("body", READ_CHARACTERS)
    ):
        for text in filter(None, passages_of(title, body or description)):
            digest = hashlib.blake2b(text.encode(), digest_size=8).digest()
            texts[page_id][int.from_bytes(digest, signed=True)] = text
    return texts
