import gzip
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexing.discover import sitemaps
from indexing.discover.sitemaps import NotASitemap, read_sitemap
from tests.support.shared_data import expected_rows

SITE = "https://www.example.gov"
A, B, C = (f"{SITE}/{name}" for name in "abc")


def urlset(*locs, attributes=""):
    entries = "".join(f"<url><loc>{loc}</loc></url>\n" for loc in locs)
    return f'<?xml version="1.0"?>\n<urlset {attributes}>{entries}</urlset>'.encode()


def read(body):
    return read_sitemap(body if isinstance(body, bytes) else body.encode(), f"{SITE}/maps/s.xml")


def urls(sitemap):
    return [entry.url for entry in sitemap.entries]


def test_other_parsers_counts_hold():
    for row in expected_rows("sitemaps"):
        sitemap = read_sitemap(row["body"], row["served_at"])
        found = (sitemap.kind == "index", len(sitemap.entries), sitemap.problem)
        assert found == (row["kind"] == "index", int(row["count"]), ""), row["file"]


@pytest.mark.parametrize(
    "body",
    [
        b"\xef\xbb\xbf\n" + urlset(A, B),
        b"<b>Notice</b>: undefined index\n" + urlset(A, B) + b"\n<!-- cached -->",
        urlset(A, B).decode().encode("utf-16"),
        urlset(A, B, attributes='xmlns="https://www.sitemaps.org/schemas/sitemap/0.9"'),
        urlset(f"\n  {A}\n", f"<![CDATA[{B}]]>"),
        urlset("/a", "www.example.gov/b"),
        urlset(A, B).replace(b"</urlset>", f"<!-- <url><loc>{C}</loc></url> --></urlset>".encode()),
        urlset(A, B).replace(b"<loc>", f"<image:loc>{C}</image:loc><loc>".encode()),
        urlset(A, B).replace(b"<loc>", f"<image><loc>{C}</loc></image><loc>".encode()),
        f'<s:urlset xmlns:s="x"><s:url><s:loc>{A}</s:loc></s:url><s:url><s:loc>{B}</s:loc></s:url>'
        "</s:urlset>",
        gzip.compress(urlset(A, B)),
        gzip.compress(gzip.compress(urlset(A, B))),
        gzip.compress(f"{A}\n{B}\n".encode()),
        f"\ufeffURL\r\n\r\n {A} \r\n/b",
    ],
)
def test_a_sitemap_reads_the_same_however_it_was_saved(body):
    sitemap = read(body)
    assert (sitemap.kind, urls(sitemap), sitemap.problem) == ("urls", [A, B], "")


def test_an_index_is_resolved_against_its_own_address():
    sitemap = read("<sitemapindex><sitemap><loc>part1.xml</loc></sitemap></sitemapindex>")
    assert (sitemap.kind, urls(sitemap)) == ("index", [f"{SITE}/maps/part1.xml"])


@pytest.mark.parametrize(
    "body",
    [
        "<rss><channel><link>/</link><item><link>/a</link></item></channel></rss>",
        f"<rss><channel><item><guid>{A}</guid></item></channel></rss>",
        '<feed><entry><link rel="edit" href="/b"/><link href="/a"/></entry></feed>',
        "<rdf:RDF><channel><items/></channel><item><link>/a</link></item></rdf:RDF>",
    ],
)
def test_feeds_are_read_and_told_from_full_lists(body):
    assert (read(body).kind, urls(read(body))) == ("feed", [A])


def test_html_entities_and_bare_ampersands_are_repaired():
    sitemap = read(urlset(A, f"{SITE}/caf&eacute;?a=1&copy=2&amp;c=3", C))
    assert urls(sitemap) == [A, f"{SITE}/café?a=1&copy=2&c=3", C]
    assert not sitemap.problem


@pytest.mark.parametrize("broken", [f"{B}<x", f"{B}&unknown;", f"{B}\x01", "", "mailto:a@b.gov"])
def test_a_broken_entry_is_reported_and_harms_no_other(broken):
    sitemap = read(urlset(A, broken, f"{C}?x=1&amp;y=2"))
    assert urls(sitemap) == [A, f"{C}?x=1&y=2"]
    assert sitemap.problem
    assert "1 of 3 entries" in sitemap.problem


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_cut_anywhere_is_incomplete_and_gives_no_half_address(pack):
    whole = pack(urlset(f"{A}-long", f"{B}-long"))
    for length in range(len(whole)):
        try:
            sitemap = read(whole[:length])
        except NotASitemap:
            continue
        assert sitemap.problem
        assert set(urls(sitemap)) <= {f"{A}-long", f"{B}-long"}


def test_an_empty_sitemap_is_complete_unless_its_addresses_are_misplaced():
    assert not read("<urlset/>").problem
    assert read(f"<urlset><loc>{A}</loc></urlset>").problem


@pytest.mark.parametrize(
    ("lastmod", "expected"),
    [
        ("2025-04-09", datetime(2025, 4, 9, tzinfo=UTC)),
        ("2025-4-9", datetime(2025, 4, 9, tzinfo=UTC)),
        ("2025-04-09 08:30:00", datetime(2025, 4, 9, 8, 30, tzinfo=UTC)),
        ("2025-04-09T08:30-05:00", datetime(2025, 4, 9, 13, 30, tzinfo=UTC)),
        ("", None),
        ("soon", None),
    ],
)
def test_an_entry_is_kept_whatever_its_date(lastmod, expected):
    body = f"<urlset><url><loc>{A}</loc><lastmod>{lastmod}</lastmod></url></urlset>"
    assert read(body).entries == [(A, expected)]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (f'<!DOCTYPE html><html><a href="{A}">\n{A}\n</a></html>', "web page"),
        ("<Error><Code>AccessDenied</Code></Error>", "not a sitemap"),
        ("Not found", "neither XML nor a list"),
        (" \n", "empty"),
    ],
)
def test_other_files_are_refused_in_plain_words(body, words):
    with pytest.raises(NotASitemap, match=words):
        read(body)


def test_declared_entities_are_never_expanded(tmp_path):
    (tmp_path / "secret").write_text("secret")
    doctype = f'<!DOCTYPE urlset [<!ENTITY a "aa"><!ENTITY b SYSTEM "{tmp_path}/secret">]>'
    sitemap = read(doctype.encode() + urlset(A, "/&a;", "/&b;"))
    assert urls(sitemap) == [A]
    assert sitemap.problem


def test_size_is_limited_after_unzipping(monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_SITEMAP_BYTES", 1000)
    assert urls(read(gzip.compress(urlset(A).ljust(1000)))) == [A]
    with pytest.raises(NotASitemap, match="Split it"):
        read(gzip.compress(urlset(A).ljust(1001)))


def test_layers_of_compression_are_limited():
    body = urlset(A)
    for _ in range(sitemaps.MAX_GZIP_DEPTH):
        body = gzip.compress(body)
    assert urls(read(body)) == [A]
    with pytest.raises(NotASitemap, match="compressed more than"):
        read(gzip.compress(body))


def test_entries_past_the_limit_make_a_sitemap_incomplete(monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_ENTRIES", 2)
    assert not read(urlset(A, B)).problem
    assert urls(read(urlset(A, B, C))) == [A, B]
    assert "Only the first 2" in read(urlset(A, B, C)).problem


@given(st.integers(0, 150), st.binary(max_size=8))
def test_damage_gives_web_addresses_or_a_refusal(position, noise):
    whole = urlset(A, B, C)
    try:
        sitemap = read(whole[:position] + noise + whole[position:])
    except NotASitemap:
        return
    assert all(url.startswith("http") and "\0" not in url for url in urls(sitemap))
    assert len(sitemap.entries) == 3 or sitemap.problem
