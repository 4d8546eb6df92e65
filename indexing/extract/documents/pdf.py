"""PDF files: properties, text, links, the heading of the first page, and scans."""

import ctypes
import io
import math
import re
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import groupby
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from indexing.extract.documents import limits
from indexing.extract.documents.parts import Part
from indexing.extract.documents.titles import is_junk

# What a form shows in place of itself in every viewer but Adobe's.
VIEWER_NOTICE = re.compile(
    r"If this message is not eventually replaced|requires Adobe Reader \d+ or higher"
    r"|open this PDF portfolio in|To view the full contents of this document, you need a later",
    re.I,
)
MAX_NOTICE_CHARACTERS = 1500
DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?([+-]\d\d'?\d\d)?)?")
# A line runs on when it fills the column without ending a sentence, or the next is lower case.
WRAPPED_LINE = re.compile(r"(?<=[^\n]{60}[^\n.:?!])\n(?=[\w(])|\n(?=[a-zà-ÿ])")
HEADING_SEARCH_CHARACTERS = 3000
HEADING_SIZE_RATIO = 1.1
MAX_STAMP_CHARACTERS = 80  # a scanned page may carry a typed page number or filing stamp
MIN_SCAN_COVERAGE = 0.3
OCR_PIXELS = 2600  # on the longer side: about 240 dots an inch on letter paper


def read(body: bytes) -> Iterator[Part]:
    with closing(pdfium.PdfDocument(body[body.find(b"%PDF-") :])) as document:
        yield _properties(document)
        scans = []
        for number in range(len(document)):
            with suppress(pdfium.PdfiumError), closing(document[number]) as page:
                part = _read_page(document, page, number)
                if _is_scan(page, part.get("text", "")):
                    scans.append(number)
                yield part
        # Scans come last, so that they never use up the time of typed pages.
        if shutil.which("tesseract"):
            yield from _read_scans(document, scans)


def _properties(document: pdfium.PdfDocument) -> Part:
    def value(name: bytes) -> str:
        return _string(raw.FPDF_GetMetaText, document, name, encoding="utf-16-le")

    return Part(
        title=value(b"Title"),
        description=value(b"Subject"),
        keywords=value(b"Keywords"),
        language=_string(raw.FPDFCatalog_GetLanguage, document, encoding="utf-16-le"),
        created=_iso_date(value(b"CreationDate")),
        modified=_iso_date(value(b"ModDate")),
    )


def _string(getter: Callable[..., int], *arguments: Any, encoding: str) -> str:
    """Call a PDFium getter twice: for the size of its answer, then for the answer."""
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * size)()
    getter(*arguments, buffer, size)
    return bytes(buffer).decode(encoding, "ignore").rstrip("\0")


def _iso_date(text: str) -> str:
    if not (match := DATE.match(text)):
        return text
    return "{}-{}-{}T{}:{}:{}".format(*match.groups("00")) + (match[7] or "").replace("'", ":")


def _read_page(document: pdfium.PdfDocument, page: pdfium.PdfPage, number: int) -> Part:
    letters = page.get_textpage()
    text = letters.get_text_range()
    if len(text) < MAX_NOTICE_CHARACTERS and VIEWER_NOTICE.search(" ".join(text.split())):
        return Part()
    part = Part(page=number, text=_paragraphs(text), links=list(_links(document, page, letters)))
    if number == 0:
        part["heading"] = _heading(letters)
    return part


def _paragraphs(text: str) -> str:
    # PDFium joins a word that was hyphenated at the end of a line, and marks the place. Before a
    # capital or a digit, or after a digit, the hyphen belongs to the word: "non-EPA", "I-9".
    text = re.sub(r"[\x02\ufffe](?=[A-Z\d])|(?<=\d)[\x02\ufffe]", "-", text)
    text = re.sub(r"[\x02\ufffe]|\xad\s*", "", text)
    return WRAPPED_LINE.sub(" ", "\n".join(line.strip() for line in text.splitlines()))


def _links(
    document: pdfium.PdfDocument, page: pdfium.PdfPage, letters: pdfium.PdfTextPage
) -> Iterator[tuple[str, str]]:
    position, link, box = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, link):
        action = raw.FPDFLink_GetAction(link)
        if address := _string(raw.FPDFAction_GetURIPath, document, action, encoding="utf-8"):
            raw.FPDFLink_GetAnnotRect(link, box)
            yield address, letters.get_text_bounded(box.left, box.bottom, box.right, box.top)


def _heading(letters: pdfium.PdfTextPage) -> str:
    """The first run of words in the largest type, if that is larger than the body's."""
    lines = list(_sized_lines(letters))
    characters: Counter[int] = Counter()
    for size, text in lines:
        characters[size] += len(text)
    runs = [
        (size, _paragraphs("\n".join(text for _, text in run)))
        for size, run in groupby(lines, key=lambda line: line[0])
    ]
    runs = [(size, text) for size, text in runs if not is_junk(text)]
    if not runs:
        return ""
    size, text = max(runs, key=lambda run: run[0])
    is_cover = characters.total() < 400
    stands_out = size > characters.most_common(1)[0][0] * HEADING_SIZE_RATIO
    return text if stands_out or (is_cover and len(characters) > 1) else ""


def _sized_lines(letters: pdfium.PdfTextPage) -> Iterator[tuple[int, str]]:
    count = min(letters.count_chars(), HEADING_SEARCH_CHARACTERS)
    text = "".join(chr(raw.FPDFText_GetUnicode(letters, index)) for index in range(count))
    matrix = raw.FS_MATRIX()
    for line in re.finditer(r"\S[^\r\n]*", text):
        raw.FPDFText_GetMatrix(letters, line.start(), matrix)
        size = raw.FPDFText_GetFontSize(letters, line.start()) * math.hypot(matrix.c, matrix.d)
        yield round(size), line[0]


def _is_scan(page: pdfium.PdfPage, text: str) -> bool:
    if len(text) > MAX_STAMP_CHARACTERS:
        return False
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > (math.prod(page.get_size()) * MIN_SCAN_COVERAGE if text.strip() else 0)


def _read_scans(document: pdfium.PdfDocument, numbers: list[int]) -> Iterator[Part]:
    deadline = time.monotonic() + limits.MAX_OCR_SECONDS
    for number in numbers:
        if time.monotonic() > deadline:
            yield Part(problem="too_large")
            return
        picture = io.BytesIO()
        with closing(document[number]) as page:
            bitmap = page.render(scale=OCR_PIXELS / max(page.get_size()), grayscale=True)
            bitmap.to_pil().save(picture, "PPM")
        result = subprocess.run(
            ["tesseract", "stdin", "stdout"], input=picture.getvalue(), capture_output=True
        )
        text = re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", result.stdout.decode(errors="ignore"))
        yield Part(page=number, text=_paragraphs(text))
