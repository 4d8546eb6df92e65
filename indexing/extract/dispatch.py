"""The one way into extraction."""

from collections.abc import Callable

from indexing.extract import filetypes
from indexing.extract.documents.document import extract_document
from indexing.extract.extracted import Download, Extracted, never
from indexing.extract.html import extract_html
from indexing.extract.large_html import LARGE_BYTES, extract_large_html
from indexing.extract.metadata import robots_directives


def extract(download: Download, is_known: Callable[[str], bool] = never) -> Extracted:
    """Read any download. Safe in threads; bad content sets `problem` and never raises.

    Links for which `is_known` holds may be left out: most of a page's are its site's menus.
    """
    kind = filetypes.sniff(download)
    if kind == "html":
        is_large = len(download.body) > LARGE_BYTES
        return extract_large_html(download) if is_large else extract_html(download, is_known)
    if not kind:
        return Extracted(file_type="", mime_type=filetypes.declared_mime_type(download))
    document = extract_document(download, kind)
    directives = robots_directives(download.headers.get("x-robots-tag", ""))
    document.noindex = "noindex" in directives
    if "nofollow" in directives:
        document.links = []
    return document
