import json

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Mailbox

from searchgov.embedded.supervisor import free_port
from tests.faults.conftest import Website
from tests.support.service import Install, eventually

pytestmark = pytest.mark.faults


def test_a_report_goes_out_once_the_mail_server_is_back(tmp_path, serve):
    inbox = Mailbox(tmp_path / "inbox")
    server = Controller(inbox, "127.0.0.1", free_port())
    with Install(tmp_path / "data", EMAIL_URL=f"smtp://127.0.0.1:{server.port}") as install:
        website = Website(install.up(), serve, delay=0)
        install.report(website.handle)
        assert "mail" in json.loads(install.run("status", "--json"))["problems"]
        server.start()
        try:
            eventually(lambda: len(inbox.mailbox))
            assert not json.loads(install.run("status", "--wait", "--json"))["problems"]
        finally:
            server.stop()
    assert [mail["To"] for mail in inbox.mailbox] == [f"{website.handle}@example.gov"]
