"""`up --demo` from start to stop. tests/faults does more to it."""

import json
import re

import psutil
import requests

from searchgov.gunicorn_settings import REQUESTS_PER_CONNECTION
from tests.support.service import Install, eventually
from tests.support.web_server import page, sitemap


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_demo_runs_takes_commands_survives_a_kill_and_stops(tmp_path, serve):
    website = serve({"/sitemap.xml": sitemap(["/tolls", "/gone"]), "/tolls": page("Bridge tolls")})
    with Install(tmp_path / "data") as install:
        install.up("--demo")
        link = eventually(lambda: re.search(r"/accounts/link/\S+", install.output.read_text()))[0]
        assert "/permits/replace" in install.get("/search?affiliate=demo&query=lost+permit").text
        assert install.get(link).url == f"{install.url}/admin/"
        assert install.get("/search?query=" + "a" * 8190).status_code == 414
        assert "already running" in install.attempt("up").stderr

        site = install.add_site("roads", website.url)
        tolls = f"{website.url}/tolls"
        assert install.report("roads") == [(f"{website.url}/gone", "failed"), (tolls, "indexed")]
        assert install.found(site, "toll") == [tolls]
        status = json.loads(install.run("status", "--wait", "--json"))
        assert status["healthy"]
        assert not any(status["backlog"].values())

        with requests.Session() as client:
            client.trust_env = False
            replies = [client.get(f"{install.url}/healthz") for _ in range(REQUESTS_PER_CONNECTION)]
        assert [one.headers["Connection"] for one in replies[-2:]] == ["keep-alive", "close"]

        orphans = install.processes()
        web, workers = ([p for p in orphans if n in p.cmdline()] for n in ("gunicorn", "qcluster"))
        assert min(p.nice() for p in workers) > max(p.nice() for p in web)
        install.programs[0].kill()
        install.programs[0].wait()
        assert install.up().found(site, "toll") == [tolls]
        assert all(map(is_gone, orphans))

        started = install.processes()
        install.stop()
        assert install.programs[-1].returncode == 0
        assert all(map(is_gone, started))
        assert "Is `searchgov up` running" in install.attempt("status").stderr
