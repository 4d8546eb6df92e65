"""Paging, totals, filters and date order."""

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from ranking.listing import DEPTH
from tenants.models import Takedown

START = datetime(2020, 1, 1, tzinfo=UTC)


def numbered(count, folder="/p", **fields):
    return {
        f"{folder}/{n}": {
            "title": f"Easement {folder} {n}",
            "body": "dog licence" if n % 100 else "licence for a dog or a ferret",
            "updated": START + timedelta(days=n),
            "keywords": [f"Group {n % 3}"],
            **fields,
        }
        for n in range(count)
    }


def every_page(ask, query, **options):
    urls = []
    while (page := ask(query, offset=len(urls), limit=50, **options)).hits:
        urls += [hit.url for hit in page.hits]
    assert len(urls) == len(set(urls))
    return urls


def test_more_matches_than_can_be_paged_through(index, ask, paths):
    index(numbered(1300))
    first = ask("easement")
    assert (first.total, first.is_about) == (1300, True)
    assert len(every_page(ask, "easement")) == DEPTH
    assert ask("easement", offset=1000).total == 1300
    assert paths("easement", by_date=True, limit=2) == paths("", limit=2) == ["/p/1299", "/p/1298"]
    assert ask("easement", facets=("tags",)).facets["tags"]["group 0"] == 434
    # The few that pass lie anywhere in the engine's order.
    assert ask('"licence for a dog"').total == ask('easement -"dog licence"').total == 13


def test_the_total_never_promises_copies_or_pages_taken_down(agency, index, ask):
    index(numbered(150))
    weak = {"title": "Notice", "body": "easement " + "filler " * 300}
    index({f"/copy/{n}": weak for n in range(60)})
    assert ask("easement").total == len(every_page(ask, "easement")) == 151
    index({f"/gone/{n}": weak | {"title": f"Notice {n}"} for n in range(10)})
    Takedown.objects.create(agency=agency, url="example.gov/gone", is_prefix=True, reason="Old")
    assert ask("easement").total == len(every_page(ask, "easement")) == 151


def test_each_facet_count_is_the_total_that_choosing_it_gives(index, ask):
    index(numbered(220) | numbered(60, "/pdf", body="ferret", file_type="pdf", audience="Owners"))
    for query in ("easement", "ferret licence", "where can a ferret owner buy a dog licence"):
        facets = ask(query, facets=("tags", "file_type", "audience")).facets
        assert sum(facets["file_type"].values()) == len(every_page(ask, query))
        for facet, counts in facets.items():
            for value, count in counts.items():
                assert ask(query, filters=((facet, (value,)),), facets=(facet,)).total == count


@pytest.mark.parametrize("rare", [{}, {"file_type": "pdf"}])
def test_facets_count_pages_far_down_the_list(index, ask, rare):
    weak = {"body": "filler " * 300, "updated": timezone.now() - timedelta(10), **rare}
    notices = {f"/{n}": weak | {"title": f"Notice {n}", "keywords": ["Easement"]} for n in range(3)}
    index(numbered(150) | notices)
    found = ask("easement", facets=("file_type", "updated"))
    assert (found.total, found.is_about) == (153, False)
    assert found.facets["updated"] == {"month": 3, "year": 3}
    assert found.facets["file_type"] == ({"html": 150, "pdf": 3} if rare else {"html": 153})


def test_a_filter_orders_and_counts_pages_that_were_far_down_the_list(index, ask, paths):
    index(numbered(120))
    bodies = {"/once": "dog easement", "/twice": "dog easement, dog easement", "/half": "dog"}
    pdf = {"title": "Notice", "file_type": "pdf"}
    index({path: pdf | {"body": f"{body} {'filler ' * 900}"} for path, body in bodies.items()})
    assert ask("dog easement", facets=("file_type",)).facets["file_type"]["pdf"] == 2
    assert paths("dog easement filetype:pdf") == ["/twice", "/once"]


@pytest.mark.parametrize("gap", [timedelta(days=1), timedelta(seconds=1)])
def test_the_newest_come_first_from_anywhere_in_the_list(index, ask, gap):
    pages = numbered(200).items()
    index({path: page | {"updated": START + gap * n} for n, (path, page) in enumerate(pages)})
    found = ask("easement", by_date=True, offset=5, limit=5)
    assert [hit.updated for hit in found.hits] == [START + gap * n for n in range(194, 189, -1)]
    assert found.total == 200


def test_filetype_finds_by_real_type_and_family(index, paths):
    kinds = {"/a.pdf": "html", "/b": "pdf", "/c": "docx"}
    index({path: {"title": f"Plan {path}", "file_type": kind} for path, kind in kinds.items()})
    assert [paths("plan filetype:PDF"), paths("plan filetype:doc")] == [["/b"], ["/c"]]
    assert sorted(paths("plan -filetype:pdf")) == ["/a.pdf", "/c"]


def test_date_ranges_are_exact_and_undated_pages_come_last(index, ask, paths):
    now = timezone.now()
    ages = {"/minute": timedelta(minutes=1), "/hours": timedelta(hours=2), "/old": timedelta(40)}
    index({path: {"title": f"Notice {path}", "published": now - age} for path, age in ages.items()})
    index({"/undated": {"title": "Notice"}})
    assert paths("notice", by_date=True) == ["/minute", "/hours", "/old", "/undated"]
    assert paths("notice", updated=(now - timedelta(hours=1), None)) == ["/minute"]
    assert paths("notice", published=(None, now - ages["/hours"])) == ["/old"]
    counts = ask("notice", facets=("updated",)).facets["updated"]
    assert counts == {"week": 2, "month": 2, "year": 3}


def test_a_repeated_search_is_not_worked_out_again(index, ask, monkeypatch):
    index(numbered(3))
    first = ask("easement")
    monkeypatch.delattr("ranking.search.listings_for")
    assert ask("easement") == first
