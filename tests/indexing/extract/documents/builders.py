"""Small documents, built in memory."""

import io
import zipfile

import pypdfium2 as pdfium

from indexing.extract.dispatch import extract
from indexing.extract.extracted import Download

PROSE = "Residents of the flood plain may apply for help with sandbags, pumps and repairs."
OPC = "http://schemas.openxmlformats.org/package/2006"
OOXML = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def read(body, path="/files/88213.pdf", mime_type="application/octet-stream", headers=(), **more):
    headers = {"content-type": mime_type, **dict(headers)}
    return extract(Download(f"https://agency.example{path}", body, headers, **more))


def pdf(*pages, info="", link="", trailer=""):
    """Each page is a list of lines; a line is a string, or a font size and a string."""
    font = "<</Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>"]
    objects += [f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>", f"<<{info}>>"]
    notes = f"<</Subtype/Link/Rect[30 700 600 740]/A<</S/URI/URI({link})>>>>" if link else ""
    for lines in pages:
        sized = [(12, line) if isinstance(line, str) else line for line in lines]
        shown = "".join(f"/F {size} Tf ({text}) Tj 0 -28 Td " for size, text in sized)
        stream = f"BT 40 720 Td {shown}ET"
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<</F{font}>>>>/Annots[{notes}]>>"
        )
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    text = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{text}trailer\n<</Root 1 0 R/Info 3 0 R{trailer}>>\n%%EOF".encode("cp1252")


def scan(*pages):
    """A PDF that holds only pictures of these pages."""
    pictures = [
        page.render(scale=2).to_pil().convert("L") for page in pdfium.PdfDocument(pdf(*pages))
    ]
    file = io.BytesIO()
    pictures[0].save(file, "PDF", save_all=True, append_images=pictures[1:], resolution=144)
    return file.getvalue()


def archive(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return file.getvalue()


def docx(text, properties="", link="https://agency.example/", extra=()):
    def relation(kind, target, mode="Internal"):
        return (
            f'<Relationships xmlns="{OPC}/relationships"><Relationship Id="r1" '
            f'Type="{OOXML}/{kind}" Target="{target}" TargetMode="{mode}"/></Relationships>'
        )

    return archive(
        {
            "[Content_Types].xml": f'<Types xmlns="{OPC}/content-types"/>',
            "_rels/.rels": relation("officeDocument", "word/document.xml"),
            "word/_rels/document.xml.rels": relation("hyperlink", link, "External"),
            "word/document.xml": (
                f'<w:document xmlns:r="{OOXML}" '
                'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>'
                f'<w:p><w:hyperlink r:id="r1"><w:r><w:t>{text}</w:t></w:r></w:hyperlink></w:p>'
                "</w:body></w:document>"
            ),
            "docProps/core.xml": f"<coreProperties>{properties}</coreProperties>",
            **dict(extra),
        }
    )


def odt(content, extra=()):
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": (
                '<document xmlns="urn:oasis:names:tc:opendocument:xmlns:text:1.0">'
                f"<body>{content}</body></document>"
            ),
            **dict(extra),
        }
    )
