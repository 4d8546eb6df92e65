"""Choosing a title that tells a visitor what a file is."""

import re
from collections.abc import Iterable

MAX_TITLE_CHARACTERS = 250
MAX_HEADING_CHARACTERS = 160

EXTENSION = (
    r"\.(pdf|do[ct][xm]?|xls[xm]?|pp[ts]x?|od[tsp]|rtf|txt|csv|xml|indd|qx[dp]|wpd|pub|ai|eps|psd?"
    r"|tiff?|jpe?g|png|html?|tmp|p65|pmd|cdr|dwg|mxd|vsd|fm)"
)
FORMAT = r"(pdf|docx?|xlsx?|pptx?|rtf|csv|txt)"
# "(PDF)", "(12 pp, 2.1 MB, About PDF)", " - PDF", "[Word, 30 KB]"
FILE_NOTE = re.compile(
    rf"[(\[](?=[^()\[\]]*(\b{FORMAT}|\d ?([kmg]i?b|pp|pg|pages)|\bopens in)\b)[^()\[\]]*[)\]]"
    rf"|\((word|excel)\)|\s[-–|]\s*{FORMAT}$",
    re.I,
)
MADE_BY_SOFTWARE = re.compile(
    rf"^microsoft (office )?\w+ - |{EXTENSION}$|^(https?:|file:|www\.|[a-z]:\\|\\\\|/)"
    r"|^\S*_\S*$|^untitled\b|^\S+@\S+$",
    re.I,
)
# A title needs one word besides these.
EMPTY_WORDS = frozenset(
    """
    a an the this that it of for to in as or and our your at on here click tap download downloads
    view open read see get print printable more link file files document documents doc docx pdf xls
    xlsx ppt pptx rtf csv txt xml word excel powerpoint microsoft adobe acrobat format version full
    text attachment now learn details available kb mb pp page pages title no none null unknown new
    blank default normal template draft final copy presentation slide sheet book workbook layout
    scan scanned image img name subject insert enter goes type cover contents table
    aquí aqui haga clic descargar descargue ver archivo documento enlace más en el sin título
    presentación diapositiva hoja de english spanish español inglés
    """.split()  # noqa: SIM905
)


def choose_title(declared: str, link_text: str, headings: Iterable[str], file_name: str) -> str:
    """The first that says something: the file's own title, link text, a heading, its name."""
    candidates = [
        declared,
        FILE_NOTE.sub("", link_text[: MAX_TITLE_CHARACTERS * 2]),
        *(heading for heading in headings if len(heading) <= MAX_HEADING_CHARACTERS),
    ]
    for candidate in candidates:
        title = " ".join(candidate.split()).strip(" :,-–|")
        if not is_junk(title):
            return title[:MAX_TITLE_CHARACTERS].rstrip()
    return _spell_out(file_name)[:MAX_TITLE_CHARACTERS]


def is_junk(title: str) -> bool:
    if MADE_BY_SOFTWARE.search(title):
        return True
    if re.search(r"\b[A-Z]{1,4}-\d", title):  # a form number, such as "I-9"
        return False
    words = re.findall(r"[^\W\d_]{2,}|[^\W\d_\x00-\u02ff]", title.lower())
    is_code = " " not in title and len(re.findall(r"\d", title)) > 3
    return is_code or EMPTY_WORDS.issuperset(words)


def _spell_out(file_name: str) -> str:
    stem = re.sub(f"{EXTENSION}$", "", file_name, flags=re.I)
    # The hyphen of a form number or a date stays: "i-9", "2026-01".
    words = re.sub(r"[_+\s]+|(?<=[^\W\d]{3})-|-(?=[^\W\d]{3})", " ", stem).strip()
    return words[:1].upper() + words[1:]
