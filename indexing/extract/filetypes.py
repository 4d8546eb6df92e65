"""What kind of file a download is. Its bytes decide; its name and headers only break ties."""

import re
from email.message import Message
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from indexing.extract.extracted import Download
from indexing.extract.markup import decode

MIME_TYPES = {
    "pdf": "application/pdf",
    "doc": "application/msword",
    "xls": "application/vnd.ms-excel",
    "ppt": "application/vnd.ms-powerpoint",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    "odt": "application/vnd.oasis.opendocument.text",
    "ods": "application/vnd.oasis.opendocument.spreadsheet",
    "odp": "application/vnd.oasis.opendocument.presentation",
    "rtf": "application/rtf",
    "txt": "text/plain",
    "csv": "text/csv",
    "xml": "application/xml",
}
# Office files share two containers. Only a parser process looks inside them.
CONTAINERS = {b"PK\x03\x04": "zip", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": "ole"}
OFFICE_TYPES = {"doc", "xls", "ppt", "docx", "xlsx", "pptx", "odt", "ods", "odp"}

SNIFFED_BYTES = 4096
HTML_MIME_TYPES = {"text/html", "application/xhtml+xml"}
VAGUE_MIME_TYPE = re.compile(r"^$|text/plain|octet-stream|download|unknown")
# Text that is meant for programs, and that servers often label as plain text.
CODE_EXTENSIONS = {"css", "js", "mjs", "json", "geojson", "map", "ics", "svg", "ps", "eps"}
# Feeds, sitemaps, drawings, map layers, schemas and style sheets.
NOT_DOCUMENT_ROOTS = {
    *("rss", "feed", "rdf", "opml", "urlset", "sitemapindex", "rsd", "opensearchdescription"),
    *("svg", "kml", "gpx", "schema", "stylesheet"),
}
HTML_ROOTS = {"html", "head", "body", "meta", "script", "div", "p", "h1", "main"}

PDF_START = re.compile(rb"%PDF-\d\.\d\s*(%|\d+\s+\d+\s+obj)")
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
XML_PROLOG = re.compile(r"<\?.*?\?>|<!--.*?(-->|$)|<!(?!doctype html)[^>]*>|\]>", re.S | re.I)
ROOT_ELEMENT = re.compile(r"\s*<(?:!doctype )?(?:[\w.-]+:)?([\w.-]+)[\s/>]", re.I)


def sniff(download: Download) -> str:
    """Give "html", a container, a key of MIME_TYPES, or "" for what we do not index."""
    start = download.body[:SNIFFED_BYTES]
    for signature, container in CONTAINERS.items():
        if start.startswith(signature):
            return container
    # Download scripts sometimes print a blank line or a warning before the file.
    if start.lstrip().startswith(b"%PDF-") or PDF_START.search(start):
        return "pdf"
    if start.lstrip().startswith(b"{\\rtf"):
        return "rtf"
    return _type_of_text(decode(start, download.headers.get("content-type", "")), download)


def _type_of_text(text: str, download: Download) -> str:
    mime_type = declared_mime_type(download)
    first_tag = ROOT_ELEMENT.match(XML_PROLOG.sub("", text))
    root = first_tag[1].lower() if first_tag else ""
    if root == "html":
        return "html"
    if root in NOT_DOCUMENT_ROOTS or len(CONTROL_CHARACTER.findall(text)) > len(text) / 50:
        return ""
    if mime_type in HTML_MIME_TYPES:
        return "html"
    if root and (text.lstrip().startswith("<?xml") or mime_type.endswith("xml")):
        return "xml"
    if root in HTML_ROOTS:
        return "html"
    claimed = claimed_type(download)
    # A picture may open with pages of readable metadata, but never with a readable header.
    if not claimed or CONTROL_CHARACTER.search(text[:64]):
        return ""
    return claimed if claimed in ("csv", "xml") else "txt"


def claimed_type(download: Download) -> str:
    """The document type that the file's name or the server claims, if any."""
    extension = _extension(download)
    mime_type = declared_mime_type(download)
    if extension in MIME_TYPES:
        return extension
    if extension in CODE_EXTENSIONS:
        return ""
    if VAGUE_MIME_TYPE.search(mime_type) or mime_type == "text/markdown":
        return "txt" if mime_type.startswith("text/") or not extension else ""
    return next((name for name, known in MIME_TYPES.items() if known == mime_type), "")


def declared_mime_type(download: Download) -> str:
    return download.headers.get("content-type", "").partition(";")[0].strip().lower()


def file_name(download: Download) -> str:
    """The name that a browser would save the file under."""
    message = Message()
    message["content-disposition"] = " ".join(
        download.headers.get("content-disposition", "").split()
    )
    return PurePosixPath(unquote(message.get_filename() or urlsplit(download.url).path)).name


def _extension(download: Download) -> str:
    return PurePosixPath(file_name(download)).suffix[1:].lower()
