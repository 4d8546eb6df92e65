"""No input, however odd, is a server error."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from searchgov.public.page_query import CARRIED
from searchgov.public.parameters import FIRST_DAY, LAST_DAY, read_day, whole_days, whole_number
from searchgov.public.results_api import DATES

NAMES = [*CARRIED, *DATES, "dc", "page", "limit", "offset", "query_or", "q", "aid", "callback"]
ODD = [
    "\0",
    "9" * 5000,
    "-1",
    "²",
    "0001-01-01",
    "9999-12-31",
    "02/30/2020",
    '"',
    "site:[",
    "-",
    ",",
]
VALUES = st.sampled_from(ODD) | st.text(max_size=12)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from(NAMES), VALUES, min_size=1, max_size=4))
def test_odd_parameters_are_answered_or_refused(client, site, odd):
    usual = {
        "affiliate": "parks",
        "name": "parks",
        "access_key": site.access_key,
        "query": "permit",
    }
    for path in ("/search/docs", "/search/advanced", "/api/v2/search/docs", "/sayt"):
        assert client.get(path, usual | odd).status_code < 500


@given(st.integers(-(10**17), 10**17), st.sampled_from(["", "px", ".5"]))
def test_a_number_is_read_from_the_start_of_the_text(number, rest):
    assert whole_number(f"{number}{rest}") == number


@given(st.dates(), st.dates())
def test_any_two_days_make_a_range_that_holds_both(first, second):
    days = [read_day(day.isoformat()) for day in (first, second)]
    since, until = whole_days(*days)
    assert all(since.date() <= day < until.date() for day in days)
    assert days[0] == first or first < FIRST_DAY or first > LAST_DAY


def test_the_description_covers_every_api_and_is_served_without_a_third_party(client):
    paths = client.get("/api/openapi.json").json()["paths"]
    assert {"/api/v2/search/i14y", "/api/v2/click", "/sayt", "/api/v2/guide/search"} <= set(paths)
    reference = client.get("/api/docs")
    assert "swagger-ui" in reference.text
    assert "//" not in reference.text


@pytest.mark.django_db(transaction=True)
def test_schemathesis_finds_no_server_error(site, live_server, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(
        f'[parameters]\naffiliate = "parks"\nname = "parks"\naccess_key = "{site.access_key}"\n'
    )
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        "--seed=1",
        "--max-examples=25",
    ]
    command += ["--checks=not_a_server_error,response_schema_conformance", "--phases=fuzzing"]
    command += ["--include-path-regex=^/(api/v2/(search/i14y|click)|sayt)$"]
    run = subprocess.run(
        [*command, f"{live_server.url}/api/openapi.json"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout
    assert "Tested: 3" in run.stdout
