from indexing.extract.dispatch import extract
from indexing.extract.documents import limits
from indexing.extract.extracted import Download
from indexing.extract.html import extract_html
from indexing.extract.large_html import LARGE_BYTES

START = (
    '<!doctype html><title>Code</title><meta property="article:modified_time" content="2024-05-01">'
    '<main><a href="/one">Title one</a><p>' + "Chapter. " * (LARGE_BYTES // 9) + "</p>"
)


def test_a_large_page_reads_the_same_in_a_parser_process():
    download = Download("https://example.gov/code", START.encode())
    assert extract(download) == extract_html(download)


def test_markup_that_takes_too_long_leaves_the_start_of_its_page(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", 1)
    tag = "<p " + " ".join(f"a{number}=1" for number in range(500_000)) + ">"
    page = extract(Download("https://example.gov/code", (START + tag).encode()))
    assert (page.title, page.problem) == ("Code", "too_large") and "Chapter" in page.body
