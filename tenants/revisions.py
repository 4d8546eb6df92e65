"""Tells every web process that an agency's cached settings and results are stale."""

import uuid
from collections.abc import Iterable
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import Q
from django.db.models.signals import m2m_changed, post_save, pre_delete

from tenants.addresses import Address
from tenants.models import Agency, Collection, Domain, Setting, Takedown


def renew(agency_ids: Iterable[int | None]) -> None:
    _renew(Q(pk__in=list(agency_ids)))


def renew_all() -> None:
    _renew(Q())


def renew_for_pages(agency_ids: Iterable[int], hosts: Iterable[str]) -> None:
    """Pages changed: renew their owners, and every agency with a site that may show them."""
    above = {name for host in hosts for name in Address(host, "").hosts}
    prefixes = [
        *Domain.objects.values_list("site__agency", "prefix"),
        *Collection.objects.values_list("site__agency", "prefixes"),
    ]
    readers = (
        agency
        for agency, text in prefixes
        if any(line.partition("/")[0] in above for line in text.splitlines())
    )
    renew({*agency_ids, *readers})


def _renew(which: Q) -> None:
    # Locked in one order, so that two renewals cannot deadlock.
    with transaction.atomic():
        locked = Agency.objects.filter(which).order_by("pk").select_for_update(no_key=True)
        ids = list(locked.values_list("pk", flat=True))
        Agency.objects.filter(pk__in=ids).update(revision=uuid.uuid4())


def _setting_changed(instance: Setting, **kwargs: Any) -> None:
    if isinstance(instance, Takedown):  # an agency's pages may show on any site
        renew_all()
    else:
        renew([instance.owning_agency_id])


def watch_settings() -> None:
    for model in apps.get_models():
        if issubclass(model, Setting):
            post_save.connect(_setting_changed, model)
            pre_delete.connect(_setting_changed, model)
            for field in model._meta.many_to_many:
                m2m_changed.connect(_setting_changed, field.remote_field.through)
