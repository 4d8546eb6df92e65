"""The names of Sources and Types. A site may show other agencies' pages, and so their labels."""

from collections import Counter
from functools import lru_cache
from uuid import UUID

from django.db.models import Q
from django.db.models.functions import Lower

from ranking.profile import Profile
from ranking.request import Facet
from tenants.models import Source, Type

MODELS: dict[Facet, type[Source] | type[Type]] = {"source": Source, "type": Type}
NO_SUCH_ID = "0"


def label_name(profile: Profile, facet: Facet, label_id: int) -> str:
    return _name(profile.revision, facet, label_id)


def label_ids(profile: Profile, facet: Facet, wanted: tuple[str, ...]) -> tuple[str, ...]:
    """The ids of the labels with these names or API ids. Unknown ones match no page."""
    return _ids(profile.revision, facet, wanted) or (NO_SUCH_ID,)


def named_counts(profile: Profile, facet: Facet, counts: dict[str, int]) -> dict[str, int]:
    """A facet's counts, under names where its values are ids."""
    if facet not in MODELS:
        return counts
    named: Counter[str] = Counter()
    for label_id, count in counts.items():
        named[label_name(profile, facet, int(label_id))] += count
    return dict(named.most_common())


@lru_cache(maxsize=10_000)
def _name(revision: UUID, facet: Facet, label_id: int) -> str:
    return MODELS[facet].objects.filter(pk=label_id).values_list("name", flat=True).first() or ""


@lru_cache(maxsize=2_000)
def _ids(revision: UUID, facet: Facet, wanted: tuple[str, ...]) -> tuple[str, ...]:
    labels = MODELS[facet].objects.annotate(lower_name=Lower("name"))
    found = labels.filter(Q(lower_name__in=wanted) | Q(ulid__in=[text.upper() for text in wanted]))
    return tuple(str(pk) for pk in found.order_by("pk").values_list("pk", flat=True))
