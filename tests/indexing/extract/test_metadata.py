import json
from datetime import UTC, datetime

import pytest

from indexing.extract import html, metadata
from indexing.extract.dates import parse_date
from indexing.extract.metadata import robots_directives
from tests.indexing.extract.pages import SITE, extract

APRIL_9 = datetime(2025, 4, 9, tzinfo=UTC)
MAY_1 = datetime(2025, 5, 1, tzinfo=UTC)


def tags(values):
    return "".join(f'<meta name="{name}" content="{value}">' for name, value in values.items())


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("<title> Fees &amp;\n permits </title><h1>Other</h1>", "Fees & permits"),
        ('<title></title><meta property="og:title" content="Fees"><h1>Other</h1>', "Fees"),
        ("<title>Untitled Document</title><h1>Fees<br>2025</h1>", "Fees 2025"),
        (f"<title>Parks</title>{tags({'og:site_name': 'Parks'})}<h1>Fees</h1>", "Fees"),
        ("<svg><title>Icon</title></svg><h1>Parks</h1><main><h1>Fees</h1></main>", "Fees"),
        ("<title>税</title>", "税"),
        ("<p>Text</p>", "permit fees"),
    ],
)
def test_every_page_gets_the_best_title_it_has(source, title):
    assert extract(source, "/permit-fees/index.html").title == title


def test_link_text_names_an_untitled_page():
    assert extract("<p>Text</p>", link_text="Flood plan").title == "Flood plan"


@pytest.mark.parametrize(
    "source",
    [
        tags(
            {
                "Description": "Costs",
                "keywords": "fish, boats,, Fish",
                "og:image": "/a.png",
                "audience": "Anglers",
                "og:type": "Article",
                "article:published_time": "2025-04-09",
                "article:modified_time": "2025-05-01",
            }
        ),
        tags(
            {
                "DC.description": "Costs",
                "dcterms.subject": "fish; boats",
                "twitter:image": f"{SITE}/a.png",
                "DCTERMS.audience": "Anglers",
                "dc.type": "Article",
                "DC.date.created": "April 9, 2025",
                "dcterms:modified": "05/01/2025",
            }
        ),
        "<script type='application/ld+json'>{broken</script>"
        + json_ld(
            {
                "@graph": [
                    {"@type": "Organization", "description": "The agency"},
                    {
                        "@type": ["Article"],
                        "description": "Costs",
                        "keywords": ["fish", "boats"],
                        "image": {"url": "/a.png"},
                        "audience": {"audienceType": "Anglers"},
                        "datePublished": "2025-04-09",
                        "dateModified": "2025-05-01",
                    },
                ]
            }
        ),
    ],
)
def test_each_vocabulary_gives_the_same_fields(source):
    page = extract(source)
    assert (page.description, page.keywords) == ("Costs", ["fish", "boats"])
    assert (page.audience, page.content_type) == ("Anglers", "Article")
    assert (page.image_url, page.published, page.updated) == (f"{SITE}/a.png", APRIL_9, MAY_1)


def test_custom_fields_are_lists():
    page = extract(tags({"searchgov_custom1": "North, South", "searchgov_custom3": "x"}))
    assert (page.custom1, page.custom2, page.custom3) == (["North", "South"], [], ["x"])


def test_lengths_are_bounded():
    many = ",".join(map(str, range(metadata.MAX_LIST_ITEMS + 1)))
    long = "x" * (html.MAX_DESCRIPTION_LENGTH + 1)
    page = extract(f"<title>{'word ' * 99}</title>" + tags({"description": long, "keywords": many}))
    assert page.title == " ".join(["word"] * (html.MAX_TITLE_LENGTH // 5))
    assert len(page.description) == html.MAX_DESCRIPTION_LENGTH
    assert len(page.keywords) == metadata.MAX_LIST_ITEMS


@pytest.mark.parametrize(
    ("source", "dates"),
    [
        ("<p>Text</p><footer>© 2026<p>Last updated: May 1, 2025</p></footer>", (None, None, "")),
        ('<p>Join us on <time datetime="2025-04-09">Wednesday</time></p>', (None, None, "")),
        (tags({"dc.date": "2099-01-01"}), (None, None, "")),
        (tags({"dc.issued": "n/a", "date": "2025-04-09"}), (APRIL_9, None, "date")),
        (
            '<time itemprop=dateModified datetime="2025-05-01">',
            (None, MAY_1, "schema:datemodified"),
        ),
        ("<p>Posted April 9, 2025<p><b>Last Updated:</b> May 1, 2025", (APRIL_9, MAY_1, "text")),
        ("<p>Posted April 9, 2025<p>Posted May 1, 2025", (None, None, "")),
    ],
)
def test_only_a_date_that_is_declared_as_the_pages_own_counts(source, dates):
    page = extract(source, headers={"last-modified": "Thu, 01 May 2025 00:00:00 GMT"})
    assert (page.published, page.updated, page.date_source) == dates


@pytest.mark.parametrize(
    "text",
    [
        "20250409",
        "2025/04/09",
        "4/9/25",
        "9 de abril de 2025",
        "Tue, 08 Apr 2025 20:00:00 EDT",
        "Wed, 04/09/2025 - 00:00",
        "1744156800",
    ],
)
def test_dates_are_read_in_their_usual_spellings(text):
    assert parse_date(text) == APRIL_9


@pytest.mark.parametrize(
    "text", ["", "May 4", "12", "0000-00-00", "1970-01-01T00:00:00Z", "2025-13-45", "9" * 30]
)
def test_what_is_no_date_gives_none(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    ("value", "directives"),
    [
        ("NOINDEX, follow", {"noindex", "follow"}),
        ("noindex nofollow", {"noindex", "nofollow"}),
        ("none", {"none", "noindex", "nofollow"}),
        ("otherbot: noindex, nofollow", set()),
        ("otherbot: nofollow, SearchGov: noindex", {"noindex"}),
        ("max-image-preview: none, noarchive", {"noarchive"}),
        ("unavailable_after: 25 Jun 2030 15:00:00 PST, noindex", {"noindex"}),
    ],
)
def test_only_robots_rules_that_bind_us_are_returned(value, directives):
    assert robots_directives(value) == directives


def test_noindex_is_obeyed_in_tags_and_headers():
    assert extract(tags({"ROBOTS": "noindex"})).noindex
    assert extract(tags({"robots": "index", "searchgov": "noindex"})).noindex
    assert extract("", headers={"x-robots-tag": "noindex"}).noindex
    assert not extract(tags({"googlebot": "noindex"})).noindex


@pytest.mark.parametrize(
    ("title", "encoding", "declaration", "content_type"),
    [
        ("Niño’s", "utf-8", "", "text/html"),
        ("Niño’s", "utf-16", "", "text/html; charset=iso-8859-1"),
        ("Niño’s", "cp1252", "", "text/html; charset=iso-8859-1"),
        ("Niño’s", "cp1252", '<?xml version="1.0" encoding="windows-1252"?>', ""),
        ("国際免許", "shift_jis", '<meta charset="Shift_JIS">', "text/html"),
        ("Niño’s", "utf-8", '<meta charset="nonsense">', "text/html; charset=nonsense"),
    ],
)
def test_any_declared_encoding_is_read(title, encoding, declaration, content_type):
    body = f"{declaration}<title>{title}</title>".encode(encoding)
    assert extract(body, headers={"content-type": content_type}).title == title
