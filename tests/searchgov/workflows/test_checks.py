import pytest
from django.core.exceptions import ValidationError

from indexing.models import IndexChange, OutgoingMail
from searchgov.models import SavedCheck
from searchgov.models.checks import MAX_CHECKS_PER_SITE
from searchgov.workflows.checks import count_due, run_due_checks
from tenants.models import Role
from tests.support import build

URL = "https://www.example.gov/fees"


@pytest.fixture
def check(agency, site, crawler):
    build.indexed(crawler, {URL: {"title": "Prices", "body": "Entry fees"}})
    editor = build.member(agency, Role.EDITOR)
    made = site.saved_checks.create(query="fees", url=URL, top=1, owner=editor)
    run_due_checks()
    return made


def outrank(crawler):
    build.indexed(crawler, {"/new": {"title": "Fees", "body": "Fees"}})


def mailed_after_a_run():
    run_due_checks()
    return list(OutgoingMail.objects.values_list("to", flat=True))


def test_the_owner_is_mailed_only_when_a_check_starts_to_fail(site, crawler, check):
    assert (count_due(), mailed_after_a_run()) == (0, [])
    outrank(crawler)
    assert mailed_after_a_run() == [check.owner.email]
    assert "Now: number 2" in OutgoingMail.objects.get().text
    site.synonyms.create(words="car, auto")
    assert count_due() == 1
    assert len(mailed_after_a_run()) == 1


def test_a_ranking_change_reruns_it(site, crawler, check):
    outrank(crawler)
    run_due_checks()
    site.best_bets.create(title="Fees", url=URL, description="What you pay")
    run_due_checks()
    assert SavedCheck.objects.get().is_passing


def test_it_waits_until_a_crawl_has_ended_and_is_searchable(agency, crawler, check):
    crawl = crawler.crawls.create(state="fetching")
    outrank(crawler)
    assert count_due() == 0
    crawl.state = "finished"
    crawl.save()
    waiting = IndexChange.objects.create(page_id=0, agency_id=agency.pk, host="www.example.gov")
    assert count_due() == 0
    waiting.delete()
    assert count_due() == 1


def test_admins_are_mailed_once_the_owner_has_left(crawler, check, owner):
    check.owner.memberships.all().delete()
    outrank(crawler)
    assert mailed_after_a_run() == [owner.email]


def test_a_site_has_a_limit_on_checks(site):
    SavedCheck.objects.bulk_create(SavedCheck(site=site) for _ in range(MAX_CHECKS_PER_SITE))
    with pytest.raises(ValidationError, match="at most"):
        SavedCheck(site=site, query="fees", url=URL).full_clean()
