import io
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from indexing.extract.documents import document, limits, office, worker
from indexing.extract.documents.pool import PACKAGE_ROOT, Pool
from tests.indexing.extract.documents.builders import PROSE, docx, odt, pdf, read, scan

XFA_NOTICE = ["Please wait...", "If this message is not eventually replaced by the proper contents"]
PASSWORD = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.fixture
def tesseract(monkeypatch, tmp_path):
    """Where a test may put a Tesseract of its own, for fresh parsers that see no other."""
    pool = Pool()
    monkeypatch.setattr(document, "pool", pool)
    monkeypatch.setenv("PATH", str(tmp_path))
    yield tmp_path / "tesseract"
    for parser in pool.idle.queue:
        parser.stop()


@pytest.mark.parametrize(
    ("body", "too_large", "problem"),
    [
        (pdf([PROSE])[:100], True, "too_large"),
        (docx(PROSE)[:100], True, "too_large"),
        (pdf([PROSE], trailer=PASSWORD), False, "locked"),
        (odt("", {"META-INF/manifest.xml": "<encryption-data/>"}), False, "locked"),
        (pdf(XFA_NOTICE), False, "no_text"),
        (pdf([" "]), False, "no_text"),
        (b"%PDF-1.4 and no more", False, "unreadable"),
        (docx(PROSE)[:100], False, "unreadable"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_text_keeps_a_title_and_says_why(body, too_large, problem):
    found = read(body, "/budget-2026.docx", too_large=too_large)
    assert (found.title, found.body, found.problem) == ("Budget 2026", "", problem)
    linked = read(body, "/form-12.docx", too_large=too_large, link_text="Grant application")
    assert (linked.title, linked.keywords) == ("Grant application", ["Form 12"])


def test_an_archive_is_refused_one_byte_past_the_limit(monkeypatch):
    body = docx(PROSE)
    size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(body)).infolist())
    monkeypatch.setattr(limits, "MAX_UNZIPPED_BYTES", size)
    assert not any("problem" in part for part in office.read_zip(body))
    monkeypatch.setattr(limits, "MAX_UNZIPPED_BYTES", size - 1)
    assert list(office.read_zip(body)) == [{"file_type": "docx"}, {"problem": "too_large"}]


def test_text_is_cut_at_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_CHARACTERS", 5)
    assert list(worker.read("txt", b"abcdef", "")) == [{"text": "abcde"}, {"problem": "too_large"}]


def test_without_tesseract_a_scan_has_no_text(tesseract):
    assert read(scan([PROSE])).problem == "no_text"


def test_an_overrun_keeps_the_pages_read_so_far_and_costs_only_that_file(tesseract, monkeypatch):
    tesseract.write_text(
        '#!/bin/sh\n[ -e "$0.ran" ] && exec /bin/sleep 60\n: > "$0.ran"\necho First page\n'
    )
    tesseract.chmod(0o755)
    assert read(pdf([PROSE])).body == PROSE
    monkeypatch.setattr(limits, "MAX_SECONDS", 3)
    found = read(scan(["a"], ["b"]))
    assert (found.body, found.problem) == ("First page", "too_large")
    assert read(pdf([PROSE])).body == PROSE


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_parser_is_capped_holds_no_secrets_and_is_replaced_when_killed(tesseract, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "secret")
    read(pdf([PROSE]))
    process = document.pool.idle.queue[-1].process
    assert psutil.Process(process.pid).rlimit(psutil.RLIMIT_AS)[0] == limits.MAX_MEMORY_BYTES
    assert "DATABASE_URL" not in psutil.Process(process.pid).environ()
    process.kill()
    process.wait()
    assert read(pdf([PROSE])).body == PROSE


def test_many_threads_each_get_their_own_document():
    texts = [f"Notice {number}" for number in range(40)]
    with ThreadPoolExecutor(12) as threads:
        assert list(threads.map(lambda text: read(pdf([text])).body, texts)) == texts


def test_parsers_end_when_their_parent_is_killed():
    script = (
        "import os; from indexing.extract.documents.pool import pool;"
        "print(pool.parse('txt', b'read', ''), flush=True); os.kill(os.getpid(), 9)"
    )
    # The parser shares its parent's standard error, so this returns only when both are gone.
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, cwd=PACKAGE_ROOT, timeout=30
    )
    assert (result.returncode, b"read" in result.stdout) == (-9, True)
