from urllib.parse import urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexing.extract import links
from indexing.extract.links import Base
from tests.indexing.extract.pages import SITE, extract


def test_links_are_absolute_distinct_and_carry_their_best_text():
    page = extract(
        '<nav><a href="/menu#top">Menu</a></nav><a href="a.pdf">PDF</a>'
        '<a href=" a.pdf "><b>Flood</b> plan</a><a href="../z"><img alt="Map"></a>'
        '<iframe src="//maps.example.gov/"></iframe>'
    )
    assert page.links == [
        (f"{SITE}/menu", "Menu"),
        (f"{SITE}/x/y/a.pdf", "Flood plan"),
        (f"{SITE}/x/z", "Map"),
        ("https://maps.example.gov/", ""),
    ]


@pytest.mark.parametrize(
    "href",
    ["#top", "mailto:a@b.gov", "javascript:go()", "http://[", "http://a:b/", "/" + "a" * 2048],
)
def test_what_cannot_be_fetched_is_no_link(href):
    assert extract(f'<a href="{href}">x</a>').links == []


def test_nofollow_is_obeyed_on_a_link_and_on_a_page():
    assert extract('<a rel="external NoFollow" href="/a">x</a>').links == []
    assert extract('<meta name="robots" content="nofollow"><a href="/a">x</a>').links == []


def test_the_base_tag_is_honoured():
    page = extract('<base href="/"><link rel="Canonical" href="all"><a href="fees">Fees</a>')
    assert (page.links[0].url, page.canonical) == (f"{SITE}/fees", f"{SITE}/all")


def test_the_number_of_links_is_limited(monkeypatch):
    monkeypatch.setattr(links, "MAX_LINKS", 2)
    assert len(extract("<a href=a>a</a><a href=b>b</a><a href=c>c</a>").links) == 2


@pytest.mark.parametrize(
    ("content", "target"),
    [
        ("0; url=/new", f"{SITE}/new"),
        ("5;URL='new'", f"{SITE}/x/y/new"),
        ("0, /new", f"{SITE}/new"),
        ("30", ""),
        ("0; url=", ""),
        ("0; url=/x/y/", ""),
        ("900; url=/timed-out", ""),
    ],
)
def test_a_prompt_refresh_to_another_address_is_a_redirect(content, target):
    assert extract(f'<meta http-equiv="Refresh" content="{content}">').refresh_to == target


def test_a_refresh_for_browsers_without_javascript_is_no_redirect():
    source = '<noscript><meta http-equiv="refresh" content="0; url=/no-script"></noscript>'
    assert extract(source).refresh_to == ""


@given(
    st.sampled_from([SITE, f"{SITE}/", f"{SITE}/a/b?c=d/e"]),
    st.lists(st.sampled_from(["a", "b.html", "..", ".", "%20", "é"]), min_size=1).map("/".join),
    st.sampled_from(["{}", "/{}", "{}/", "{}?q=/../x", "?{}", "//example.gov/{}"]),
)
def test_shortcuts_resolve_as_the_standard_does(base, path, shape):
    assert Base(base).resolve(shape.format(path)) == urljoin(base, shape.format(path))
