"""Rich Text Format files."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from indexing.extract.documents.parts import Part

# striprtf skips footnotes and text boxes. Under a plain line break it reads them.
SKIPPED_TEXT = re.compile(r"(?:\\\*)?\\(?:footnote|shptxt|shpinst|shp)(?![a-z])")
HYPERLINK = re.compile(r'HYPERLINK\s+"([^"]+)"')
# striprtf takes pictures a character at a time.
PICTURE_DATA = re.compile(r"[0-9a-f]{64,}")


def read(body: bytes) -> Iterator[Part]:
    source = PICTURE_DATA.sub("", body.decode("cp1252", "ignore"))
    yield Part(
        title=_property(source, "title"),
        description=_property(source, "subject") or _property(source, "doccomm"),
        keywords=_property(source, "keywords"),
        created=_date(source, "creatim"),
        modified=_date(source, "revtim"),
        links=[(address, "") for address in HYPERLINK.findall(source)],
    )
    source = SKIPPED_TEXT.sub(r"\\line ", HYPERLINK.sub("", source))
    yield Part(text=_text(re.sub(r"\\(?:nest)?cell(?![a-z])", r"\\tab", source)))


def _text(source: str) -> str:
    text = rtf_to_text(source, errors="ignore")
    # RTF writes a character beyond the basic plane as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _property(source: str, name: str) -> str:
    value = re.search(rf"\{{\\{name}\b ?([^{{}}]*)\}}", source)
    code_page = re.search(r"\\ansicpg\d+", source)
    return _text(f"{{{code_page[0] if code_page else ''} {value[1]}}}") if value else ""


def _date(source: str, name: str) -> str:
    match = re.search(rf"\\{name}\s*\\yr(\d+)\s*\\mo(\d+)\s*\\dy(\d+)", source)
    return "{}-{:0>2}-{:0>2}".format(*match.groups()) if match else ""
