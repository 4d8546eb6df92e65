"""What `search()` does with a spelling correction."""

import pytest


@pytest.fixture(autouse=True)
def passports(index):
    index({f"/{n}": {"title": f"Passport {n}", "body": "Renew it. " * n} for n in range(8)})


def test_a_word_that_no_page_has_is_corrected_unless_asked_otherwise(ask):
    found = ask("pasport -site:other.gov")
    assert (found.corrected, found.total) == ("passport -site:other.gov", 8)
    assert "\ue000Passport\ue001" in found.hits[0].title
    assert ask("pasport", correct_spelling=False).total == 0


def test_a_page_with_the_same_slip_is_kept_behind_the_best_result(index, ask, paths):
    index({"/slip": {"title": "Travel", "body": "Bring your pasport."}})
    found = ask("pasport")
    assert (found.corrected, found.total) == ("passport", 9)
    assert paths("pasport").index("/slip") == 1
    assert paths("pasport", correct_spelling=False) == ["/slip"]


def test_a_spelling_in_a_title_or_keywords_is_taken_as_meant(index, ask):
    index({"/name": {"title": "Our director", "keywords": ["Pasport"]}})
    found = ask("pasport")
    assert (found.corrected, found.suggestion, found.total) == ("", "passport", 1)


def test_a_correction_that_finds_nothing_is_not_offered(ask):
    found = ask("pasport filetype:pdf")
    assert (found.corrected, found.suggestion, found.total) == ("", "", 0)
