"""The factors reorder near ties, and never bury the answer."""

from datetime import timedelta
from math import prod

import numpy as np
from django.utils import timezone

from ranking.explain import explain
from ranking.factors import freshness, popularity
from ranking.profile import site_profile
from ranking.request import SearchRequest


def twins(**second):
    """Equal matches; on a tie the first would come first."""
    return {
        "/worse": {"title": "Dog permit", "body": "Apply here", **second},
        "/better": {"title": "Dog permit", "body": "Apply online"},
    }


def test_a_web_page_comes_before_an_equal_document(index, paths):
    index(twins(file_type="pdf"))
    assert paths("permit") == ["/better", "/worse"]


def test_an_old_page_comes_after_an_undated_one(index, paths):
    index(twins(updated=timezone.now() - timedelta(40)))
    assert paths("permit") == ["/better", "/worse"]


def test_demotion_starts_at_thirty_days_and_stops_at_a_floor():
    factors = freshness.freshness_factor(np.array([np.nan, -5, 30, 31, 365, 3650, 1e6])).tolist()
    assert factors[:3] == [1, 1, 1]
    assert 1 > factors[3] > factors[4] > factors[5] > factors[6] > freshness.FLOOR


def test_an_old_pdf_is_first_for_its_title_or_number(index, paths, monkeypatch):
    monkeypatch.setattr(popularity, "faded_votes", lambda site: {"www.example.gov/new": 1e6})
    old = {"file_type": "pdf", "updated": timezone.now() - timedelta(3650), "body": "word " * 900}
    index({"/plan": old | {"title": "Flood plan"}, "/form": old | {"title": "Claim form AB7731"}})
    index({"/new": {"title": "Flood plan news", "body": "The flood plan and form AB7731. " * 5}})
    assert paths("flood plan")[0] == "/plan"
    assert paths("ab7731")[0] == paths("7731")[0] == "/form"
    index({"/new": {"title": "Revised claim form AB7731", "body": "Claim form AB7731. " * 5}})
    assert paths("claim form ab7731")[0] == "/form"


def test_the_sites_name_in_a_title_does_not_stop_a_query_from_naming_it(index, paths):
    index({"/named": {"title": "Camping | State Parks Service", "body": "Where to stay. " * 50}})
    index({"/other": {"title": "Camping fees", "body": "Camping costs. " * 5}})
    assert paths("camping") == ["/named", "/other"]


def test_fields_count_by_the_sites_weights(site, index, paths):
    index(
        {
            "/body": {"title": "Second notice", "body": "Kayak rules"},
            "/keywords": {"title": "Third notice", "body": "Other rules", "keywords": ["kayak"]},
            "/title": {"title": "Kayak notice", "body": "Other rules"},
        }
    )
    assert paths("kayak") == ["/title", "/keywords", "/body"]
    site.title_weight, site.body_weight = 0.1, 20
    site.save()
    assert paths("kayak") == ["/body", "/keywords", "/title"]


def test_all_the_words_beat_some_and_together_beats_apart(index, paths):
    bodies = ["flood flood flood river bank", "flood river bank town insurance"]
    bodies += ["river bank town flood insurance", "insurance insurance river bank town"]
    index({f"/{n}": {"title": "Notice", "body": body} for n, body in enumerate(bodies)})
    assert paths("flood insurance")[:2] == ["/2", "/1"]


def test_results_carry_the_factors_that_order_them(index, ask):
    index(twins(file_type="pdf"))
    first, second = (hit.factors for hit in ask("permit", explain=True).hits)
    assert list(first) == ["text", "file type", "freshness", "popularity"]
    assert prod(first.values()) > prod(second.values())
    assert ask("permit").hits[0].factors == {}


def test_every_position_and_absence_is_explained(site, index):
    index(twins(file_type="pdf") | {"/cat": {"title": "Cats"}})
    index({"/a/longer/copy": twins()["/better"], "https://other.gov/": {"title": "Dog"}})

    def why(query, url):
        return explain(SearchRequest(site_profile(site.handle), query), url)

    second = why("dog permit fee", "www.example.gov/worse/")
    assert second.message == "It is result 2. It lacks these words of the query: fee."
    assert second.factors["file type"] < 1
    assert why("dog", "www.example.gov/a/longer/copy").verdict == "copy"
    assert why("dog permit", "www.example.gov/cat").message.endswith("query: dog, permit.")
    assert why("dog -online", "www.example.gov/better").verdict == "filtered"
    assert why("dog", "other.gov").verdict == why("dog", "www.example.gov/x").verdict
