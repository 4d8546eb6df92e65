from datetime import datetime, timedelta

import pytest

from indexing.models import OutgoingMail
from ranking.models import QueryDay, SiteDay
from searchgov.workflows.monthly_mail import send_monthly_mail
from tenants.models import Role
from tests.support import build


@pytest.fixture
def searched(site):
    day = datetime.now(site.agency.zone).date().replace(day=1) - timedelta(1)
    SiteDay.objects.create(site=site, day=day, searches=1200, clicks=300)
    QueryDay.objects.create(site=site, day=day, query="<b>fees", searches=7)


def test_admins_get_last_month_once(agency, owner, searched):
    build.member(agency, Role.EDITOR)
    build.site(agency, "quiet")
    send_monthly_mail()
    send_monthly_mail()
    sent = OutgoingMail.objects.get()
    assert sent.to == owner.email
    assert "Searches: 1,200" in sent.text
    assert "Click-through: 25%" in sent.text
    assert "&lt;b&gt;fees" in sent.html


def test_each_persons_choice_holds_while_they_are_a_member(agency, site, owner, stranger, searched):
    viewer = build.member(agency, Role.VIEWER)
    for user, is_wanted in [(owner, False), (viewer, True), (stranger, True)]:
        site.monthly_mails.create(user=user, is_wanted=is_wanted)
    send_monthly_mail()
    assert OutgoingMail.objects.get().to == viewer.email
