from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from indexing.crawl.rules import Rules
from indexing.models import Website
from searchgov.workflows.rule_change import dropped_by
from tests.support import build

URLS = [
    "https://www.example.gov/",
    "https://www.example.gov/news",
    "https://www.example.gov/News/a.XLS",
    "https://www.example.gov/news/%70rint/a",
    "https://www.example.gov/news/%2e%2e/forms/a",
    "https://www.example.gov/newsroom/a?print=1",
    "https://lakes.example.gov/news/a",
]


def some(*choices, least=0):
    return st.lists(st.sampled_from(choices), min_size=least, max_size=2)


def test_the_preview_drops_exactly_what_the_rules_refuse(crawler):
    build.indexed(crawler, {url: {"title": url} for url in URLS}, depth=2)

    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(
        some("https://example.gov/", URLS[0], "https://www.example.gov/news/", least=1),
        some("www.example.gov/news", "example.gov/forms", "lakes.example.gov"),
        some("/print/", "*.xls$", "news*a$", "?print", "*", "_"),
        st.sampled_from([None, None, 1, 2]),
    )
    def check(homes, allowed, denied, depth):
        crawler.allowed_prefixes, crawler.deny_patterns = "\n".join(allowed), "\n".join(denied)
        crawler.max_depth = depth
        rules = Rules(crawler, [Website(url=url) for url in homes])
        refused = {url for url in URLS if rules.refusal(url, 2)}
        assert {url for url, _ in dropped_by(rules).examples} == refused

    check()
