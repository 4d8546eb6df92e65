"""Everything that search needs from a web page."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote, urlsplit

from indexing.extract import metadata
from indexing.extract.dates import PUBLISHED_LABEL, UPDATED_LABEL, labelled_date
from indexing.extract.extracted import Download, Extracted, never
from indexing.extract.language import choose_language, main_language
from indexing.extract.links import find_base, find_canonical, find_links, refresh_target
from indexing.extract.main_content import main_content
from indexing.extract.markup import Element, decode, parse_html, text_of, tidy
from indexing.extract.metadata import Metadata, robots_directives
from indexing.fetch.robots import PRODUCT_TOKEN

MAX_TITLE_LENGTH = 300
MAX_DESCRIPTION_LENGTH = 1000
MAX_PLACEHOLDER_LENGTH = 200

_NO_TITLE = re.compile(
    r"(?:untitled(?: document| page)?|new page|document|title)?[\W\d]{0,2}", re.I
)
_PLACEHOLDER = re.compile(
    r"^\W*(?:loading|cargando|please wait)\W*$|\b(?:enable|requires?|turn on) javascript"
    r"|\bjavascript (?:is |must be )?(?:required|disabled|enabled)",
    re.IGNORECASE,
)
_EMPTY_APP = "//div[not(*)][@id='app' or @id='root' or @id='__next'][not(normalize-space())]"


def extract_html(download: Download, is_known: Callable[[str], bool] = never) -> Extracted:
    headers = download.headers
    root = parse_html(decode(download.body, headers.get("content-type", "")))
    meta = Metadata(root)
    base = find_base(root, download.url)
    rules = robots_directives(
        "\n".join([headers.get("x-robots-tag", ""), *meta.all("robots", PRODUCT_TOKEN)])
    )
    refresh_to = refresh_target(
        meta.first("refresh", limit=None) or headers.get("refresh", ""), base
    )
    page = Extracted(
        title=next((title for title in _titles(root, meta, download) if _is_title(title)), ""),
        description=meta.first(*metadata.DESCRIPTION, limit=MAX_DESCRIPTION_LENGTH),
        keywords=meta.items(*metadata.KEYWORDS, separators=",;"),
        image_url=base.resolve(meta.first(*metadata.IMAGE, limit=None)),
        audience=meta.first(*metadata.AUDIENCE),
        content_type=meta.first(*metadata.CONTENT_TYPE),
        custom1=meta.items("searchgov_custom1"),
        custom2=meta.items("searchgov_custom2"),
        custom3=meta.items("searchgov_custom3"),
        links=[] if "nofollow" in rules else find_links(root, base, is_known),
        canonical=find_canonical(root, base),
        refresh_to="" if refresh_to == download.url else refresh_to,
        noindex="noindex" in rules,
    )
    _add_text(page, root, download)
    _add_dates(page, meta)
    tags = (root.get("lang", ""), root.get("xml:lang", ""), *meta.all(*metadata.LANGUAGE))
    page.language = choose_language(
        next(filter(main_language, tags), headers.get("content-language", "")),
        download.url,
        f"{page.title} {page.body or page.description}",
        download.default_language,
    )
    return page


def _titles(root: Element, meta: Metadata, download: Download) -> Iterator[str]:
    """What the page could be called, best first."""
    tags = (tag for tag in root.iter("title") if next(tag.iterancestors("svg"), None) is None)
    title = next((text_of(tag, MAX_TITLE_LENGTH) for tag in tags), "")
    # The site's name alone tells no page from another.
    if title != meta.first("og:site_name"):
        yield title
    yield meta.first(*metadata.TITLE, limit=MAX_TITLE_LENGTH)
    for heading in (*root.iterfind(".//main//h1"), *root.iter("h1")):
        yield text_of(heading, MAX_TITLE_LENGTH)
    yield title
    yield tidy(download.link_text, MAX_TITLE_LENGTH)
    yield from (text_of(heading, MAX_TITLE_LENGTH) for heading in root.iter("h2"))
    address = urlsplit(download.url)
    name = re.sub(r"(?:/index)?(?:\.\w+)?/?$", "", address.path, count=1).rpartition("/")[2]
    yield tidy(re.sub("[-_]", " ", unquote(name)), MAX_TITLE_LENGTH)
    yield address.netloc


def _is_title(text: str) -> bool:
    return not _NO_TITLE.fullmatch(text)


def _add_text(page: Extracted, root: Element, download: Download) -> None:
    has_scripts = next(root.iter("script"), None) is not None
    page.body, page.has_main = main_content(root, download.keep_selector, download.drop_selector)
    if has_scripts and len(page.body) <= MAX_PLACEHOLDER_LENGTH:
        text = "\n".join(line for line in page.body.split("\n") if not _PLACEHOLDER.search(line))
        if not text or text != page.body or root.xpath(_EMPTY_APP):
            page.body, page.problem = text, "needs_javascript"
    elif not page.body:
        page.problem = "no_text"


def _add_dates(page: Extracted, meta: Metadata) -> None:
    page.published, published_source = meta.date(*metadata.PUBLISHED)
    page.updated, updated_source = meta.date(*metadata.UPDATED)
    page.date_source = updated_source or published_source
    if not page.date_source:
        page.published = labelled_date(page.body, PUBLISHED_LABEL)
        page.updated = labelled_date(page.body, UPDATED_LABEL)
        page.date_source = "text" if page.published or page.updated else ""
