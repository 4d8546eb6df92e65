"""Running saved checks. Whatever can change results renews the agency's revision, so a check is
due when it last ran under another revision: no crawl or setting has to remember to ask."""

from collections import defaultdict
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from indexing.background import alone, wake
from indexing.mail import mail
from indexing.models import Crawl, IndexChange
from ranking.profile import Profile, profile_of
from ranking.request import SearchRequest
from searchgov.models import SavedCheck
from searchgov.models.checks import LOOKS_AT
from searchgov.public.answers import answer
from tenants.addresses import url_key
from tenants.models import Role, SearchSite, User

WHILE_CRAWLING = timedelta(minutes=15)  # a running crawl renews the revision with every batch
AT_LEAST_EVERY = timedelta(days=1)  # clicks and age move results too


def position_of(profile: Profile, query: str, url: str) -> int | None:
    """Where a visitor sees the page, counting from 1."""
    key = url_key(url)
    _, results, bets = answer(SearchRequest(profile, query, limit=LOOKS_AT), repeat_bets=True)
    if any(url_key(shown.bet.url) == key for shown in bets):
        return 1
    places = (place for place, hit in enumerate(results.hits, 1) if url_key(hit.url) == key)
    return next(places, None)


def run_check(check: SavedCheck, profile: Profile) -> None:
    """Fill in the result, without saving it."""
    check.position = position_of(profile, check.query, check.url)
    check.is_passing = check.position is not None and check.position <= check.top
    check.checked_at, check.revision = timezone.now(), profile.revision


def due_checks() -> QuerySet[SavedCheck]:
    now = timezone.now()
    crawling = Crawl.objects.filter(state__in=Crawl.RUNNING).values("crawler__agency")
    return (
        SavedCheck.objects.exclude(
            Q(revision=F("site__agency__revision"), checked_at__gt=now - AT_LEAST_EVERY)
        )
        .exclude(site__agency__in=crawling, checked_at__gt=now - WHILE_CRAWLING)
        .exclude(site__agency__in=IndexChange.objects.values("agency_id"))
    )


def count_due() -> int:
    return due_checks().count()


def run_due_checks() -> None:
    """One site's, so that each owner gets one mail for all that have begun to fail."""
    with alone("saved checks") as mine:
        if not mine or not (first := due_checks().order_by("checked_at").first()):
            return
        _run_for(first.site)
    if due_checks().exists():
        wake(run_due_checks)


def _run_for(site: SearchSite) -> None:
    profile = profile_of(site)
    checks = list(due_checks().filter(site=site))
    were_passing = [check for check in checks if check.is_passing]
    for check in checks:
        run_check(check, profile)
    with transaction.atomic():
        SavedCheck.objects.bulk_update(checks, ["position", "is_passing", "checked_at", "revision"])
        _tell_owners(site, [check for check in were_passing if not check.is_passing])


def _tell_owners(site: SearchSite, broken: list[SavedCheck]) -> None:
    members = list(site.agency.memberships.filter(user__is_active=True).select_related("user"))
    admins = [one.user for one in members if one.role == Role.ADMIN]
    to_tell: dict[User, list[SavedCheck]] = defaultdict(list)
    for check in broken:
        # An owner who has left the agency hears no more about it.
        for user in [one.user for one in members if one.user_id == check.owner_id] or admins:
            to_tell[user].append(check)
    for user, checks in to_tell.items():
        what = f"{len(checks)} saved checks have" if checks[1:] else f"the check “{checks[0]}” has"
        subject = f"{site.name}: {what} started to fail"
        mail(user.email, subject, "checks_failing", {"site": site, "checks": checks})
