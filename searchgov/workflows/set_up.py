"""Giving a website a crawler and a search site, for the guided flow, the command and the demo."""

from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import models, transaction

from indexing.crawl.rules import url_to_fetch
from indexing.models import Crawler, Website
from tenants.languages import main_language
from tenants.models import Agency, AuditEntry, Domain, Role, SearchSite, Source, Type, User

M = TypeVar("M", bound=models.Model)
DEFAULT_SOURCE, DEFAULT_TYPE = "Website", "Web page"


@transaction.atomic
def agency_with_admin(name: str, email: str) -> tuple[Agency, User]:
    """Each is created if it is missing."""
    name = " ".join(name.split())
    agency = Agency.objects.filter(name__iexact=name).first() or _checked(Agency(name=name))
    user = User.objects.for_email(email)
    agency.memberships.update_or_create(user=user, defaults={"role": Role.ADMIN})
    return agency, user


@transaction.atomic
def add_site(
    agency: Agency,
    handle: str,
    url: str,
    *,
    owner: User,
    actor: object,
    name: str = "",
    language: str = "en",
    source: str = DEFAULT_SOURCE,
    type: str = DEFAULT_TYPE,
    **crawler_fields: Any,
) -> tuple[SearchSite, Crawler]:
    """A site over `url` and a crawler of it, named by the handle. Raises ValidationError."""
    url, language = url_to_fetch(url), main_language(language)
    site = _checked(
        SearchSite(
            agency=agency, handle=handle, name=name or agency.name, language=language, home_url=url
        )
    )
    _checked(Domain(site=site, prefix=url))
    crawler = Crawler(
        agency=agency,
        name=handle,
        owner=owner,
        language=language,
        source=label_named(Source, agency, source),
        type=label_named(Type, agency, type),
        **crawler_fields,
    )
    _checked(Website(crawler=_checked(crawler, "next_run_at"), url=url))
    AuditEntry.record(actor, site, f"Added, with a crawler of {url}.")
    return site, crawler


def label_named(model: type[M], agency: Agency, name: str) -> M:
    """The Source or Type with this name in any letter case, created if there is none."""
    labels = model._default_manager
    known = labels.filter(agency=agency, name__iexact=name)
    return (
        known.filter(name=name).first() or known.first() or labels.create(agency=agency, name=name)
    )


def _checked(row: M, *set_on_save: str) -> M:
    try:
        row.full_clean(exclude=set_on_save)
    except ValidationError as error:
        raise ValidationError(
            [
                text if field == "__all__" else f"{field.replace('_', ' ').capitalize()}: {text}"
                for field, texts in error.message_dict.items()
                for text in texts
            ]
        ) from None
    row.save()
    return row
