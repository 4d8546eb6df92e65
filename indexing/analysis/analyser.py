"""The one analyser: fold, split into words, stem."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

import Stemmer

# Scripts written without spaces (or, in Korean, with particles attached): Thai, Lao, Burmese,
# Khmer, kana, Han and Hangul. Each character is a word, and neighbours form compounds.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
)
_INDIC = "\u0900-\u0963\u0970-\u0de5"  # Their vowel signs are not letters to `re`.
_WORD = re.compile(rf"[{UNSPACED}]|\d+(?:\.\d+)*|(?:[^\W\d_{UNSPACED}]|[{_INDIC}])+")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
# A dot between single letters, or a comma between thousands.
_INNER_PUNCTUATION = re.compile(r"\.(?<=\b[a-z]\.)(?=[a-z]\b)|,(?<=\d,)(?=\d{3}(?!\d))")
_ELISION = re.compile(r"\b([cdjlmnst]|\w*qu|\w*ll|un)['’]", re.IGNORECASE)
_ELIDING_LANGUAGES = {"ca", "fr", "it"}
_APOSTROPHES = "’‘ʼʻ´"
# Accents (but й is a letter of its own), Hebrew and Arabic vowel points, invisible characters.
_MARKS = re.compile(
    "(?!(?<=и)\u0306)[\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u0652\u00ad\u200c\u200d\ufeff]"
)
_LETTERS = {"đ": "d", "ø": "o", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe"}
_PLAIN = str.maketrans(_LETTERS | dict.fromkeys(_APOSTROPHES + "™", ""))


def fold(text: str) -> str:
    """Remove the differences that searchers do not type: case, accents and apostrophes."""
    if not text.isascii():
        text = _NOT_ASCII.sub(_fold_run, text)
    return text.lower().replace("'", "").replace("`", "")


def _fold_run(run: re.Match[str]) -> str:
    apart = unicodedata.normalize("NFKD", run[0].casefold().translate(_PLAIN))
    return unicodedata.normalize("NFC", _MARKS.sub("", apart))


def normalise(text: str, language: str) -> str:
    """Folded text, with `F.O.I.A.` and `1,000` closed up and `l'école` parted."""
    if language in _ELIDING_LANGUAGES:
        text = _ELISION.sub(r"\1 ", text)
    return _INNER_PUNCTUATION.sub("", fold(text))


def words(text: str, language: str) -> list[str]:
    """Folded words in order. Letters part from digits, so `I-9`, `i9` and `i 9` are alike."""
    return _WORD.findall(normalise(text, language))


def terms(text: str, language: str) -> list[str]:
    """The stems of `words`, one for one."""
    return stems(words(text, language), language)


def stems(folded_words: list[str], language: str) -> list[str]:
    stemmer = _stemmer(language)
    return stemmer.stemWords(folded_words) if stemmer else folded_words


def compounds(parts: list[str], language: str) -> list[str]:
    """Terms for neighbours written with no space between: `1040es`, `email`, `国際`."""
    joined = [a + b for a, b in pairwise(parts) if not (is_number(a) and is_number(b))]
    return stems(joined, language)


def is_number(word: str) -> bool:
    return word[0].isdecimal() and word[-1].isdecimal()


def is_unspaced(word: str) -> bool:
    return _UNSPACED_RUN.fullmatch(word) is not None


@lru_cache(maxsize=256)
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language, 0)
    except (KeyError, UnicodeError):
        return None
