import shutil
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexing.extract.documents.document import mend
from tests.indexing.extract.documents.builders import PROSE, archive, docx, odt, pdf, read, scan

RTF = (
    rb"{\rtf1\ansi\ansicpg1252{\info{\title Caf\'e9 permits}{\creatim\yr2020\mo3\dy4}}"
    rb"Fee\cell Amount\cell\row {\footnote Waived for veterans}}"
)


def test_pdf_properties_are_read():
    info = (
        "/Title(Flood plan)/Subject(What to do in high water)/Keywords(flood; levee, flood)"
        "/CreationDate(D:20200304120000-05'00')/ModDate(D:20210607)"
    )
    found = read(pdf([PROSE], info=info), link_text="Something else")
    assert (found.title, found.description) == ("Flood plan", "What to do in high water")
    assert (found.keywords, found.body, found.language) == (["flood", "levee"], PROSE, "en")
    assert found.published == datetime(2020, 3, 4, 17, tzinfo=UTC)
    assert found.updated.date() == date(2021, 6, 7)


def test_word_properties_are_read():
    found = read(docx(PROSE, "<title>Flood plan</title><modified>2021-06-07T12:00:00Z</modified>"))
    assert (found.title, found.body) == ("Flood plan", PROSE)
    assert found.updated == datetime(2021, 6, 7, 12, tzinfo=UTC)


def test_the_words_outweigh_the_locale_of_a_files_author():
    assert read(docx(PROSE, "<language>de-DE</language>")).language == "en"
    spanish = "Los residentes de la zona pueden pedir ayuda para las reparaciones de su casa. " * 4
    assert read(docx(spanish, "<language>en-US</language>")).language == "es"


def test_rtf_keeps_cells_apart_and_reads_footnotes():
    found = read(RTF)
    assert (found.title, found.published.date()) == ("Café permits", date(2020, 3, 4))
    assert found.body == "Fee Amount\nWaived for veterans"


def test_open_document_leaves_out_deleted_text_and_keeps_sentences_whole():
    found = read(
        odt(
            "<tracked-changes><p>Deleted</p></tracked-changes><h>Levee<s/>repairs</h>"
            "<p>San<span>dbags</span><annotation><p>Check this</p></annotation> help</p>"
        )
    )
    assert (found.title, found.body) == (
        "Levee repairs",
        "Levee repairs\nSandbags help\nCheck this",
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    found = read("Café rules\r\n\r\nNo dogs\r\n".encode(encoding), "/a.txt", "text/plain")
    assert (found.title, found.body) == ("Café rules", "Café rules\nNo dogs")


def test_xml_never_includes_a_local_file(tmp_path):
    (tmp_path / "private").write_text("hidden")
    entity = f'<!DOCTYPE r [<!ENTITY e SYSTEM "{tmp_path.as_uri()}/private">]>'
    found = read(f'<?xml version="1.0"?>{entity}<r><title>Rule 7</title><p>&e;</p></r>'.encode())
    assert (found.file_type, found.title) == ("xml", "Rule 7")
    assert "hidden" not in found.body


@pytest.mark.parametrize(
    ("body", "path", "mime_type", "file_type"),
    [
        (pdf([PROSE]), "/download?id=7", "application/octet-stream", "pdf"),
        (b"\r\nNotice: x\n" + pdf([PROSE]), "/a.php", "text/html", "pdf"),
        (docx(PROSE), "/download?id=8", "application/octet-stream", "docx"),
        (docx(PROSE), "/a.xls", "application/vnd.ms-excel", "docx"),
        (RTF, "/a.doc", "application/msword", "rtf"),
        (b"<!DOCTYPE html><title>Gone</title>", "/a.pdf", "application/pdf", "html"),
        (b'<?xml version="1.0"?><!-- x --><html><p>Hi</p></html>', "/a", "text/xml", "html"),
        (b"Bare words", "/a", "text/html", "html"),
        (b"<p>Files start with %PDF-1.4 always</p>", "/a", "text/html", "html"),
        (b"fee,amount\ndog,5", "/a.CSV", "application/vnd.ms-excel", "csv"),
        (b"Read me", "/README", "", "txt"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "/a.txt", "text/html", ""),
        (archive({"a.docx": docx(PROSE)}), "/a.docx", "application/zip", ""),
        (b"\xff\xd8\xff\xe1\0\0" + b"metadata " * 900, "/download", "", ""),
        (b"var a = 1;", "/a.js", "text/plain", ""),
        (b"p { color: red }", "/style", "text/css", ""),
        (b'{"a": 1}', "/api", "application/json", ""),
        (b'<?xml version="1.0"?>\n<rss version="2.0"/>', "/a.xml", "text/xml", ""),
        (b"<urlset><url/></urlset>", "/a.xml", "text/html", ""),
        (b"<svg><text>Logo</text></svg>", "/a.svg", "image/svg+xml", ""),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_bytes_decide_the_type(body, path, mime_type, file_type):
    assert read(body, path, mime_type).file_type == file_type


@pytest.mark.parametrize(
    "body",
    [pdf(["Fee table"], link="../fees#dogs"), docx("Fee table", link="../fees#dogs")],
    ids=["pdf", "docx"],
)
def test_links_are_absolute_and_obey_the_robots_header(body):
    assert read(body).links == [("https://agency.example/fees", "Fee table")]
    forbidden = read(body, headers={"x-robots-tag": "noindex, nofollow"})
    assert (forbidden.noindex, forbidden.links) == (True, [])


def test_a_printed_address_is_a_link():
    found = read(pdf(["See https://agency.example/fees."]))
    assert [link.url for link in found.links] == ["https://agency.example/fees"]


def test_broken_words_are_mended():
    assert mend("bene\ufb01ts eligi\xad\nbility") == "benefits eligibility"
    for hyphen in "-\xad":
        assert read(pdf([f"Check your eligi{hyphen}", "bility"])).body == "Check your eligibility"


def test_the_last_word_of_a_long_pdf_is_read():
    assert read(pdf(*[[PROSE] * 20] * 499, ["Zymurgy"])).body.endswith("Zymurgy")


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_scan_is_read():
    assert "sandbags" in read(scan([PROSE])).body


@settings(max_examples=150)
@given(
    st.sampled_from([pdf([PROSE], link="/a"), docx(PROSE), odt("<p>a</p>"), RTF, b"<?xml ?><a>b"]),
    st.integers(0, 900),
    st.binary(max_size=20) | st.text().map(str.encode),
    st.text(),
)
def test_damaged_files_never_raise_or_leak_control_characters(body, place, damage, link_text):
    found = read(body[:place] + damage + body[place + len(damage) :], link_text=link_text)
    text = found.title + found.description + found.body
    assert all(c == "\n" or not (c < " " or "\x7f" <= c <= "\x9f") for c in text)
    assert found.file_type in ("", "html") or (found.title and (found.body or found.problem))
