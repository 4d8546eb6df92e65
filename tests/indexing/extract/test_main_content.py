import pytest
from cssselect import SelectorError
from hypothesis import given
from hypothesis import strategies as st

from indexing.extract.main_content import compile_selector
from tests.indexing.extract.pages import extract

CONTENT = "<h1>Fees</h1><p>A permit costs $5.</p>"
TEXT = "Fees\nA permit costs $5."
LINKS = '<li><a href="/passports">Passports</a></li><li><a href="/visas">Visas</a></li>'
MENUS = [
    "<nav>Passports</nav>",
    '<div role="navigation">Passports</div>',
    f'<ul class="usa-sidenav">{LINKS}</ul>',
    f'<div id="leftNav"><h2>In this section</h2><ul>{LINKS}</ul></div>',
    f"<aside><ul>{LINKS}</ul></aside>",
    '<div class="menu"><a href="/passports">Passports</a></div>',
    '<ol class="breadcrumb"><li>Passports</li></ol>',
    '<p><a href="/">Home</a> &gt; <a href="/passports">Passports</a></p>',
    f'<ul><li><a href="/">Start</a></li>{LINKS}</ul>',
    '<a href="#content">Skip to main content</a>',
    '<div id="footer">Passports are issued elsewhere. This site is run by the parks office.</div>',
    "<footer>© 2026</footer>",
]


@pytest.mark.parametrize("menu", MENUS)
@pytest.mark.parametrize(
    "layout", ["{0}<main>{1}</main>", "<main>{0}{1}</main>", "<body>{0}{1}", "<body>{1}{0}"]
)
def test_menus_are_not_text_wherever_they_stand(layout, menu):
    assert extract(layout.format(menu, CONTENT)).body == TEXT


@pytest.mark.parametrize(
    "source",
    [
        f"<table><tr><td><ul>{LINKS}</ul></td><td>{CONTENT}</td></tr></table>",
        f"<header>Parks for all<ul>{LINKS}</ul></header>{CONTENT}",
        f'<div id="header"><h1><a href="/">Parks</a></h1></div><ul>{LINKS}</ul>{CONTENT}',
        f'{CONTENT}<p><a href="/a">Jobs</a> | <a href="/b">Visas</a> | <a href="/c">Help</a></p>',
        f'<body class="has-footer"><div class="with-sidebar"><form>{CONTENT}</form></div>',
        f"<nav><ul>{LINKS}</ul>{CONTENT}",
        f"<html><body></body></html>{CONTENT}",
        "<font>" * 400 + CONTENT,
    ],
)
def test_content_is_found_on_pages_with_no_landmarks(source):
    page = extract(source)
    assert (page.body, page.has_main) == (TEXT, False)


def test_a_sites_name_in_the_header_does_not_shelter_its_menu():
    page = extract(f"<header><h1>Parks</h1><ul>{LINKS}</ul></header><h2>Fees</h2><p>$5</p>")
    assert "Passports" not in page.body


@pytest.mark.parametrize("layout", ["<main>{}</main>", "<body>{}"])
@pytest.mark.parametrize(
    "part",
    [
        '<button aria-expanded="false">More</button><div hidden>Passports</div>',
        '<details><summary>More</summary><p style="display:none">Passports</p></details>',
        f"<ul>{LINKS}</ul>",
        '<ul><li><a href="https://a.gov/">Passports</a><li><a href="https://b.gov/">Visas</a></ul>',
        '<p><a href="/en.pdf">Passports form</a> | <a href="/es.pdf">Spanish</a></p>',
        '<div class="lunch-menu">Passports to flavour: soup</div>',
        '<aside>Passports are issued until noon. <a href="/hours">Hours</a></aside>',
        '<div class="usa-card__header"><a href="/passports">Passports</a></div>',
        '<h2 id="footer-rules">Passports</h2>',
        "<noscript>Passports</noscript>",
    ],
)
def test_content_that_is_hidden_or_resembles_a_menu_is_kept(layout, part):
    assert "Passports" in extract(layout.format(CONTENT + part)).body


def test_words_are_parted_as_a_reader_sees_them():
    page = extract(
        "<main><p><b>P</b>er\xadmit<sup>1</sup>\n fees<br>rise<script>x</script><!-- y -->.</p>"
        "<table><tr><td>Tent<td>$5</table><span>Phone</span><span>Fax</span></main>"
    )
    assert page.body == "Permit 1 fees\nrise.\nTent\n$5\nPhone Fax"


def test_links_that_are_never_closed_do_not_each_read_the_whole_page():
    page = extract("".join(f"<a href=/{n}><div>w " for n in range(1000)) + "<b>end</b>" * 5000)
    assert len(page.links) == 1000
    assert page.body.endswith("end")


def test_selectors_keep_and_drop_text_but_not_links():
    source = '<main>Promotion</main><div id="c">Fees <a class="ad" href="/b">Buy</a>rise</div>'
    page = extract(source, keep_selector="#c, #c a", drop_selector=".ad")
    assert page.body == "Fees rise"
    assert [link.text for link in page.links] == ["Buy"]


def test_a_keep_selector_that_matches_nothing_loses_nothing():
    assert extract(f'<div role="main">{CONTENT}</div>x', keep_selector="#gone").body == TEXT


@pytest.mark.parametrize("selector", ["div >", "a::before", "svg|a", "a:unknown"])
def test_an_unusable_selector_is_refused_when_compiled(selector):
    with pytest.raises(SelectorError):
        compile_selector(selector)


@pytest.mark.parametrize(
    ("source", "problem", "body"),
    [
        ("", "no_text", ""),
        ('<nav>Menu</nav><img src="a.png">', "no_text", ""),
        ("<noscript>Enable JavaScript.</noscript><script src=a></script>", "needs_javascript", ""),
        ("<main>Loading…</main><script src=a></script>", "needs_javascript", ""),
        ('<h1>Map</h1><div id="app"></div><script src=a></script>', "needs_javascript", "Map"),
        ("<main>Closed today.</main><script src=a></script>", "", "Closed today."),
    ],
)
def test_a_page_without_text_says_why(source, problem, body):
    page = extract(source)
    assert (page.problem, page.body) == (problem, body)


TAGS = [
    "main",
    "nav",
    "h1",
    "a",
    "div",
    "ul",
    "li",
    "title",
    "table",
    "td",
    "script",
    "header",
    "noscript",
    "html",
    "body",
    "svg",
]
PIECES = [f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")]
PIECES += ['<a href="', '<base href="', '<meta name=description content="', '">', "&#0;", "//["]


@given(st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=6), max_size=30))
def test_any_bytes_give_a_titled_page_that_can_be_stored(pieces):
    page = extract(b"".join(pieces))
    texts = [
        page.title,
        page.description,
        page.body,
        *(part for link in page.links for part in link),
    ]
    assert page.title
    assert b"\0" not in "".join(texts).encode()
