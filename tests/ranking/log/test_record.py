from datetime import timedelta

import pytest
from django.core import serializers
from django.db.models import F
from django.utils import timezone

from ranking.log import analytics, record
from ranking.log.expiry import KEPT_DAYS, expire_log
from ranking.log.record import record_click, record_search
from tests.support import build

ADDRESS, BROWSER = "192.0.2.77", "Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0"
FEES = "https://www.example.gov/fees"


@pytest.fixture
def today(site):
    return timezone.localdate(timezone=site.agency.zone)


def test_searches_and_clicks_add_up_by_day_and_by_query(site, today):
    for query, total in [("Fees", 3), ("fees ", 3), ("maps", 1), ("unicorns", 0), (" ", 0)]:
        record_search(site, query, total, ADDRESS, BROWSER)
    record_click(site, "fees", FEES, ADDRESS, BROWSER)
    record_search(build.site(build.agency("Roads"), "roads"), "tolls", 1, ADDRESS, BROWSER)
    days = site, today - timedelta(1), today
    assert analytics.totals_per_day(*days) == [(days[1], 0, 0, 0), (today, 4, 1, 1)]
    assert analytics.top_queries(*days, limit=2) == [("fees", 2, 0, 1), ("maps", 1, 0, 0)]
    assert analytics.no_result_queries(*days) == [("unicorns", 1, 1, 0)]
    assert analytics.no_click_queries(*days) == [("maps", 1, 0, 0)]


@pytest.mark.parametrize(
    ("user_agent", "counted"),
    [
        ("Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)", 0),
        ("Mozilla/5.0 (compatible; Baiduspider/2.0)", 0),
        ("Mozilla/5.0 (Linux; Android 10; CUBOT X30) Chrome/120.0", 1),
        ("python-requests/2.32", 1),
        ("curl/8.5.0", 1),
        ("", 1),
    ],
)
def test_robots_are_left_out_but_api_clients_count(site, today, user_agent, counted):
    record_search(site, "fees", 1, ADDRESS, user_agent)
    assert analytics.totals_per_day(site, today, today)[0].searches == counted


def test_nothing_personal_is_stored(site, crawler):
    build.indexed(crawler, {"/fees": {"title": "Fees"}})
    record_search(site, "fees 123-45-6789\0", 1, ADDRESS, BROWSER)
    record_click(site, "fees jo@example.com", FEES, ADDRESS, BROWSER)
    record_click(site, "fees", f"{FEES}?ssn=123-45-6789", ADDRESS, BROWSER)
    stored = "".join(serializers.serialize("json", model.objects.all()) for model in KEPT_DAYS)
    assert "fees REDACTED_SSN" in stored
    assert not any(secret in stored for secret in (ADDRESS, "45-6789", "jo@", "Firefox"))


def test_old_rows_expire(site, crawler):
    build.indexed(crawler, {"/fees": {"title": "Fees"}})
    record_search(site, "fees", 1, ADDRESS, BROWSER)
    record_click(site, "fees", FEES, ADDRESS, BROWSER)
    for model, days in KEPT_DAYS.items():
        model.objects.update(day=timezone.localdate() - timedelta(days))
        expire_log()
        assert model.objects.update(day=F("day") - timedelta(1)) == 1
        expire_log()
        assert not model.objects.exists()


def test_a_request_only_adds_to_a_bounded_buffer(
    site, today, settings, monkeypatch, django_assert_num_queries
):
    settings.BACKGROUND_THREADS = True
    monkeypatch.setattr(record, "_keep_flushing", lambda: None)
    with django_assert_num_queries(0):
        for _ in range(record.MAX_WAITING + 1):
            record_search(site, "fees", 0, ADDRESS, BROWSER)
    record.flush()
    assert analytics.totals_per_day(site, today, today)[0].searches == record.MAX_WAITING
