"""All of a site's settings as plain data, which can be stored, compared and put on any site.

The settings are found from the models: the site's own fields and, at any depth, the `Setting`
rows that belong to it. So a setting that is added later is cloned with no change here.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import ManyToOneRel, Model

from tenants.models import SearchSite, Setting

Settings = dict[str, Any]
# What makes a site itself. Preview crawlers are left out too, as they are the crawler's setting.
IDENTITY = {"agency", "handle", "access_key", "is_active"}


def _fields(model: Any) -> list[Any]:
    """Those that hold settings, as against those that say whose they are."""
    own = IDENTITY if model is SearchSite else {model.agency_path.split("__")[0]}
    fields = model._meta.concrete_fields
    return [field for field in fields if not field.primary_key and field.name not in own]


def _children(model: type[Model]) -> dict[str, Any]:
    """The relations by which settings hang from this model's rows, unnamed ones included."""
    links: Any = model._meta.get_fields(include_hidden=True)
    return {
        str(link.related_model._meta.model_name): link
        for link in links
        if isinstance(link, ManyToOneRel) and issubclass(link.related_model, Setting)
    }


def _rows(link: Any, parents: Sequence[Model]) -> Any:
    return link.related_model.objects.filter(**{f"{link.field.name}__in": parents}).order_by("pk")


def settings_of(site: SearchSite) -> Settings:
    return _read(SearchSite, [site])[site.pk]


def _read(model: type[Model], rows: Sequence[Model]) -> dict[int, Settings]:
    """By row id. A whole kind at a time, as a site may have thousands of best bets."""
    fields, children = _fields(model), _children(model)
    found: dict[int, Settings] = {row.pk: {name: [] for name in children} for row in rows}
    for row in rows:
        for field in fields:
            is_null = field.value_from_object(row) is None
            found[row.pk][field.name] = None if is_null else field.value_to_string(row)
        for field in model._meta.many_to_many:
            found[row.pk][field.name] = sorted(one.pk for one in field.value_from_object(row))
    for name, link in children.items():
        below = list(_rows(link, rows))
        settings = _read(link.related_model, below)
        for child in below:
            found[link.field.value_from_object(child)][name].append(settings[child.pk])
    return found


@transaction.atomic
def put_settings(site: SearchSite, settings: Settings) -> None:
    """Replace the site's settings. One that is newer than `settings` is left as it is."""
    _set_fields(site, settings).save()  # which renews the revision for the bulk writes too
    for name, link in _children(SearchSite).items():
        if name in settings:
            _delete(_rows(link, [site]))
    _write_below(SearchSite, [(site, settings)])


def _delete(rows: Any) -> None:
    for link in _children(rows.model).values():
        _delete(_rows(link, rows))
    rows._raw_delete(rows.db)  # delete() would renew the revision once for every row


def _write_below(model: type[Model], parents: list[tuple[Model, Settings]]) -> None:
    for field in model._meta.many_to_many:
        for row, settings in parents:
            if field.name in settings:  # a Source may have been deleted since
                chosen = field.related_model._default_manager.filter(pk__in=settings[field.name])
                getattr(row, field.name).set(chosen)
    for name, link in _children(model).items():
        made = [
            (_set_fields(link.related_model(**{link.field.name: row}), child), child)
            for row, settings in parents
            for child in settings.get(name, ())
        ]
        link.related_model.objects.bulk_create(row for row, _ in made)
        _write_below(link.related_model, made)


def _set_fields(row: Model, settings: Settings) -> Model:
    for field in _fields(type(row)):
        if field.name in settings:
            setattr(row, field.attname, field.to_python(settings[field.name]))
    return row


@dataclass(frozen=True)
class Difference:
    setting: str
    before: list[str]  # what goes
    after: list[str]  # what comes


def differences(before: Settings, after: Settings) -> Iterator[Difference]:
    """What replacing one site's settings with another's would change, in the users' words."""
    both = {name for name in before.keys() & after.keys() if before[name] != after[name]}
    for field in [*_fields(SearchSite), *SearchSite._meta.many_to_many]:
        if field.name in both:
            shown = (_shown(field, side[field.name]) for side in (before, after))
            yield Difference(str(field.verbose_name), *shown)
    for name, link in _children(SearchSite).items():
        if name in both:
            old, new = before[name], after[name]
            goes, comes = _names(link, old, but=new), _names(link, new, but=old)
            if goes or comes:
                yield Difference(link.related_model._meta.verbose_name_plural, goes, comes)


def _shown(field: Any, value: Any) -> list[str]:
    if field.many_to_many:
        return [str(row) for row in field.related_model.objects.filter(pk__in=value)]
    if field.get_internal_type() == "BinaryField":
        return ["A picture"] if value else []
    labels = {"True": "Yes", "False": "No", **dict(field.flatchoices)}
    return [labels.get(value, value)] if value else []


def _names(link: Any, rows: list[Settings], but: list[Settings]) -> list[str]:
    same = {json.dumps(row, sort_keys=True) for row in but}
    others = (row for row in rows if json.dumps(row, sort_keys=True) not in same)
    return [str(_set_fields(link.related_model(), row)) for row in others]
