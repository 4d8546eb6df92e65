import pytest
from hypothesis import given
from hypothesis import strategies as st

from ranking.log.privacy import redact, visitor_number
from ranking.request import MAX_QUERY_CHARACTERS

PERSONAL = {
    "SSN": ["123-45-6789", "123 45 6789", "123456789", "123.45.6789", "１２３–４５–６７８９"],
    "CC": ["4111 1111 1111 1111", "4111-1111-1111-1111", "4111111111111111", "3782 822463 10005"],
    "PHONE": ["(202) 555-0147", "202.555.0147", "1-202-555-0147", "+44 20 7946 0958", "555-0147"],
    "EMAIL": ["Jo.O'Neil+tax@mail.example.gov", "jo @ example.com", "jo%40example.com", "jo@gmail"],
}


@pytest.mark.parametrize(("kind", "text"), [(k, t) for k, ts in PERSONAL.items() for t in ts])
def test_personal_details_are_redacted(kind, text):
    assert redact(f"Status of  {text} please") == f"status of REDACTED_{kind} please"


@pytest.mark.parametrize(
    "text",
    [
        "form 1040-es 2024",
        "i-9",
        "20500",
        "20500-0003",
        "ds-11",
        "2024-01-15",
        "29 cfr 1910.1200",
        "tax brackets 2023 2024 2025",
        "1099 1040 2024",
        "@usagov",
    ],
)
def test_form_numbers_zip_codes_and_dates_are_kept(text):
    assert redact(text) == text


def test_a_number_across_the_length_limit_is_not_half_kept():
    assert "123" not in redact("x" * (MAX_QUERY_CHARACTERS - 9) + " 123-45-6789")


@given(st.text(st.characters()))
def test_any_text_becomes_one_short_printable_line(text):
    logged = redact(text)
    assert logged.isprintable()
    assert len(logged) <= MAX_QUERY_CHARACTERS


def test_a_visitor_cannot_be_followed_from_one_query_to_another():
    assert len({visitor_number("192.0.2.1", 1, f"query {n}") for n in range(20)}) > 10


def test_the_addresses_of_one_ipv6_network_are_one_visitor():
    assert len({visitor_number(f"2001:db8::{n}", 1, "fees") for n in range(20)}) == 1
