"""Taking addresses out of results, and putting them back."""

from django.db import transaction

from tenants.addresses import clean_url, url_key
from tenants.models import Agency, AuditEntry, Takedown


@transaction.atomic
def take_down(
    url: str, reason: str, actor: object, agency: Agency | None = None, is_prefix: bool = False
) -> Takedown:
    """Acts on the next search. With no agency it is an operator's, and holds for every site.

    Asking twice gives the first takedown, so that one undo is enough. Raises ValidationError.
    """
    takedown = Takedown(
        agency=agency,
        url=clean_url(url),
        is_prefix=is_prefix,
        reason=reason.strip(),
        made_by=str(actor),
    )
    takedown.full_clean()
    same = [one for one in takedowns_of(url, agency) if one.is_prefix == is_prefix]
    if same:
        takedown = same[0]
    else:
        takedown.save()
    AuditEntry.record(actor, takedown, f"Taken down: {reason.strip()}")
    return takedown


@transaction.atomic
def undo(takedown: Takedown, actor: object) -> None:
    AuditEntry.record(actor, takedown, "Undone.")
    takedown.delete()


def takedowns_of(url: str, agency: Agency | None = None) -> list[Takedown]:
    """The agency's, or else the operators', takedowns that name this very address."""
    key = url_key(clean_url(url))
    return [one for one in Takedown.objects.filter(agency=agency) if url_key(one.url) == key]
