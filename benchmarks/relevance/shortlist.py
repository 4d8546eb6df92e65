"""What the shortlist loses against measuring every page, with all the pages as one scope."""

from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.relevance.judged import Collection
from ranking.listing import NEAREST_IN_MEANING
from ranking.meaning import model as models
from ranking.meaning.encoder import Encoder
from ranking.meaning.nearest import EmbeddedPages
from ranking.meaning.vectors import VectorFiles
from ranking.models import Passage, SentenceModel


def recall(collections: list[str]) -> str:
    folder = models.folder_of(SentenceModel.objects.get())
    files, encoder = VectorFiles(folder), Encoder(folder)
    files.catch_up()
    ids = np.unique(Passage.objects.values_list("page_id", flat=True))
    pages = EmbeddedPages(files, ids)
    shares: dict[int, list[float]] = {10: [], NEAREST_IN_MEANING: []}
    for query in (q for one in collections for q in Collection(Path(one)).queries.values()):
        vector = encoder.encode(query)
        found = set(pages.nearest(vector, NEAREST_IN_MEANING))
        if truly := pages.nearest(vector, len(ids)):  # asked for all, it shortlists none
            for count, each in shares.items():
                each.append(mean(page in found for page in truly[:count]))
    figures = (f"{mean(each):.1%} of the {count} nearest" for count, each in shares.items())
    return f"\nAmong {len(ids):,} pages the shortlist keeps {' and '.join(figures)}."
