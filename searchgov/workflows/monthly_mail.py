"""Last month's analytics, mailed once to each person who wants them."""

from datetime import date, timedelta

from django.db import transaction

from indexing.mail import mail
from searchgov.models import MonthlyMail
from searchgov.workflows.analytics import Report
from tenants.models import Role, SearchSite, User

QUERIES_LISTED = 10


def readers(site: SearchSite) -> list[User]:
    """Members who asked for the mail, and admins who have not declined it."""
    said = dict(site.monthly_mails.exclude(is_wanted=None).values_list("user", "is_wanted"))
    members = site.agency.memberships.filter(user__is_active=True).select_related("user")
    return [one.user for one in members if said.get(one.user_id, one.role == Role.ADMIN)]


def send_monthly_mail() -> None:
    """Runs daily, so a month is still reported if the service was down on the first."""
    for site in SearchSite.objects.filter(is_active=True, sandbox=None).select_related("agency"):
        report = _month_before(site, site.agency.today)
        if report.total.searches:
            for user in readers(site):
                _send_once(report, user)


def _month_before(site: SearchSite, day: date) -> Report:
    last = day.replace(day=1) - timedelta(days=1)
    return Report(site, last.replace(day=1), last)


@transaction.atomic
def _send_once(report: Report, user: User) -> None:
    site = report.site
    row, _ = MonthlyMail.objects.get_or_create(site=site, user=user)
    unsent = MonthlyMail.objects.filter(pk=row.pk).exclude(sent_for=report.first)
    if unsent.update(sent_for=report.first):
        context = {
            "report": report,
            "before": _month_before(site, report.first).total,
            "query_lists": report.query_lists(QUERIES_LISTED),
        }
        mail(user.email, f"{site.name}: searches in {report.first:%B %Y}", "monthly", context)
