"""Keeping meaning, spelling and type-ahead in step with the index."""

from collections.abc import Collection
from typing import Any

from indexing.background import wake
from indexing.models import Content
from ranking.models import PageChange, Passage


def note_changes(page_ids: Collection[int], **kwargs: Any) -> None:
    """Only the one index writer calls this, so ids commit in order and readers miss none."""
    from ranking.spelling.vocabulary import learn_words  # here, as every command loads this module

    PageChange.objects.filter(page_id__in=page_ids).delete()
    PageChange.objects.bulk_create(PageChange(page_id=page_id) for page_id in page_ids)
    remaining = Content.objects.filter(pk__in=page_ids)
    Passage.objects.filter(page_id__in=page_ids).exclude(page_id__in=remaining).delete()
    learn_words(remaining)
    wake_embedder()


def wake_embedder(**kwargs: Any) -> None:
    from ranking.meaning.queue import backlog, embed_pages

    if backlog():
        wake(embed_pages)
