"""Deleting and merging Sources and Types. Neither removes a crawled page or widens any access."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.template.defaultfilters import pluralize

from indexing.background import wake
from indexing.index.writer import send_changes
from indexing.models import Crawler, Page, Record
from indexing.records.writing import taking_turns
from tenants.models import ApiKey, SearchSite, Source, Type

AnyLabel = Source | Type


def records_of(label: AnyLabel) -> QuerySet[Page]:
    return label.pages.filter(crawler=None)


def losses(label: AnyLabel) -> list[str]:
    """What deleting it would take with it."""
    count = records_of(label).count()
    keys = label.keys.all() if isinstance(label, Source) else []
    return [f"{count:,} pushed record{pluralize(count)}", *(f"API key {key}" for key in keys)]


def deletion_obstacles(label: AnyLabel) -> list[str]:
    return [
        f"The crawler “{crawler}” uses “{label}”. Give it another {_kind(label)} first."
        for crawler in label.crawlers.all()
    ]


def delete(label: AnyLabel) -> None:
    """Its records go with it, and so do the keys that are limited to it."""
    with taking_turns(label.agency_id):
        _refuse(deletion_obstacles(label))
        # A crawl that ran while its crawler was relabelled may have left pages under this label.
        kind = _kind(label)
        current = Crawler.objects.filter(pk=OuterRef("crawler")).values(kind)
        label.pages.exclude(crawler=None).update(**{kind: Subquery(current)})
        records_of(label).only("pk").delete()
        label.delete()
        wake(send_changes)


def merge(kept: AnyLabel, others: Iterable[AnyLabel]) -> None:
    """Move all that has one of the other labels to `kept`, and delete the others."""
    others = [label for label in others if label != kept]
    if any(label.agency_id != kept.agency_id for label in others):
        raise ValidationError("Everything chosen here must belong to the same agency.")
    with taking_turns(kept.agency_id):
        if isinstance(kept, Source):
            _merge_access(kept, [kept, *others])  # type: ignore[list-item]
        for label in others:
            label.crawlers.update(**{_kind(kept): kept})
            label.pages.update(**{_kind(kept): kept})
            label.delete()
        wake(send_changes)


def _merge_access(kept: Source, sources: list[Source]) -> None:
    """Carry over sites' choices and limited keys, or refuse if one Source cannot express them."""
    keys = ApiKey.objects.filter(source__in=sources)
    live_keys = list(keys.filter(revoked_at=None))
    keyed = {key.source_id for key in live_keys}
    pushed = {one for one in sources if one.pk in keyed or records_of(one).exists()}
    crawled = {one for one in sources if one.crawlers.exists()}

    obstacles = list(_clashing_ids(sources))
    if len(pushed | crawled) > 1:
        obstacles += [
            f"The key “{key}” is limited to “{key.source}” and would reach more. Revoke it first."
            for key in live_keys
        ]
    for site in SearchSite.objects.filter(agency=kept.agency_id):
        included, hidden = set(site.pushed_sources.all()), set(site.hidden_sources.all())
        if _splits(included, pushed) or _splits(hidden, crawled):
            obstacles.append(
                f"The site “{site}” shows one of these Sources and not another. "
                "Choose all or none of them there first."
            )
        # Where no Source has such content yet, the choice that shows less wins.
        _choose(site.pushed_sources, kept, (pushed or set(sources)) <= included)
        _choose(site.hidden_sources, kept, bool((crawled or set(sources)) & hidden))
    _refuse(obstacles)
    keys.update(source=kept)


def _clashing_ids(sources: list[Source]) -> Iterator[str]:
    ids = Record.objects.filter(page__source__in=sources).values_list("external_id")
    for external_id, _ in ids.annotate(uses=Count("pk")).filter(uses__gt=1)[:3]:
        yield f"More than one of these Sources has a record with the external id “{external_id}”."


def _splits(chosen: set[Source], sources: set[Source]) -> bool:
    return bool(sources & chosen and sources - chosen)


def _choose(choices: Any, source: Source, chosen: bool) -> None:
    (choices.add if chosen else choices.remove)(source)


def _kind(label: AnyLabel) -> str:
    """Also the name of the field by which pages and crawlers refer to it."""
    return "source" if isinstance(label, Source) else "type"


def _refuse(obstacles: list[str]) -> None:
    if obstacles:
        raise ValidationError(obstacles)
