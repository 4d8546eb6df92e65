"""The parser, phrases, snippets and text score, which need no stores."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from indexing.analysis.analyser import normalise, words
from indexing.analysis.counts import count_terms
from ranking.factors.text import score_text
from ranking.phrases import has_phrase, phrase_pattern
from ranking.query import MAX_READINGS, MAX_WORDS, parse
from ranking.results import MARK_END, MARK_START
from ranking.snippets import SNIPPET_LENGTH, Highlighter
from ranking.term_table import TermTable

PIECES = [
    '"',
    "“",
    "-",
    "OR",
    "(",
    ")",
    "site:",
    "filetype:",
    "the",
    "Fees",
    "I-9",
    "3.5",
    "é",
    "国",
]
typed = st.lists(st.sampled_from([*PIECES, " ", " "]) | st.text(max_size=3)).map("".join)
prose = st.lists(
    st.sampled_from(
        ["the", "Fee", "fees", "I-9", "3.5", "café", "U.S.", "mayor’s", "国際", "dog,"]
    ),
    min_size=1,
).map(" ".join)


def table_of(bodies, *terms):
    fields = {"title": "", "keywords": "", "description": "", "language": "en"}
    return TermTable([count_terms(body=body, **fields) for body in bodies], terms)


def starred(text):
    return text.replace(MARK_START, "*").replace(MARK_END, "*")


def snippet(query, body, description=""):
    return starred(Highlighter(parse(query, "en"), {}).snippet(description, body)[0])


def test_operators_are_taken_out_of_the_words():
    query = parse('fees "dog park" -cats Site:a.gov/x -site:b.gov filetype:pdf e-mail - x', "en")
    assert query.text == "fees dog park e-mail x"
    assert (query.sites, query.excluded_sites, query.filetypes) == (["a.gov/x"], ["b.gov"], ["pdf"])
    assert [need.terms for need in query.excluded] == [("cat",)]


def test_a_query_of_small_words_alone_is_searched_for_them():
    assert [word.typed for word in parse("the who", "en").keywords] == ["the", "who"]


def test_words_and_readings_are_limited():
    assert len(parse("x " * (MAX_WORDS + 1), "en").words) == MAX_WORDS
    assert len(parse("b OR c d OR e f OR g h OR j", "en").readings(())) == MAX_READINGS


@given(typed, prose)
def test_any_query_can_be_scored_and_highlighted(text, body):
    query = parse(text, "en", (("fees", "cost of 3.5"),))
    assert {term for reading in query.readings(query.terms) for term in reading} <= set(query.terms)
    if query.words:
        rarity = dict.fromkeys(query.terms, 1.0)
        table = table_of([body, ""], *query.terms, query.name)
        scores = score_text(query, table, rarity, (8, 4, 4, 1), None)
        assert scores[0] >= scores[1] == 0
    marked = Highlighter(query, {}).mark(body)
    assert marked.replace(MARK_START, "").replace(MARK_END, "") == body


@given(prose, prose, prose)
def test_a_phrase_is_found_in_any_text_that_has_it(before, phrase, after):
    pattern = phrase_pattern(tuple(words(phrase, "en")))
    assert pattern.search(normalise(f"{before} {phrase} {after}", "en"))


PIECES = st.sampled_from([*"aBe1 .,'’-éßＡ™½国ж\u0301\u00ad", "000"])


@given(st.lists(PIECES, max_size=12).map("".join), st.lists(PIECES, max_size=3).map("".join))
def test_the_quick_ways_to_a_phrase_agree_with_normalising_the_whole_text(text, other):
    for phrase in (words(text, "en")[:2], words(text, "en")[1:], words(other, "en")):
        if phrase := tuple(phrase):
            slowly = phrase_pattern(phrase).search(normalise(text, "en"))
            assert has_phrase(text, phrase, "en") == bool(slowly)


def test_a_phrase_is_made_of_whole_words_and_whole_numbers():
    pattern = phrase_pattern(("form", "10"))
    assert not any(map(pattern.search, ["reform 10", "forms 10", "form 100", "form 10.5"]))


@given(st.lists(st.sampled_from(["dog", "cat", "park", "fee", "the"]), max_size=40))
def test_neighbours_are_never_missed(chosen):
    table = table_of(["other text", " ".join(chosen)], "dog", "park")
    kept = " ".join(word for word in chosen if word != "the")
    assert table.together(["dog", "park"])[1, 0] >= ("dog park" in kept or "park dog" in kept)


def test_a_snippet_comes_from_where_the_words_are_densest():
    filler = "Nothing to see in this sentence. " * 20
    body = f"Passports matter. {filler}You can renew your passport by mail. {filler}"
    found = snippet("renewing passports", body, "All about passports")
    assert found.startswith("You can *renew* your *passport* by mail.")
    assert found.endswith("...")
    assert len(found) < SNIPPET_LENGTH + 10


def test_a_snippet_falls_back_to_the_description_and_then_the_start():
    assert snippet("fees", "Come and visit.", "Opening hours") == "Opening hours"
    assert snippet("fees", "Come and visit.") == "Come and visit."


def test_only_whole_words_are_marked_in_any_spelling():
    body = "Coffee fee, feeling, Café policies, W-2 in 2024"
    marked = "Coffee *fee*, feeling, *Café* *policies*, *W*-*2* in 2024"
    assert snippet("fees cafe policy w2", body) == marked


def scored(bodies, cosines):
    query = parse("car", "en")
    table = table_of(bodies, *query.terms, query.name)
    return score_text(query, table, {"car": 1.0}, (8, 4, 4, 1), np.array(cosines)).tolist()


def test_a_page_without_the_words_needs_to_be_near_in_meaning():
    has_word, near, far = scored(["car", "automobile", "kitchen"], [0.1, 0.6, 0.39])
    assert has_word > near > far == 0


def test_a_page_that_awaits_its_embedding_does_not_lose_by_it():
    waiting, embedded = scored(["car car", "car park"], [np.nan, 0.9])
    assert waiting > embedded
