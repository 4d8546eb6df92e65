"""A page's language: what it declares, unless its address and words say otherwise."""

import re
from collections import Counter
from urllib.parse import urlsplit

SAMPLE_LENGTH = 1500
# The text alone overrules a tag with this many clues, and this many times the tag's own.
CLEAR_CLUES = 12
CLEAR_RATIO = 6

# Other ways to name a language in a tag or a folder.
_NAMES = {
    "en": "eng english",
    "es": "spa sp spanish espanol español espa%c3%b1ol",
    "fr": "fra fre french francais français",
    "de": "deu ger german deutsch",
    "pt": "por portuguese portugues",
    "it": "ita italian italiano",
    "vi": "vie vietnamese",
    "tl": "tgl fil tagalog filipino",
    "ht": "hat creole kreyol",
    "zh": "zho chi cmn yue chinese",
    "ja": "jpn jp japanese",
    "ko": "kor korean",
    "ru": "rus russian",
    "ar": "ara arabic",
}
_CODES = {name: code for code, names in _NAMES.items() for name in names.split()}

# Frequent words. Neighbouring languages share some, and the rest tell them apart.
_COMMON_WORDS = {
    "en": "the of and to for is are you your with that this from or be on in how what by",
    "es": "de la que en el los las del y para por con su sus una un es se cómo más al usted",
    "fr": "de la que en le les des du et pour vous votre une un est dans sur au aux avec",
    "de": "der die das und ist für mit von sie nicht ein eine zu den auf im",
    "pt": "de que para por se do da dos das em não uma um com você seu sua os ao",
    "it": "di il che per della la con una un sono gli delle è non nel dei",
    "vi": "của và các là có không được cho quý vị người những với để",
    "tl": "ang ng mga sa ay na para kung iyong ito mula",
    "ht": "ou nan pou yo ak yon li ki se sou gen mwen",
}
_WORDS = {code: frozenset(words.split()) for code, words in _COMMON_WORDS.items()}
_SCRIPTS = {
    "zh": re.compile("[\u4e00-\u9fff]{1,2}"),
    "ja": re.compile("[\u3040-\u30ff]"),
    "ko": re.compile("[\uac00-\ud7af]+"),
    "ru": re.compile("[\u0400-\u04ff]+"),
    "ar": re.compile("[\u0600-\u06ff]+"),
}


def choose_language(declared: str, url: str, text: str, default: str) -> str:
    """The two- or three-letter code of a page, whose template often declares the wrong one."""
    tagged = main_language(declared)
    assumed = tagged or main_language(default)
    in_address = _address_language(url)
    # We cannot weigh a language that we have no clues for, such as Ukrainian, against Russian.
    if in_address == assumed or assumed not in _NAMES or not (tagged or in_address):
        return assumed
    clues = _count_clues(text[:SAMPLE_LENGTH])
    # An address alone proves nothing: /de/ may be Delaware, and /it/ the help desk.
    if clues[in_address] > clues[assumed]:
        return in_address
    likeliest, count = clues.most_common(1)[0]
    # Only a template's default is doubted: whoever tagged a page otherwise meant it.
    if tagged in ("en", default) and count >= max(CLEAR_CLUES, CLEAR_RATIO * clues[assumed]):
        return likeliest
    return assumed


def main_language(tag: str) -> str:
    """Fold "en-US", "en_us" or "English" to "en"; give "" for what names no language."""
    name = re.split(r"[-_,;\s]", tag.strip().lower(), maxsplit=1)[0]
    code = _CODES.get(name, name)
    return code if re.fullmatch("[a-z]{2,3}", code) and code not in ("und", "mul", "zxx") else ""


def _address_language(url: str) -> str:
    """The language that a folder, a subdomain or the end of a file's name points to."""
    address = urlsplit(url.lower())
    *folders, name = address.path.split("/")
    ending = re.split("[-_.]", name.rsplit(".", 1)[0])[-1]
    for part in (*folders, ending, address.netloc.split(".")[0]):
        if part and (code := main_language(part)) in _NAMES:
            return code
    return ""


def _count_clues(sample: str) -> Counter[str]:
    words = Counter(sample.split())  # with their case, for "Los Angeles" is not Spanish
    clues = Counter({code: sum(words[w] for w in _WORDS[code] & words.keys()) for code in _WORDS})
    if not sample.isascii() and max(sample) >= "\u0400":
        clues.update({code: len(script.findall(sample)) for code, script in _SCRIPTS.items()})
        if clues["ja"] * 4 > clues["zh"]:  # Japanese is written with Chinese characters too
            clues["ja"] += clues.pop("zh")
    return clues
