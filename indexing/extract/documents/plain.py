"""Plain text, CSV and XML files."""

from collections.abc import Iterator

from lxml import etree

from indexing.extract.documents.parts import Part
from indexing.extract.markup import decode


def read_text(body: bytes, content_type: str) -> Iterator[Part]:
    yield Part(text=decode(body, content_type))


def read_xml(body: bytes) -> Iterator[Part]:
    root = parse_xml(body)
    yield xml_properties(root)
    yield Part(text="\n".join(root.itertext()))


def parse_xml(body: bytes) -> etree._Element:
    parser = etree.XMLParser(
        recover=True, resolve_entities=False, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(body.lstrip(), parser)
    if root is None:
        raise ValueError("There is no XML element")
    return root


def xml_properties(root: etree._Element) -> Part:
    """Read Dublin Core and its like, which Office and OpenDocument files use too."""

    def first(*names: str) -> str:
        values = (root.findtext(f".//{{*}}{name}", "").strip() for name in names)
        return next(filter(None, values), "")

    return Part(
        title=first("title"),
        description=first("description", "abstract", "subject"),
        keywords=",".join(word.text or "" for word in root.iter("{*}keyword", "{*}keywords")),
        language=first("language"),
        created=first("created", "creation-date"),
        modified=first("modified", "date"),
    )
