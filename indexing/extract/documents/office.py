"""Word, Excel, PowerPoint and OpenDocument files, in their two containers."""

import io
import struct
from collections.abc import Iterator
from contextlib import suppress
from zipfile import ZipFile

import lxml.html
import office_oxide
import olefile
import xlrd
from lxml import etree

from indexing.extract.documents import limits
from indexing.extract.documents.parts import Part
from indexing.extract.documents.plain import parse_xml, xml_properties
from indexing.extract.filetypes import MIME_TYPES

ZIP_FOLDERS = {"word/": "docx", "xl/": "xlsx", "ppt/": "pptx"}
OLE_STREAMS = {
    "WordDocument": "doc",
    "PowerPoint Document": "ppt",
    "Workbook": "xls",
    "Book": "xls",
}
OPEN_DOCUMENT_TYPES = ("odt", "ods", "odp")
ODF_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"


def read_zip(body: bytes) -> Iterator[Part]:
    archive = ZipFile(io.BytesIO(body))
    file_type = _zip_type(archive)
    yield Part(file_type=file_type)
    if not file_type:
        return
    # An archive that understates its sizes meets the memory limit instead.
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNZIPPED_BYTES:
        yield Part(problem="too_large")
        return
    for name in {"docProps/core.xml", "meta.xml"}.intersection(archive.namelist()):
        with suppress(ValueError, etree.XMLSyntaxError):
            yield xml_properties(parse_xml(archive.read(name)))
    if file_type in OPEN_DOCUMENT_TYPES:
        yield from _read_open_document(archive)
    else:
        yield from _read_microsoft(body, file_type)


def _zip_type(archive: ZipFile) -> str:
    names = archive.namelist()
    if "mimetype" in names:
        declared = archive.open("mimetype").read(100).decode(errors="ignore")
        return next((t for t in OPEN_DOCUMENT_TYPES if declared.startswith(MIME_TYPES[t])), "")
    if "[Content_Types].xml" in names:
        for folder, file_type in ZIP_FOLDERS.items():
            if any(name.startswith(folder) for name in names):
                return file_type
    return ""


def read_ole(body: bytes) -> Iterator[Part]:
    container = olefile.OleFileIO(io.BytesIO(body))
    if container.exists("EncryptedPackage"):
        yield Part(problem="locked")
        return
    file_type = next((t for name, t in OLE_STREAMS.items() if container.exists(name)), "")
    yield Part(file_type=file_type)
    if file_type:
        with suppress(OSError, LookupError, ValueError, OverflowError):
            yield _ole_properties(container.get_metadata())
    if file_type == "xls":  # xlrd knows the older kinds of workbook too
        yield from _read_xls(body, container)
    elif file_type:
        yield from _read_microsoft(body, file_type)


def _ole_properties(metadata: olefile.OleMetadata) -> Part:
    code_page = (metadata.codepage or 1252) & 0xFFFF
    encoding = "mac_roman" if code_page == 10000 else f"cp{code_page}"

    def text(value: object) -> str:
        return value.decode(encoding, "ignore") if isinstance(value, bytes) else str(value or "")

    return Part(
        title=text(metadata.title),
        description=text(metadata.subject or metadata.comments),
        keywords=text(metadata.keywords),
        created=text(metadata.create_time),
        modified=text(metadata.last_saved_time),
    )


def _read_microsoft(body: bytes, file_type: str) -> Iterator[Part]:
    document = office_oxide.Document.from_bytes(body, file_type)  # type: ignore[arg-type]
    text = document.plain_text()
    if file_type == "xlsx":
        yield Part(text=text, heading=_sheet_heading(text))
        return
    yield Part(text=text)
    page = lxml.html.fragment_fromstring(document.to_html(), create_parent=True)
    for line_break in page.iter("br"):
        line_break.text = " "
    yield Part(
        heading=page.xpath("string((.//h1|.//h2)[count(preceding::p[normalize-space()]) < 3])"),
        links=[(link.get("href"), link.text_content()) for link in page.iterfind(".//a[@href]")],
    )


def _read_xls(body: bytes, container: olefile.OleFileIO) -> Iterator[Part]:
    book = xlrd.open_workbook(file_contents=body, ragged_rows=True, ignore_workbook_corruption=True)
    lines = []
    for sheet in book.sheets():
        lines.append(sheet.name)
        for row in sheet.get_rows():
            lines.append("\t".join(_cell_text(cell, book.datemode) for cell in row))
    text = "\n".join(lines)
    yield Part(text=text, heading=_sheet_heading(text))
    if container.exists("Workbook"):
        labels = _chart_labels(container.openstream("Workbook").read())
        yield Part(page=1, text="\n".join(dict.fromkeys(labels)))


def _chart_labels(workbook: bytes) -> Iterator[str]:
    """Charts keep their labels in records that xlrd skips."""
    start = 0
    while start + 4 < len(workbook):
        kind, size = struct.unpack_from("<HH", workbook, start)
        record = workbook[start + 4 : start + 4 + size]
        if kind == xlrd.biffh.XL_LABEL:
            yield xlrd.biffh.unpack_unicode(record, 6)
        start += 4 + size


def _cell_text(cell: xlrd.sheet.Cell, date_mode: int) -> str:
    if cell.ctype == xlrd.XL_CELL_DATE:
        with suppress(OverflowError):
            return str(xlrd.xldate_as_datetime(cell.value, date_mode).date())
    if cell.ctype == xlrd.XL_CELL_NUMBER:
        return f"{cell.value:.12g}"
    return cell.value if cell.ctype == xlrd.XL_CELL_TEXT else ""


def _sheet_heading(text: str) -> str:
    """The first row under the sheet's name, when it is one cell and so not column names."""
    rows = text.split("\n", 20)[1:20]
    first = next((row.strip() for row in rows if row.strip()), "")
    return "" if "\t" in first else first


def _read_open_document(archive: ZipFile) -> Iterator[Part]:
    manifest = "META-INF/manifest.xml"
    if manifest in archive.namelist() and b"encryption-data" in archive.read(manifest):
        yield Part(problem="locked")
        return
    content = parse_xml(archive.read("content.xml"))
    yield Part(text=_open_document_text(content))
    yield Part(
        heading=next(("".join(h.itertext()) for h in content.iter(f"{ODF_TEXT}h")), ""),
        links=[
            (link.get("{http://www.w3.org/1999/xlink}href", ""), "".join(link.itertext()))
            for link in content.iter(f"{ODF_TEXT}a")
        ],
    )
    if "styles.xml" in archive.namelist():  # holds the headers and footers
        yield Part(page=1, text=_open_document_text(parse_xml(archive.read("styles.xml"))))


def _open_document_text(root: etree._Element) -> str:
    # Deleted passages and the placeholders of fields are not the document.
    unread = ("tracked-changes", "note-citation", "page-number", "page-count", "sheet-name")
    etree.strip_elements(
        root,
        *("{*}binary-data", "{*}creator", "{http://purl.org/dc/elements/1.1/}date"),
        *(ODF_TEXT + name for name in unread),
        with_tail=False,
    )
    # Footnotes and comments go to the end, so that they do not split their sentences.
    for note in list(root.iter(f"{ODF_TEXT}note", "{*}annotation")):
        root[-1].extend(note)
    for gap in root.iter(f"{ODF_TEXT}s", f"{ODF_TEXT}tab", f"{ODF_TEXT}line-break"):
        gap.text = " "
    for paragraph in root.iter(f"{ODF_TEXT}p", f"{ODF_TEXT}h"):
        paragraph.text = "\n" + (paragraph.text or "")
        paragraph.tail = "\n" + (paragraph.tail or "")
    return "".join(
        text for part in root.iter("{*}body", "{*}master-styles") for text in part.itertext()
    )
