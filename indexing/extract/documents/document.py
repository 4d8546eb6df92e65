"""Assembles what a parser process read into one result."""

import re
import unicodedata
from collections.abc import Iterator

from indexing.extract import filetypes
from indexing.extract.dates import parse_date
from indexing.extract.documents.parts import Part
from indexing.extract.documents.pool import pool
from indexing.extract.documents.titles import choose_title, is_junk, spell_out
from indexing.extract.extracted import Download, Extracted, Link, Problem
from indexing.extract.language import choose_language
from indexing.extract.links import MAX_LINK_TEXT, MAX_LINKS, Base
from indexing.extract.markup import tidy

MAX_PROPERTY_CHARACTERS = 1000
MAX_KEYWORDS = 50
DATA_TYPES = {"csv", "xml", "xls", "xlsx", "ods"}  # their first line is no heading

LIGATURE = re.compile("[\ufb00-\ufb06]")
SOFT_HYPHEN = re.compile("\xad[ \t]*\r?\n?")
# The private bullets of symbol fonts, unmapped glyphs, dot leaders and lines to write on.
FILLER = re.compile("[\\ue000-\\uf8ff\\ufffc-\\uffff]|(?:[._…=-] ?){5,}")
LETTER_OR_DIGIT = re.compile(r"[^\W_]")
PRINTED_ADDRESS = re.compile(r"https?://[^\s<>\"“”()\[\]]+[\w/]")


def extract_document(download: Download, kind: str) -> Extracted:
    """Read a download that `filetypes.sniff` found to be of this kind."""
    if download.too_large:
        parts = [Part(problem="too_large")]
    else:
        parts = pool.parse(kind, download.body, download.headers.get("content-type", ""))
    found = Part(file_type=_presumed_type(download, kind))
    for part in parts:
        found.update(part)
    if not (file_type := found["file_type"]):
        return Extracted(file_type="", mime_type=filetypes.declared_mime_type(download))

    # A later reading of a page, from its scan, replaces the earlier one.
    pages = {part.get("page", 0): part["text"] for part in parts if part.get("text")}
    body = mend("\n".join(pages[number] for number in sorted(pages)))
    link_text = _one_line(download.link_text)
    file_name = _one_line(filetypes.file_name(download))
    title = choose_title(
        _one_line(found.get("title", "")),
        link_text,
        _one_line(found.get("heading", "")),
        "" if file_type in DATA_TYPES else body,
        file_name,
    )
    description = _one_line(found.get("description", ""))
    keywords = [_one_line(word) for word in re.split("[,;\r\n]", found.get("keywords", ""))]
    if not body:  # its other names are all that it can be found by
        keywords[:0] = [name for name in (link_text, spell_out(file_name)) if name != title]
    published = parse_date(found.get("created", ""))
    updated = parse_date(found.get("modified", ""))
    return Extracted(
        title=title,
        description="" if description == title or is_junk(description) else description,
        keywords=list(dict.fromkeys(filter(None, keywords)))[:MAX_KEYWORDS],
        body=body,
        language=_language(download, found, body or title),
        file_type=file_type,
        mime_type=filetypes.MIME_TYPES[file_type],
        published=published,
        updated=updated,
        date_source="document properties" if published or updated else "",
        links=list(_links(parts, body, download.url))[:MAX_LINKS],
        problem=_problem(found, body),
    )


def _presumed_type(download: Download, kind: str) -> str:
    """The type of a file until a parser has seen inside it, which it may never do."""
    if kind in filetypes.MIME_TYPES:
        return kind
    claimed = filetypes.claimed_type(download)
    return claimed if claimed in filetypes.OFFICE_TYPES else ""


def _language(download: Download, found: Part, text: str) -> str:
    # A file's own tag is often just its author's locale, and a wrong language hides the file. So
    # the words of a tagged file decide, and without clear ones it has the crawler's language.
    assumed = download.default_language if found.get("language") else ""
    declared = download.headers.get("content-language") or assumed
    return choose_language(declared, download.url, text, download.default_language)


def _problem(found: Part, body: str) -> Problem:
    """A file that was read only as far as a limit has both text and the problem "too_large"."""
    problem = found.get("problem", "no_text")
    return "" if body and problem != "too_large" else problem


def mend(text: str) -> str:
    """Mend broken words, and keep only the lines that say something."""
    text = LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    lines = map(tidy, FILLER.sub(" ", SOFT_HYPHEN.sub("", text)).splitlines())
    return unicodedata.normalize("NFC", "\n".join(filter(LETTER_OR_DIGIT.search, lines)))


def _one_line(text: str, limit: int = MAX_PROPERTY_CHARACTERS) -> str:
    return tidy(mend(text), limit)


def _links(parts: list[Part], body: str, own_url: str) -> Iterator[Link]:
    base = Base(own_url)
    texts: dict[str, str] = {}
    for address, text in (link for part in parts for link in part.get("links", [])):
        texts[address] = texts.get(address) or text
    # A printed address may be cut by the end of its line, so live links are trusted first.
    for address in [] if texts else PRINTED_ADDRESS.findall(body):
        texts[address] = ""
    for address, text in texts.items():
        if (url := base.resolve(address)) not in ("", own_url):
            yield Link(url, _one_line(text, MAX_LINK_TEXT))
