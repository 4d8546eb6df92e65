"""What a searcher typed, as words to score and conditions that every result must meet."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby, islice, pairwise, product

from indexing.analysis.analyser import compounds, is_number, is_unspaced, stems, words
from indexing.analysis.counts import name_term
from indexing.analysis.small_words import small_words

MAX_WORDS = 64  # Far above a 255-character question; the rest are ignored.
MAX_READINGS = 8
MAX_KEYWORDS = 3  # With more words than this it is a question, whose numbers may be incidental.

Terms = tuple[str, ...]
Synonyms = tuple[tuple[str, ...], ...]  # Each inner tuple lists expressions that mean the same.

_QUOTES = str.maketrans(dict.fromkeys("“”„«»＂「」", '"'))
_TOKEN = re.compile(
    r'(?:(?<![^\s(])(?P<minus>-)(?=["\w]))?'
    r'(?:"(?P<phrase>[^"]*)"|(?P<operator>site|filetype):(?P<value>[^\s"()]+)|(?P<text>[^\s"]+))',
    re.IGNORECASE,
)
_CODE_LETTERS = re.compile("[a-z]{1,2}")
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True, slots=True)
class Word:
    typed: str
    term: str
    small: bool = False
    # Other ways for a page to say it; each needs all of its terms.
    spellings: tuple[Terms, ...] = ()
    synonyms: tuple[Terms, ...] = ()


@dataclass(frozen=True, slots=True)
class Need:
    """Terms that a page must hold and, for a phrase, the exact words in their order."""

    terms: Terms
    phrase: tuple[str, ...] = ()


@dataclass
class Query:
    """Shared between callers once it is parsed, so they must not change it."""

    language: str
    text: str = ""  # Without operators: what the query is about.
    words: list[Word] = field(default_factory=list)
    required: list[tuple[Need, ...]] = field(default_factory=list)  # One need of each tuple.
    excluded: list[Need] = field(default_factory=list)
    codes: dict[str, Terms] = field(default_factory=dict)  # Form numbers: {"i9": ("i", "9")}.
    required_codes: list[str] = field(default_factory=list)
    plain: list[Word] = field(default_factory=list)  # Keywords that are not part of an OR.
    sites: list[str] = field(default_factory=list)
    excluded_sites: list[str] = field(default_factory=list)
    filetypes: list[str] = field(default_factory=list)
    excluded_filetypes: list[str] = field(default_factory=list)

    @cached_property
    def keywords(self) -> list[Word]:
        return [word for word in self.words if not word.small]

    @property
    def is_question(self) -> bool:
        return len(self.keywords) - len(self.codes) > MAX_KEYWORDS

    @property
    def has_operators(self) -> bool:
        narrowing = (self.sites, self.excluded_sites, self.filetypes, self.excluded_filetypes)
        return bool(self.excluded) or any(narrowing)

    @property
    def needs(self) -> list[Need]:
        return [need for needs in (*self.required, self.excluded) for need in needs]

    def readings(self, known: Container[str]) -> list[Terms]:
        """Each way of having all the words, given OR, synonyms and the terms that are `known`."""
        choices = [[need.terms for need in needs] for needs in self.required]
        if not any(need.phrase for needs in self.required for need in needs):
            for synonyms, group in groupby(self.plain, lambda word: word.synonyms):
                choices.append([tuple(word.term for word in group), *synonyms])
        codes = tuple(code for code in self.required_codes if code in known)
        combinations = islice(product(*choices), MAX_READINGS)
        return list(dict.fromkeys(tuple(dict.fromkeys(sum(c, codes))) for c in combinations))

    @cached_property
    def name(self) -> str:
        return name_term(self.text, self.language)

    @cached_property
    def terms(self) -> list[str]:
        """Every term that scoring or a condition may ask about."""
        groups = [tuple(word.term for word in self.words), tuple(self.codes)]
        groups += [other for word in self.words for other in word.spellings + word.synonyms]
        groups += [need.terms for need in self.needs]
        return list(dict.fromkeys(term for group in groups for term in group))


@lru_cache(maxsize=64)  # Best bets, spelling and ranking each ask for the same one.
def parse(text: str, language: str, synonyms: Synonyms = ()) -> Query:
    query = Query(language)
    clauses = _read_operators(text, query)
    query.text = " ".join(typed for clause in clauses for typed, _ in clause)
    typed = _typed_words(query.text, language)[:MAX_WORDS]
    query.words = _with_alternatives(typed, language, synonyms)
    query.codes = _codes([word for word, _ in typed], language)
    for clause in clauses:
        if len(clause) > 1 or clause[0][1]:
            query.required.append(tuple(_need(*choice, language) for choice in clause))
    alone = " ".join(clause[0][0] for clause in clauses if len(clause) == 1)
    plain = {word for word, _ in _typed_words(alone, language)}
    query.plain = [word for word in query.keywords if word.typed in plain]
    if not query.is_question:
        _require_numbers(query)
    return query


def tokens(text: str) -> Iterator[re.Match[str]]:
    return _TOKEN.finditer(text.translate(_QUOTES))


def _read_operators(text: str, query: Query) -> list[list[tuple[str, bool]]]:
    """File the operators in `query`. What is left is clauses of (text, quoted) joined by OR."""
    clauses: list[list[tuple[str, bool]]] = []
    joining = False
    for token in tokens(text):
        typed, quoted = token["phrase"] or token["text"] or "", token["phrase"] is not None
        if operator := (token["operator"] or "").lower():
            prefix = "excluded_" if token["minus"] else ""
            getattr(query, f"{prefix}{operator}s").append(token["value"])
        elif token["text"] in ("OR", "AND") and clauses:
            joining = typed == "OR"
        elif not words(typed, query.language):
            continue
        elif token["minus"]:
            query.excluded.append(_need(typed, quoted, query.language))
        elif joining:
            clauses[-1].append((typed, quoted))
            joining = False
        else:
            clauses.append([(typed, quoted)])
    return clauses


def _need(text: str, quoted: bool, language: str) -> Need:
    parts = words(text, language)
    if quoted:
        return Need(tuple(stems(parts, language)), tuple(parts))
    return Need(_terms_of(text, language) + tuple(_codes(parts, language)))


def _typed_words(text: str, language: str) -> list[tuple[str, str]]:
    """Words with their terms. In a script without spaces, each pair of characters is a word."""
    found: list[str] = []
    for chunk in text.split():
        for unspaced, group in groupby(words(chunk, language), is_unspaced):
            run = list(group)
            found += [a + b for a, b in pairwise(run)] if unspaced and len(run) > 1 else run
    return list(zip(found, stems(found, language), strict=True))


def _terms_of(text: str, language: str) -> Terms:
    typed, small = _typed_words(text, language), small_words(language)
    return tuple(t for word, t in typed if word not in small) or tuple(t for _, t in typed)


def _codes(parts: Sequence[str], language: str) -> dict[str, Terms]:
    codes = {}
    for first, second in pairwise(parts):
        letters, number = (second, first) if is_number(first) else (first, second)
        small = letters != "i" and letters in small_words(language)
        if is_number(number) and _CODE_LETTERS.fullmatch(letters) and not small:
            codes[compounds([first, second], language)[0]] = tuple(stems([first, second], language))
    return codes


def _with_alternatives(typed: list[tuple[str, str]], language: str, sets: Synonyms) -> list[Word]:
    parts, typed_terms = [word for word, _ in typed], tuple(term for _, term in typed)
    small = [word in small_words(language) for word in parts]
    if all(small):
        small = [False] * len(parts)
    spellings: list[list[Terms]] = [[] for _ in parts]
    for at, (first, second) in enumerate(pairwise(parts)):
        if first == "i" and is_number(second):
            small[at] = False  # The "I" of "I-9" is no pronoun.
        if len(parts) <= MAX_KEYWORDS and not is_unspaced(first):
            for joined in compounds([first, second], language):  # "child care" finds "childcare".
                if joined.isalpha() and not (small[at] or small[at + 1]):
                    spellings[at].append((joined,))
                    spellings[at + 1].append((joined,))
    synonyms: list[list[Terms]] = [[] for _ in parts]
    table = _synonym_table(sets, language)
    for at, term in enumerate(typed_terms):
        for expression, others in table.get(term, ()):
            if typed_terms[at : at + len(expression)] == expression:
                for place in range(at, at + len(expression)):
                    synonyms[place] += others
    return [
        Word(parts[at], term, small[at], tuple(spellings[at]), tuple(synonyms[at]))
        for at, term in enumerate(typed_terms)
    ]


@lru_cache(maxsize=256)
def _synonym_table(sets: Synonyms, language: str) -> dict[str, list[tuple[Terms, list[Terms]]]]:
    """By first term: each expression, with the terms of those that mean the same."""
    table: dict[str, list[tuple[Terms, list[Terms]]]] = {}
    for expressions in sets:
        needs = {text: _need(text, False, language).terms for text in expressions}
        for text in expressions:
            if whole := tuple(term for _, term in _typed_words(text, language)):
                others = [other for other in needs.values() if other and other != needs[text]]
                table.setdefault(whole[0], []).append((whole, others))
    return table


def _require_numbers(query: Query) -> None:
    """In a keyword query a number is the point: "form 1041" must not answer with Form 1040."""
    numbers = [w for w in query.plain if is_number(w.typed) and not _YEAR.fullmatch(w.typed)]
    query.required += [(Need((word.term,)), *map(Need, word.synonyms)) for word in numbers]
    fixed = {word.term for word in numbers if not word.synonyms}
    query.required_codes = [code for code, parts in query.codes.items() if fixed & set(parts)]
