"""Settings, logs, metrics and housekeeping."""

import json
import logging
import os
import shutil
from datetime import timedelta

import psutil
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone
from django_q.models import OrmQ, Task

from indexing.background import name_of
from indexing.index.writer import send_changes
from indexing.models import Crawl, IndexChange
from searchgov import clock, health
from searchgov.embedded import supervisor
from searchgov.embedded.data_folder import DataFolder
from searchgov.logs import JsonLines
from searchgov.production import refuse_unsafe_settings
from searchgov.pruning import CRAWL_DAYS, prune
from tests.support import build
from tests.support.service import Install

TOKEN = "a-token-for-the-scraper"
PRODUCTION = {
    "SEARCHGOV_PUBLIC_URL": "https://search.example.gov",
    "SEARCHGOV_SECRET_KEY": "0123456789" * 5,
    "SEARCHGOV_MAIL_FROM": "search@example.gov",
    "DATABASE_URL": "postgres://searchgov@127.0.0.1/searchgov",
    "MEILISEARCH_URL": "http://127.0.0.1:7700",
    "MEILISEARCH_KEY": "a-key",
    "EMAIL_URL": "smtp://127.0.0.1:2525",
}


def test_the_deployment_check_is_clean(tmp_path):
    Install(tmp_path / "data", **PRODUCTION).run("check", "--deploy", "--fail-level=WARNING")


def test_a_malformed_setting_is_named(tmp_path):
    refusal = Install(tmp_path / "data", DATABASE_URL="mysql://x").attempt("status")
    assert refusal.stderr.startswith("DATABASE_URL: give an address")


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *[(name, {}) for name in ("EMAIL_URL", "MEILISEARCH_KEY", "SEARCHGOV_SECRET_KEY")],
        ("SEARCHGOV_SECRET_KEY", {"SECRET_KEY": "short"}),
        ("SEARCHGOV_PUBLIC_URL", {"IS_HTTPS": False}),
        ("SEARCHGOV_RATE_LIMITS", {"RATE_LIMITS": False}),
        ("SEARCHGOV_PROXY_COUNT", {"PROXY_COUNT": 0}),
        ("SEARCHGOV_METRICS_TOKEN", {"METRICS_TOKEN": "short"}),
    ],
)
def test_a_missing_or_unsafe_setting_stops_the_start(settings, monkeypatch, name, changes):
    monkeypatch.setattr(os, "environ", dict(PRODUCTION))
    settings.PUBLIC_URL = PRODUCTION["SEARCHGOV_PUBLIC_URL"]
    settings.IS_HTTPS, settings.PROXY_COUNT = True, 1
    refuse_unsafe_settings(is_one_of_several=True)
    if not changes:
        del os.environ[name]
    for setting, value in changes.items():
        setattr(settings, setting, value)
    with pytest.raises(ImproperlyConfigured, match=f"^{name}"):
        refuse_unsafe_settings(is_one_of_several=True)


def test_loopback_needs_no_more_than_the_address_of_a_service(monkeypatch):
    monkeypatch.setattr(os, "environ", {"MEILISEARCH_URL": "x", "DATABASE_URL": "x"})
    assert refuse_unsafe_settings(is_one_of_several=True) is None


@pytest.mark.parametrize(
    "text",
    [
        "Error: /accounts/link/SECRET/",
        "Error: /accounts/password/key/1-SECRET/",
        "Error handling request GET /search?affiliate=a&query=SECRET+words",
        "Cannot reach smtp://user:SECRET@mail.example.gov\nat all",
    ],
)
def test_log_lines_are_json_without_secrets(text):
    line = JsonLines().format(logging.makeLogRecord({"msg": "%s", "args": (text,)}))
    assert "[hidden]" in json.loads(line)["message"]
    assert "SECRET" not in line


def test_a_log_is_cut_when_it_grows_too_long(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_LOG_BYTES", 10)
    log = tmp_path / "logs/talker.log"
    command = ["sh", "-c", "echo 0123456789; exec sleep 60"]
    with supervisor.Supervisor(DataFolder(tmp_path)) as running:
        running.start(supervisor.Service("talker", command, log.read_text))
        running.tend()
    assert (log.read_text(), log.with_suffix(".log.1").read_text()) == ("", "0123456789\n")


def test_starting_a_copy_of_a_data_folder_leaves_the_original_running(tmp_path):
    with supervisor.Supervisor(DataFolder(tmp_path / "live")) as live:
        live.start(supervisor.Service("sleeper", ["sleep", "60"]))
        sleeper = psutil.Process(live.folder.read("processes")["sleeper"][0])
        with supervisor.Supervisor(
            DataFolder(shutil.copytree(live.folder.path, tmp_path / "copy"))
        ):
            assert sleeper.status() != psutil.STATUS_ZOMBIE


def test_metrics_are_for_the_holder_of_the_token(client, settings, site):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = TOKEN
    client = type(client)()
    IndexChange.objects.create(page_id=1, agency_id=1, at=timezone.now() - timedelta(minutes=5))
    client.get("/search", {"affiliate": "parks", "query": "otter"})
    assert client.get("/metrics", headers={"Authorization": "Bearer no"}).status_code == 404
    text = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
    assert 'searchgov_request_seconds_count{route="search",status="200"}' in text
    assert 'searchgov_backlog{work="index changes"} 1.0' in text
    assert "searchgov_index_lag_seconds 30" in text


def test_a_failed_task_rests_and_shows_in_the_status(db, django_capture_on_commit_callbacks):
    def is_woken():
        with django_capture_on_commit_callbacks(execute=True):
            clock.tick()
        return name_of(send_changes) in [row.func() for row in OrmQ.objects.all()]

    now = timezone.now()
    IndexChange.objects.create(page_id=1, agency_id=1)
    failure = {"func": name_of(send_changes), "result": "Trace\nDisk full\n", "success": False}
    Task.objects.create(id="1", started=now, stopped=now, **failure)
    assert not is_woken()
    assert health.task_problem() == "Work on index changes failed: Disk full"
    Task.objects.update(stopped=now - clock.REST_AFTER_FAILURE)
    assert is_woken()


def test_old_runs_are_pruned_but_not_the_last_or_a_held_one(agency, crawler):
    long_ago = timezone.now() - timedelta(CRAWL_DAYS + 1)
    states = [Crawl.State.FINISHED, Crawl.State.HELD, Crawl.State.FINISHED]
    _, held, last = (crawler.crawls.create(state=state, finished_at=long_ago) for state in states)
    busy = build.crawler(agency)
    recent = [busy.crawls.create(finished_at=timezone.now()) for _ in range(2)]
    prune()
    assert set(Crawl.objects.all()) == {held, last, *recent}
