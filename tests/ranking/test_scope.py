"""Which pages a site finds, and that totals and facets count no others."""

from ranking.profile import agency_profile
from ranking.request import SearchRequest
from ranking.search import search
from tenants.addresses import address_of
from tenants.models import Takedown
from tests.support import build


def permits(*urls):
    return {url: {"title": "Permit", "body": f"Issued at {url}"} for url in urls}


def make_record(page):
    page.crawler = None
    page.save()
    page.content.save()
    build.send_changes()


def test_domains_cover_subdomains_and_whole_segments_at_any_depth(agency, index, paths):
    deep = "/a/b/c/d/e"
    index(permits("/news", "/news/1", "/newsletter", "/news/old/2", deep, f"{deep}/f", f"{deep}x"))
    index(permits("https://blog.example.gov/news/3", "https://notexample.gov/news/4"))
    site = build.site(agency, "news", "example.gov/news", f"www.example.gov{deep}")
    site.domains.create(prefix="example.gov/news/old", is_excluded=True)
    expected = [deep, f"{deep}/f", "/news", "/news/1", "https://blog.example.gov/news/3"]
    assert sorted(paths("permit", handle="news")) == expected


def test_a_site_with_no_domains_finds_nothing(agency, index, paths):
    index(permits("/a"))
    build.site(agency, "empty")
    assert paths("permit", handle="empty") == paths("", handle="empty") == []


def test_operators_and_sitelimit_only_narrow(index, paths):
    index(permits("/a/1", "/b/1", "https://other.gov/1"))
    assert paths("permit SITE:www.example.gov/a") == paths("site:example.gov/a") == ["/a/1"]
    assert paths("permit -site:example.gov/a") == ["/b/1"]
    assert sorted(paths("permit site:other.gov")) == ["/a/1", "/b/1"]
    only_b = (address_of("www.example.gov/b"), address_of("other.gov"))
    assert paths("permit", within=only_b) == ["/b/1"]
    assert paths("permit site:example.gov/a", within=only_b) == []
    assert paths("permit", collection=(address_of("other.gov"),)) == ["https://other.gov/1"]


def test_only_public_pages_cross_agencies(index, paths, crawler):
    roads = build.agency("Roads")
    portal = build.site(roads, "portal", "example.gov")
    index(permits("/public"), is_public=True)
    index(permits("/intranet"))
    index(permits("/staging"), is_public=True, is_preview=True)
    make_record(*index(permits("/record"), is_public=True))
    assert paths("permit", handle=portal.handle) == ["/public"]
    assert sorted(paths("permit")) == ["/intranet", "/public"]
    assert search(SearchRequest(agency_profile(roads.pk), "permit", languages=("en",))).total == 0


def test_a_site_chooses_its_records_previews_and_sources(site, index, paths, crawler):
    index(permits("/crawled"))
    index(permits("/staging"), is_preview=True)
    make_record(*index(permits("https://elsewhere.org/record")))
    site.pushed_sources.add(crawler.source)
    site.preview_crawlers.add(crawler)
    assert sorted(paths("permit")) == ["/crawled", "/staging", "https://elsewhere.org/record"]
    site.hidden_sources.add(crawler.source)
    assert paths("permit") == ["https://elsewhere.org/record"]


def test_a_user_segment_hides_a_page_from_results_totals_and_facets(index, ask):
    index(permits("/open"))
    index({"/staff": {"title": "Permit", "keywords": ["secret"]}}, user_segment="staff")
    public = ask("permit", facets=("tags",), user_segments=("Staff",))
    assert (public.total, public.facets) == (1, {"tags": {}})
    staff = ask("permit", facets=("tags",), user_segments=("staff",))
    assert (staff.total, staff.facets) == (2, {"tags": {"secret": 1}})


def test_a_takedown_shows_on_the_next_search_but_a_strangers_never(agency, index, paths):
    index(permits("/a", "/b"))
    assert len(paths("permit")) == 2
    Takedown.objects.create(agency=build.agency("Roads"), url="www.example.gov/a", reason="No")
    assert len(paths("permit")) == 2
    Takedown.objects.create(agency=agency, url="www.example.gov/a", reason="Wrong")
    assert paths("permit") == ["/b"]


def test_another_agencys_copy_never_stands_in_for_the_sites_own(index, ask):
    theirs = build.crawler(build.agency("Roads"), "https://www.example.gov/")
    build.indexed(theirs, {"/a": {"title": "Cheap pills permit"}} | permits("/b"), is_public=True)
    own = index({"/a": {"title": "Permit"}, "/long/copy": permits("/b")["/b"]})
    assert {hit.page_id for hit in ask("permit").hits} == {page.pk for page in own}
    assert ask("pills", correct_spelling=False).hits == []


def test_copies_collapse_inside_the_scope_searched(index, paths):
    same = {"title": "Fees", "body": "Ten dollars"}
    index({"/archive/fees": same, "/fees": same, "/fees/?utm_source=x": same | {"body": "Ten"}})
    assert len(paths("fees")) == 1
    assert paths("dollars") == ["/fees"]
    assert paths("fees", collection=(address_of("example.gov/archive"),)) == ["/archive/fees"]
    assert paths("fees", without=("www.example.gov/fees",)) == []


def test_an_agency_searches_several_languages_at_once(agency, index):
    index({"/en": {"title": "Visas"}, "/es": {"title": "Las visas nuevas", "language": "es"}})
    for languages in ((), ("en", "es")):
        found = search(SearchRequest(agency_profile(agency.pk), "visa", languages=languages))
        assert sorted(hit.url[-2:] for hit in found.hits) == ["en", "es"]
