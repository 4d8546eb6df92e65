import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexing.fetch.robots import MAX_ROBOTS_BYTES, Robots
from tests.support.shared_data import expected_rows

SITE = "https://www.example.gov"
KNOWN_DIFFERENCES = {
    # Misspellings that are not worth guessing at, and an address with no "Sitemap:" before it.
    ("crawler-commons/directive-typos-robots.txt", "http://domain.com/desallow/"),
    ("crawler-commons/directive-typos-robots.txt", "http://domain.com/useg-agent/"),
    ("crawler-commons/sitemap-robots.txt", ""),
    # These expect bytes to be compared. RFC 9309, 2.2.2, has percent-encoding normalised first.
    ("google/non-ascii-paths-2.txt", "http://foo.bar/foo/bar/ツ"),
    ("google/non-ascii-paths-3.txt", "http://foo.bar/foo/bar/ツ"),
    ("google/non-ascii-paths-4.txt", "http://foo.bar/foo/bar/baz"),
}


def test_other_parsers_expectations_hold():
    differences = set()
    for row in expected_rows("robots"):
        robots = Robots(row["body"], row["user_agent"])
        answers = {
            "allowed": robots.allows(row["url"]),
            "crawl_delay_ms": round((robots.crawl_delay or 0) * 1000),
            "sitemap_count": len(robots.sitemaps),
        }
        if (
            row["kind"] != "google-specific"
            and str(answers[row["check"]]).lower() != row["expected"]
        ):
            differences.add((row["file"], row["url"]))
    assert differences == KNOWN_DIFFERENCES


def test_the_longest_rule_wins():
    robots = Robots(b"User-agent: *\nDisallow: /files/\nAllow: /files/forms/\nDisallow:")
    assert robots.allows(f"{SITE}/files/forms/a.pdf")
    assert robots.allows(f"{SITE}/about")
    assert not robots.allows(f"{SITE}/files/x")


def test_sitemaps_are_given_as_written_even_after_a_byte_order_mark():
    robots = Robots(f"\ufeffSitemap: {SITE}/s.xml\r\nsitemap: /Maps/index.xml".encode())
    assert robots.sitemaps == [f"{SITE}/s.xml", "/Maps/index.xml"]


@pytest.mark.parametrize(
    ("agent", "ours"),
    [("SearchGov", True), ("searchgov/1.0", True), ("search", False), ("searchgov-beta", False)],
)
def test_only_a_group_for_our_whole_name_replaces_the_general_one(agent, ours):
    text = f"User-agent: *\nDisallow: /\n\nUser-agent: {agent}\nAllow: /\nCrawl-delay: 0.5"
    robots = Robots(text.encode())
    assert robots.allows(SITE + "/a") is ours
    assert robots.crawl_delay == (0.5 if ours else None)


def test_a_group_with_only_a_delay_does_not_take_the_rules_of_the_next_paragraph():
    robots = Robots(b"User-agent: *\nCrawl-delay: 10\n\nUser-agent: badbot\nDisallow: /")
    assert robots.allows(SITE + "/a")
    assert robots.crawl_delay == 10


@pytest.mark.parametrize("line_end", [b"\n", b"\r"])
def test_a_rule_cut_by_the_size_limit_is_not_obeyed_in_part(line_end):
    start = b"User-agent: *\nDisallow: /private\n#"
    body = start.ljust(MAX_ROBOTS_BYTES - len(b"\nDisallow: /"), b"#") + b"\nDisallow: /drafts"
    robots = Robots(body.replace(b"\n", line_end))
    assert robots.allows(SITE + "/about")
    assert not robots.allows(SITE + "/private")


@given(st.binary())
def test_noise_forbids_nothing(body):
    assert Robots(body).allows(SITE + "/a")
