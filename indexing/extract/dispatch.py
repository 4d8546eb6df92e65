"""The one way into extraction."""

from indexing.extract import filetypes
from indexing.extract.documents.document import extract_document
from indexing.extract.extracted import Download, Extracted
from indexing.extract.html import extract_html
from indexing.extract.large_html import LARGE_BYTES, extract_large_html
from indexing.extract.metadata import robots_directives


def extract(download: Download) -> Extracted:
    """Read any download. Safe in threads; bad content sets `problem` and never raises."""
    kind = filetypes.sniff(download)
    if kind == "html":
        is_large = len(download.body) > LARGE_BYTES
        return extract_large_html(download) if is_large else extract_html(download)
    if not kind:
        return Extracted(file_type="", mime_type=filetypes.declared_mime_type(download))
    document = extract_document(download, kind)
    directives = robots_directives(download.headers.get("x-robots-tag", ""))
    document.noindex = "noindex" in directives
    if "nofollow" in directives:
        document.links = []
    return document
