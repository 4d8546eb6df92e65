from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexing.analysis.analyser import fold, terms, words
from indexing.analysis.counts import MAX_COUNT, count_terms, term_key, unpack
from indexing.analysis.tiers import TERMS_PER_TIER, engine_term, term_lists


def packed(title="", body=""):
    return count_terms(title=title, keywords="", description="", body=body, language="en")


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        ("en", ["I-9", "i9", "i 9", "Ｉ－９"]),
        ("en", ["F.O.I.A.", "foia", "F.O.I.A"]),
        ("en", ["Mayor’s", "mayor's", "MAYORS", "mayor"]),
        ("en", ["bene\ufb01ts", "bene\u00adfit"]),
        ("en", ["$1,000", "1000"]),
        ("es", ["Vacunación", "vacunacion", "vacunacio\u0301n", "vacunas"]),
        ("de", ["Straße", "STRASSE"]),
        ("vi", ["Đăng ký", "dang ky"]),
        ("tr", ["İSTANBUL", "ıstanbul"]),
    ],
)
def test_spellings_of_one_word_give_the_same_terms(language, spellings):
    assert len({tuple(terms(spelling, language)) for spelling in spellings}) == 1


def test_marks_that_make_a_different_word_are_kept():
    assert fold("ガ") != fold("カ")
    assert words("पासपोर्ट सेवा", "hi") == ["पासपोर्ट", "सेवा"]
    assert words("3.5 or 35", "en") == ["3.5", "or", "35"]


@given(st.text(), st.sampled_from(["en", "fr", "ja", "xx", ""]))
def test_a_page_holds_the_terms_of_each_of_its_words(text, language):
    page = count_terms(title="", keywords="", description="", body=text, language=language)
    expected = {term_key(term) for chunk in text.split() for term in terms(chunk, language)}
    assert expected <= set(unpack(page)[1]["key"].tolist())


@given(st.lists(st.sampled_from(["fee", "fees", "the", "dog"]), max_size=30))
def test_counts_and_lengths_are_kept_for_each_field(chosen):
    lengths, entries = unpack(packed(title="Dog", body=" ".join(chosen)))
    counts = dict(zip(entries["key"].tolist(), entries["counts"].tolist(), strict=True))
    assert lengths.tolist() == [1, 0, 0, len(chosen) - chosen.count("the")]
    for term, count in Counter(terms(" ".join(chosen), "en")).items():
        assert counts[term_key(term)] == [term == "dog", 0, 0, count]


def test_a_count_past_the_limit_stays_at_it():
    assert unpack(packed(body="fee " * (MAX_COUNT + 1)))[1]["counts"].max() == MAX_COUNT


def test_a_title_word_is_in_an_earlier_tier_and_a_full_tier_spills():
    numbers = range(TERMS_PER_TIER + 1)
    lists = list(term_lists(packed("Budget", " ".join(map(str, numbers)))).values())
    assert lists[0] == engine_term(term_key("budget"))
    assert [len(tier.split()) for tier in lists[1:] if tier] == [TERMS_PER_TIER, 1]
