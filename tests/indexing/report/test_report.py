import csv
import email
import email.policy
import io
import zipfile

import pytest
from aiosmtpd.controller import Controller
from hypothesis import given
from hypothesis import strategies as st

from indexing.mail import send_mail
from indexing.models import OutgoingMail
from indexing.report import sending
from searchgov.embedded.supervisor import free_port
from tenants.spreadsheets import csv_lines
from tests.support import build
from tests.support.crawling import run
from tests.support.web_server import page, sitemap


@pytest.fixture
def inbox(settings):
    received = []

    class Keeper:
        async def handle_DATA(self, server, session, envelope):
            received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    server = Controller(Keeper(), hostname="127.0.0.1", port=free_port())
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    yield received
    server.stop()


@pytest.fixture
def small_crawler(agency, serve):
    server = serve({"/a": page("A"), "/sitemap.xml": sitemap(["/a", "/niño<b>"])})
    return build.crawler(agency, server.url, name="Parks <i>\nBcc: x@example.gov")


def test_the_owner_gets_text_html_and_a_csv_over_smtp(small_crawler, inbox):
    run(small_crawler)
    send_mail()
    [message] = inbox
    assert (message["To"], message["Bcc"]) == (small_crawler.owner.email, None)
    assert "1 indexed, 1 failed" in message["Subject"]
    text, html = (message.get_body([kind]).get_content() for kind in ("plain", "html"))
    assert text.index("New: 1") < text.index("Not found: 1") < text.index("have no date")
    assert "<b>" not in html and "<i>" not in html
    table = next(message.iter_attachments()).get_payload(decode=True)
    assert table.startswith(b"\xef\xbb\xbfurl,outcome,reason,detail,http_status,linked_from")
    assert "/niño<b>,failed,not_found" in table.decode()


def test_an_owner_may_ask_for_problems_only(small_crawler):
    small_crawler.mail_only_problems = True
    small_crawler.save()
    run(small_crawler)
    run(small_crawler)
    assert OutgoingMail.objects.count() == 1  # the dead link was news only once


def test_a_large_table_is_zipped_and_a_huge_one_is_linked(small_crawler, monkeypatch):
    monkeypatch.setattr(sending, "ZIP_ABOVE_BYTES", 10)
    crawl = run(small_crawler)
    assert zipfile.is_zipfile(io.BytesIO(OutgoingMail.objects.get().attachment))
    monkeypatch.setattr(sending, "LINK_ABOVE_BYTES", 10)
    sending.mail_report(crawl)
    linked = OutgoingMail.objects.last()
    assert not linked.attachment_name and "too large to attach" in linked.text


@given(st.text(st.sampled_from("=+-@ \t\r\n\",;'añ0")))
def test_no_cell_can_run_as_a_formula_and_none_loses_text(text):
    table = b"".join(csv_lines(["a", "b"], [[text, 1]])).decode("utf-8-sig")
    cell = list(csv.reader(io.StringIO(table, newline="")))[1][0]
    assert cell in (text, f"'{text}")
    assert not cell.lstrip().startswith(tuple("=+-@"))
