import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from tenants.addresses import Address, address_of, clean_prefix, clean_url, is_web_url, url_key


@pytest.mark.parametrize(
    "spelling",
    [
        "http://WWW.Example.gov:80/fees/",
        "https://www.example.gov./a/../fees#top",
        "www.example.gov//f%65es?utm_source=x",
    ],
)
def test_spellings_of_one_address_share_a_key(spelling):
    assert url_key(spelling) == "www.example.gov/fees"


def test_case_ports_and_parameters_tell_pages_apart():
    urls = ["a.gov/x", "a.gov/X", "a.gov:8080/x", "a.gov/x?id=1", "a.gov/x%3Fid=1"]
    assert len(set(map(url_key, urls))) == len(urls)


@pytest.mark.parametrize(
    ("prefix", "url", "covered"),
    [
        ("agency.gov", "https://www.agency.gov/a", True),
        ("www.agency.gov", "https://agency.gov/a", False),
        ("agency.gov", "https://myagency.gov/", False),
        ("agency.gov/news", "https://agency.gov/News/1", True),
        ("agency.gov/news", "https://agency.gov/newsletter", False),
        ("agency.gov", "https://agency.gov:8080/", False),
    ],
)
def test_a_prefix_covers_subdomains_and_whole_segments(prefix, url, covered):
    assert address_of(prefix).covers(address_of(url)) is covered


@pytest.mark.parametrize("text", ["", "javascript:alert(1)", "ftp://a.gov", "a b.gov", "u:p@a.gov"])
def test_what_is_not_a_web_address_is_refused(text):
    with pytest.raises(ValidationError, match="not a web address"):
        clean_url(text)


@given(st.lists(st.sampled_from([*"aB/.?#=&ñ ;\\", "%2e", "%2F", "%25", "%3F", "%00", "%"])))
def test_a_key_and_a_stored_prefix_name_the_same_address_as_their_url(parts):
    url = f"https://a.gov/{''.join(parts)}x"
    assert is_web_url(url)
    assert Address.of_key(url_key(url)) == address_of(url) == address_of(clean_prefix(url))
