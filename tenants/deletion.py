"""What deleting some rows would take with them, found without loading it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db import models
from django.db.models import Q, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete


def consequences(rows: QuerySet) -> tuple[list[QuerySet], list[QuerySet]]:
    """The rows that would go, and those that forbid it, as one queryset for each model."""
    going: dict[Any, Q] = defaultdict(Q, {rows.model: Q(pk__in=rows)})
    needing: dict[Any, Q] = defaultdict(Q)
    for model, on_delete, which in _dependants(rows):
        (going if on_delete is models.CASCADE else needing)[model] |= which
    return (
        [model._base_manager.filter(which) for model, which in going.items()],
        [
            model._base_manager.filter(which).exclude(going.get(model, Q()))
            for model, which in needing.items()
        ],
    )


def _dependants(rows: QuerySet, above: tuple[Any, ...] = ()) -> Iterator[tuple[Any, Any, Q]]:
    relation: Any
    for relation in get_candidate_relations_to_delete(rows.model._meta):
        model, which = relation.related_model, Q(**{f"{relation.field.name}__in": rows})
        if relation.on_delete in (models.CASCADE, models.PROTECT, models.RESTRICT):
            yield model, relation.on_delete, which
        if relation.on_delete is models.CASCADE and model not in above:
            yield from _dependants(model._base_manager.filter(which), (*above, rows.model))
