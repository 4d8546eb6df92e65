import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexing.discover import url_lists
from indexing.discover.url_lists import read_url_list

A, B = "https://www.example.gov/a", "https://www.example.gov/niño?x=1&y=2"


@pytest.mark.parametrize(
    "data",
    [
        f"{A}\n{B}\n",
        f"{A}\r{B}",
        f"\ufeff{A}\r\n\r\n  {B}\xa0\r\n{A}#top\r\n".encode(),
        f"{A}\n{B}".encode("utf-16"),
        f"{A}\n{B}".encode("cp1252"),
        f"Pages to add, spring\n\nURL\n{A}\n# not yet\n{B}",
        f'"{A}"\n“{B}”',
        f"- {A}\n2. <{B}>",
        f"{A} {B}",
        f"{A}, {B}",
        f"{A},{B}",
        f"{A},\n{B},\n,\n",
        f"{A},Fees\n{B},Child care",
        f"{A},12\n{B},7",
        f'Title,URL,Linked from\n"Fees, all",{A},{A}/from\n"Two\nlines",{B},{B}/from',
        f"Our pages;;\nurl;visits;note\n{A};12;\n;;\n{B};7;new, draft",
        f"Our pages\nSpring\nDraft\nurl,visits\n{A},12\n{B},7",
        f"1\t{A}\tFees\n2\t{B}\tCare",
        f"{A}\n{B}".replace("https://", ""),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(data):
    assert read_url_list(data) == ([A, B], [])


@pytest.mark.parametrize(
    "url",
    [
        "https://www.example.gov/0,4534,7-131,00.html",
        "https://www.example.gov/map?at=38.9,-77.0",
        "https://www.example.gov/find?tags=fish,boats",
        "https://www.example.gov/a;jsessionid=A1",
        "https://www.example.gov/out?to=https://example.gov/",
        "http://127.0.0.1:8000/Forms/A.pdf",
    ],
)
def test_punctuation_inside_an_address_is_kept(url):
    assert read_url_list(url) == ([url], [])
    assert read_url_list(f"URL\n{url}\n{url}2") == ([url, f"{url}2"], [])


def test_spaces_in_a_file_name_are_encoded():
    assert read_url_list(f"{A}/Flood plan, 2025.pdf").urls == [f"{A}/Flood%20plan,%202025.pdf"]


@pytest.mark.parametrize(
    "bad", ["report.pdf", "/fees", "ftp://example.gov/a", "htps://example.gov", "http://", "a b"]
)
def test_a_line_that_is_no_address_is_named(bad):
    urls, (problem,) = read_url_list(f"{A}\n\n{bad}\n{B}")
    assert urls == [A, B]
    assert problem.startswith(f"Line 3: “{bad}” is not a web address")


def test_a_mistyped_first_address_is_not_taken_for_a_header():
    assert read_url_list(f"htps://example.gov/a\n{B}").problems[0].startswith("Line 1")


def test_an_unclosed_quote_swallows_no_rows_in_silence():
    (problem,) = read_url_list(f'url,note\n{A},"new\n{B},old\n').problems
    assert "quotation mark on line 2" in problem


def test_a_workbook_is_refused_with_the_cure():
    assert "Save the list as CSV" in read_url_list(b"PK\x03\x04\x14\x00").problems[0]


def test_size_and_problems_are_limited(monkeypatch):
    assert read_url_list("x\n" * (url_lists.MAX_PROBLEMS + 5)).problems[-1].startswith("5 more")
    monkeypatch.setattr(url_lists, "MAX_LINES", 2)
    assert read_url_list(f"{A}\r\n" * 2).urls == [A]
    assert "over 2 lines" in read_url_list(f"{A}\r\n" * 3).problems[0]
    monkeypatch.setattr(url_lists, "MAX_LIST_BYTES", len(A))
    assert read_url_list(A).urls == [A]
    assert "Split it" in read_url_list(A + "b").problems[0]


@given(st.lists(st.sampled_from([A, "http://", *',;\t"\n\r []:/#']) | st.text(max_size=3)))
def test_any_text_gives_only_web_addresses(pieces):
    for url in read_url_list("".join(pieces)).urls:
        assert url.lower().startswith(("http://", "https://"))
        assert not set(url) & set(" \t\r\n\0")
