"""What people type, against the real stores."""

import pytest

from tests.support import build


def titled(*titles, **fields):
    return {f"/{n}": {"title": title, **fields} for n, title in enumerate(titles)}


def test_form_numbers_match_however_they_are_spaced(index, paths):
    index(titled("Form I-9", "Form W-2", "Form 1040-ES", "Form AB7731", "Form 1040", "SF 86"))
    index({"/94": {"title": "Form I-94", "body": "I arrived at 9 with 2 bags. I like form W."}})
    first = {"i9": 0, "I-9": 0, "i 9": 0, "w 2": 1, "1040es": 2, "1040 es": 2, "7731": 3}
    first |= {"ab 7731": 3, "form 1040": 4, "sf86": 5, "how do I fill in my form i9 at work": 0}
    assert {query: paths(query)[0] for query in first} == {q: f"/{n}" for q, n in first.items()}


def test_a_form_number_is_found_with_a_word_inside_it(index, paths):
    index(titled("Request your DD Form 214", "Room 214"))
    assert paths("dd214") == ["/0"]


def test_a_number_never_matches_another(index, paths):
    index(titled("Form I-9", "Form W-2", "Form 1040", "Section 3.5"))
    for query in ("form 1041", "i-94", "w-9", "104", "section 5.3", "section 35"):
        assert paths(query) == [], query


def test_a_year_that_no_page_has_does_not_empty_the_results(index, paths):
    index(titled("Tax brackets"))
    assert paths("tax brackets 2031") == ["/0"]


def test_accents_case_and_apostrophes_make_no_difference(agency, index, ask):
    build.site(agency, "es", "www.example.gov", language="es")
    index(titled("Vacunación", "Centros de vacunación del niño", "Mayor’s office", language="es"))
    assert ask("vacunacion", "es").hits == ask("VACUNACIÓN", "es").hits
    assert ask("vacunacion", "es").hits[0].title == "\ue000Vacunación\ue001"
    assert ask("mayors", "es").hits == ask("mayor's", "es").hits != []


def test_plurals_find_singulars_but_nothing_is_stemmed_in_quotes(index, paths):
    index(titled("fee", "policy", "university"))
    assert [paths(query) for query in ("fees", "policies")] == [["/0"], ["/1"]]
    assert paths('"universe"', correct_spelling=False) == []
    assert paths('"university"') == ["/2"]


def test_synonyms_of_any_length_work_and_the_typed_word_ranks_first(site, index, paths):
    index(titled("F.O.I.A. requests", "Freedom of Information Act requests", "Freedom trail"))
    assert paths("foia") == ["/0"]
    site.synonyms.create(words="foia, freedom of information act")
    assert paths("foia") == ["/0", "/1"]
    assert paths("freedom of information act")[:2] == ["/1", "/0"]


def test_phrases_match_with_their_small_words(index, paths):
    index(titled("Office of the Clerk", "The clerk of the office", "Office clerk", "Dog licence"))
    assert paths('"office of the clerk"') == paths("“Office of the clerk”") == ["/0"]
    assert paths("“dog licence") == ["/3"]
    assert sorted(paths('clerk -"office of the clerk"')) == ["/1", "/2"]
    assert sorted(paths('"office clerk" OR "dog licence"')) == ["/2", "/3"]


def test_a_long_question_finds_its_page(index, paths):
    index(titled("Replace a passport", "What you need to find out", "How do I vote?", "Passport"))
    assert paths("how do I find out what I need to do to replace my passport")[0] == "/0"


def test_minus_and_or(index, paths):
    index(titled("Dog permit", "Cat permit", "Boat permit", "Dog park"))
    assert sorted(paths("permit -dogs")) == ["/1", "/2"]
    assert sorted(paths("permit (dog OR cat)")[:2]) == ["/0", "/1"]
    assert "/2" not in paths("permit (dog OR cat)")
    assert sorted(paths("-permit")) == ["/3"]


def test_words_are_found_joined_or_apart(index, paths):
    index(titled("Childcare", "E-mail updates"))
    assert [paths("child care"), paths("email")] == [["/0"], ["/1"]]


@pytest.mark.parametrize(
    ("language", "title", "other", "query"),
    [
        ("ja", "国際免許の申請", "国の際どい話", "国際"),
        ("zh", "国际驾照申请", "申报国家", "驾照"),
        ("ko", "여권을 재발급 받기", "여행 권리", "여권"),
        ("fr", "Inscription à l’école", "La mairie", "ecoles"),
        ("ru", "Замена паспорта", "Налоги", "паспорт"),
    ],
)
def test_each_language_is_split_its_own_way(agency, index, ask, language, title, other, query):
    build.site(agency, "other", "www.example.gov", language=language)
    index(titled(title, other, language=language))
    assert [hit.url[-2:] for hit in ask(query, "other").hits] == ["/0"]
    assert ask(query).hits == []


def test_vietnamese_syllables_count_as_a_word_when_together(agency, index, paths):
    build.site(agency, "vi", "www.example.gov", language="vi")
    index(titled("Chiếu phim bảo hộ", "Xin cấp hộ chiếu", language="vi"))
    assert paths("ho chieu", handle="vi")[0] == "/1"


def test_the_end_of_a_very_long_document_is_found(index, ask):
    body = " ".join(f"line {n}" for n in range(60_000)) + " signed by the quartermaster"
    index({"/long": {"title": "Annual budget", "body": body}, "/short": {"title": "Signed"}})
    for query in ("quartermaster", '"59999 signed by the quartermaster"', "budget quartermaster"):
        [hit] = ask(query).hits
        assert "\ue000quartermaster\ue001" in hit.snippet


@pytest.mark.parametrize("query", ["???", '""', "-", "OR", "site:", "\0", "\ud800", "a" * 255])
def test_odd_queries_find_nothing(index, paths, query):
    index(titled("Fees"))
    assert paths(query) == []


def test_a_snippet_does_not_repeat_the_title(index, ask):
    index({"/a": {"title": "Passports | Parks", "body": "Passports\nRenew a passport by mail."}})
    assert ask("passport").hits[0].snippet.startswith("Renew a")
