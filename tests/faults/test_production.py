"""The deployment in docs/operations.md, run from its own code blocks."""

import json
import re
import secrets
import shutil
import subprocess
from pathlib import Path

import pytest
import requests
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Mailbox

from searchgov.embedded import stores
from searchgov.embedded.data_folder import DataFolder
from searchgov.embedded.programs import installed
from searchgov.embedded.supervisor import Service, Supervisor, free_port
from tests.faults.conftest import Website
from tests.support.service import Install, eventually

pytestmark = [
    pytest.mark.faults,
    pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed"),
]


def blocks(replacements):
    guide = (Path(__file__).parents[2] / "docs/operations.md").read_text()
    section = guide.partition("## Several machines")[2].partition("\n## ")[0]
    for written, ours in replacements.items():
        section = section.replace(written, str(ours))
    return re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)


def nginx(folder, server_block):
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    files = ["-keyout", folder / "key.pem", "-out", folder / "certificate.pem"]
    subprocess.run(["openssl", "req", "-x509", "-nodes", *subject, *files], check=True)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ {scratch} {server_block} }}")
    return Service("nginx", ["nginx", "-e", "stderr", "-c", folder / "nginx.conf"])


@pytest.fixture
def inbox(tmp_path):
    server = Controller(Mailbox(tmp_path / "inbox"), "127.0.0.1", free_port())
    server.start()
    yield server
    server.stop()


def test_the_documented_deployment_crawls_searches_and_signs_in(tmp_path, serve, inbox):
    servers, tls = DataFolder(tmp_path / "servers"), free_port()
    servers.write("ports", {"postgres": free_port(), "meilisearch": free_port()})
    with Supervisor(servers) as supervisor, Install(tmp_path / "data") as install:
        sql, exports, commands, server_block = blocks(
            {
                "https://search.example.gov": (public := f"https://localhost:{tls}"),
                "SECRET-KEY": secrets.token_hex(32),
                "db.internal": f"127.0.0.1:{servers.port('postgres')}",
                "http://engine.internal:7700": servers.meilisearch_url,
                "ENGINE-KEY": servers.secrets["meilisearch"],
                "mail.internal": f"127.0.0.1:{inbox.port}",
                ":8000": f":{install.port}",
                "listen 443": f"listen 127.0.0.1:{tls}",
                "/etc/searchgov": tmp_path,
                "/var/log/nginx": tmp_path,
            }
        )
        supervisor.start(stores.postgres(servers))
        supervisor.start(stores.meilisearch(servers))
        supervisor.start(nginx(tmp_path, server_block))
        psql = [installed("postgres") / "psql", "--set=ON_ERROR_STOP=1", servers.database_url]
        subprocess.run(psql, input=sql, text=True, check=True)
        install.environment |= dict(re.findall(r"export (\w+)=(\S+)", exports))
        for command in commands.splitlines():
            install.start(*command.split()[1:])
        eventually(lambda: install.get("/healthz").ok)

        website = Website(install, serve, delay=0)
        install.report(website.handle)
        install.run("add_user", "you@example.gov", "--operator")
        eventually(lambda: len(inbox.handler.mailbox) == 2)
        browser = requests.Session()
        browser.trust_env, browser.verify = False, tmp_path / "certificate.pem"
        results = browser.get(f"{public}/search?affiliate={website.handle}&query=otter")
        assert website.server.url in results.text
        assert "max-age" in results.headers["Strict-Transport-Security"]
        link = install.run("login_link", "you@example.gov").strip()
        assert browser.get(link).url == f"{public}/admin/"
        assert all(cookie.secure for cookie in browser.cookies)
        form = {"name": "Roads", "time_zone": "UTC"}
        form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
        added = browser.post(
            f"{public}/admin/tenants/agency/add/", form, headers={"Origin": public}
        )
        assert added.url == f"{public}/admin/tenants/agency/"
        plain = install.get("/admin/", allow_redirects=False)
        assert plain.headers["Location"] == f"{public}/admin/"
        install.run("backup", tmp_path / "backup.zip")

    ours, theirs = install.output.read_text(), (tmp_path / "searchgov.log").read_text()
    assert all(json.loads(line)["level"] for line in ours.splitlines())
    assert not any(secret in ours + theirs for secret in ("otter", link.split("/")[-2]))
