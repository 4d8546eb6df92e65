"""Choosing a title that tells a visitor what a file is."""

import re
from itertools import filterfalse

from indexing.extract.markup import tidy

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
# File names, paths, addresses, placeholders and the working names of drafts.
NOT_FOR_READERS = re.compile(
    rf"^microsoft (office )?\w+ - |{EXTENSION}$|^(https?:|file:|www\.|[a-z]:\\|\\\\|/)|^\S+@\S+$"
    r"|^untitled\b|^(no |presentation )?title$|\btitle (goes )?here\b"
    r"|_|(?-i: rev )|\bdraft final\b",
    re.I,
)
# A title needs one word besides these.
EMPTY_WORDS = frozenset(
    """
    a an the this that it of for to in as or and our your at on here click tap download downloads
    view open read see get print printable more link file files document documents doc docx pdf xls
    xlsx ppt pptx rtf csv txt xml word excel powerpoint microsoft adobe acrobat format version full
    text attachment now learn details available kb mb pp page pages no none null unknown new
    blank default normal template draft final copy presentation slide sheet book workbook layout
    scan scanned image img name subject insert enter goes type cover contents table
    aquí aqui haga clic descargar descargue ver archivo documento enlace más en el sin título
    presentación diapositiva hoja de english spanish español inglés
    """.split()  # noqa: SIM905
)


def choose_title(declared: str, link_text: str, heading: str, body: str, file_name: str) -> str:
    """The first that says something: the file's own title, link text, a heading, its name."""
    name = spell_out(file_name)
    candidates = (
        declared,
        FILE_NOTE.sub("", link_text),
        heading if len(heading) <= MAX_HEADING_CHARACTERS else "",
        _opening_line(body, name),
    )
    titles = (tidy(text, MAX_TITLE_CHARACTERS).strip(" :,-–|") for text in candidates)
    return next(filterfalse(is_junk, titles), tidy(name, MAX_TITLE_CHARACTERS))


def _opening_line(body: str, name: str) -> str:
    """The first line after any page number or scanner's specks, if it reads as a heading."""
    lines = body[:1000].split("\n")[:3]
    line = next((line for line in lines if _long_words(line)), "")
    if len(line) > MAX_HEADING_CHARACTERS or re.search(r"[a-z]{3}[.,;]$", line):
        return ""
    # It may be a letterhead. A name of several words, none of them in the line, is the safer bet.
    named = _long_words(name)
    return "" if len(named) > 1 and named.isdisjoint(_long_words(line)) else line


def _long_words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{4,}", text.lower())) - EMPTY_WORDS


def is_junk(title: str) -> bool:
    if NOT_FOR_READERS.search(title):
        return True
    if re.search(r"\b[A-Z]{1,3}-\d{1,4}\b|\d-[A-Z]{1,3}\b", title):  # a form: "I-9", "1040-ES"
        return False
    words = re.findall(r"[^\W\d_]{2,}|[^\W\d_\x00-\u02ff]", title.lower())
    is_code = len(title.split()) == 1 and re.search(r"\d{4}", title) is not None
    return is_code or EMPTY_WORDS.issuperset(words)


def spell_out(file_name: str) -> str:
    # Drupal adds "_0" to the name of a file that is uploaded twice.
    stem = re.sub(f"(_0)?{EXTENSION}$", "", file_name, flags=re.I)
    # The hyphen of a form number or a date stays: "i-9", "2026-01".
    words = tidy(re.sub(r"_-_|[_+]|(?<=[^\W\d]{3})-|-(?=[^\W\d]{3})", " ", stem))
    return words[:1].upper() + words[1:]
