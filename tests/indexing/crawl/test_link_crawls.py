import calendar
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from indexing.crawl import traps
from indexing.fetch import http
from indexing.models import Content
from ranking.profile import site_profile
from ranking.request import SearchRequest
from ranking.search import search
from tests.support import build
from tests.support.crawling import outcomes, path_of, report, run, served
from tests.support.web_server import Reply, page, redirect


def found(crawler, query):
    if not site_profile("found"):
        build.site(crawler.agency, "found", crawler.websites.get().url)
    return [path_of(hit.url) for hit in search(SearchRequest(site_profile("found"), query)).hits]


def test_links_are_followed_and_a_dead_one_names_its_source(linked, serve):
    other = serve({})
    links = ["/a", "/logo.png", f"{other.url}/x", "mailto:a@example.gov"]
    server, crawler = linked({"/": page("Home", links=links), "/a": page("A", links=["dead"])})
    crawl = run(crawler)
    assert outcomes(crawl) == {"/": "indexed", "/a": "indexed", "/dead": "failed not_found"}
    assert report(crawl)["/dead"]["linked_from"] == f"{server.url}/a"
    assert (crawl.state, crawl.problem, other.log) == ("finished", "", [])


def test_subdomains_of_a_verified_host_are_crawled(agency, serve, example_dns):
    server = serve({"/map": page("Map")})
    server.replies["/"] = page("Home", links=[f"http://maps.example.gov:{server.server_port}/map"])
    crawler = build.crawler(agency, f"http://example.gov:{server.server_port}", follow_links=True)
    assert outcomes(run(crawler))["/map"] == "indexed"


def test_nofollow_base_and_meta_refresh(linked):
    _, crawler = linked(
        {
            "/": page("Home", '<a rel="nofollow" href="/no">No</a>', links=["/x/y/", "/stub"]),
            "/x/y/": page("Y", head='<base href="/">', links=["fees"]),
            "/stub": page("Stub", head='<meta http-equiv="refresh" content="0; url=/new">'),
            "/fees": page("Fees"),
            "/new": page("New"),
        }
    )
    run(crawler)
    assert set(served(crawler)) == {"/", "/x/y/", "/fees", "/new"}


def test_each_redirect_hop_is_checked_against_scope_and_robots(linked, serve):
    login = serve({})
    server, crawler = linked(
        {
            "/robots.txt": Reply("User-agent: *\nDisallow: /private"),
            "/": page("Home", links=["/account", "/in", "/ping", "/bad"]),
            "/account": redirect(f"{login.url}/?next=1", 302),
            "/in": redirect("/private"),
            "/ping": redirect("/pong"),
            "/pong": redirect("/ping"),
            "/bad": redirect("http://[broken"),
        }
    )
    rows = outcomes(run(crawler))
    assert (rows["/account"], rows["/private"]) == ("skipped redirected_away", "skipped robots")
    assert rows["/ping"] == rows["/bad"] == "failed bad_redirect"
    assert login.log == [] and "/private" not in server.paths


def test_an_endless_chain_of_redirects_is_cut(linked):
    server, crawler = linked({"/": page("Home", links=["/r"]), "/robots.txt": Reply()})
    crawler.use_sitemaps = False
    crawler.save()
    server.replies["*"] = lambda asked: redirect(f"{asked.path}r")
    assert list(outcomes(run(crawler)).values()).count("failed bad_redirect") == 1


def test_canonicals_and_spellings_give_one_result_each(linked):
    def canonical(title, to):
        return page(title, head=f'<link rel="canonical" href="{to}">')

    links = ["/a", "/b/", "/c", "/fees", "/fees/", "/fees?utm_source=x", "/Forms/A"]
    server, crawler = linked(
        {
            "/": page("Home", links=links),
            "/a": canonical("Alpha", "/a"),
            "/b/": canonical("Bravo", "/b"),
            "/b": redirect("/b/"),
            "/c": canonical("Charlie", "/a"),
            "/fees": page("Fees"),
            "/fees/": page("Fees"),
            "/Forms/A": page("Application"),
        }
    )
    run(crawler)
    queries = ["alpha", "bravo", "charlie", "fees", "application"]
    assert [found(crawler, one) for one in queries] == [
        ["/a"],
        ["/b/"],
        ["/c"],
        ["/fees"],
        ["/Forms/A"],
    ]
    assert "/fees?utm_source=x" not in server.paths


@pytest.mark.parametrize(
    ("policy", "fetched"), [("keep", "/p?id=1&sort=a"), ("named", "/p?id=1"), ("ignore", "/p")]
)
def test_query_policy(linked, policy, fetched):
    replies = {"/": page("Home", links=["/p?id=1&utm_medium=b&sort=a"]), fetched: page("P")}
    _, crawler = linked(replies, query_policy=policy, query_parameters="ID, page")
    assert set(outcomes(run(crawler))) == {"/", fetched}


def test_rules_keep_pages_out_and_a_changed_rule_acts_on_the_next_run(linked):
    pages = {"/": page("Home", links=["/a", "/a/print/1"]), "/a": page("A", links=["/b"])}
    pages |= {"/b": page("B"), "/a/print/1": page("Print")}
    server, crawler = linked(pages, deny_patterns="/print/*1$", max_depth=1)
    rows = outcomes(run(crawler))
    assert (rows["/b"], rows["/a/print/1"]) == ("skipped too_deep", "skipped denied")
    assert "/b" not in server.paths
    crawler.max_depth, crawler.allowed_prefixes = None, f"{server.host}/b"
    crawler.save()
    assert outcomes(run(crawler))["/a"] == "removed not_allowed"
    assert served(crawler) == {"/b": "B"}


def test_changing_a_selector_refetches_the_pages(linked):
    _, crawler = linked({"/": page("Home", '<p>Permits</p><p class="ad">Lottery</p>')})
    run(crawler)
    crawler.drop_selector = ".ad"
    crawler.save()
    run(crawler)
    assert Content.objects.get(page__crawler=crawler).body == "Permits"


def test_menus_are_followed_but_not_searched(linked):
    def menu_page(title, body):
        menu = '<nav><a href="/p">Passports</a><a href="/t">Taxes</a></nav>'
        return Reply(f"<title>{title}</title>{menu}<main>{body}</main>")

    pages = {"/": ("Home", "Welcome"), "/p": ("Travel", "Passports"), "/t": ("Tax", "Refunds")}
    _, crawler = linked({path: menu_page(*texts) for path, texts in pages.items()})
    run(crawler)
    assert found(crawler, "passports") == ["/p"]


def test_the_sites_not_found_page_is_learnt_and_its_links_are_left(linked):
    server, crawler = linked({"/": page("Home", links=["/a", "/typo"]), "/a": page("A")})
    server.replies["*"] = lambda asked: page("Page not found", f"No {asked.path}", links=["help/"])
    assert outcomes(run(crawler)) == {"/": "indexed", "/a": "indexed", "/typo": "failed soft_404"}


def test_a_file_over_the_limit_is_found_by_its_name_and_link_text(linked, monkeypatch):
    monkeypatch.setattr(http, "MAX_DOWNLOAD_BYTES", 5000)
    home = page("Home", '<a href="/budget-2026.pdf">Spending plan</a>')
    _, crawler = linked({"/": home, "/budget-2026.pdf": Reply(b"%PDF-1.4".ljust(5001), headers={})})
    assert outcomes(run(crawler))["/budget-2026.pdf"] == "indexed too_large"
    assert found(crawler, "budget")[0] == found(crawler, "spending plan")[0] == "/budget-2026.pdf"


def dynamic(linked, start, answer):
    server, crawler = linked({"/": page("Home", links=[start])})
    folder = "/" + urlsplit(start).path.split("/")[1]
    server.replies["*"] = lambda asked: (
        answer(asked.path, dict(parse_qsl(urlsplit(asked.path).query)))
        if asked.path.startswith(folder)
        else Reply(status=404)
    )
    return server, crawler


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(traps, "MAX_IN_VAIN", 10)


def test_a_calendar_is_cut_off_for_good_and_the_report_names_it(linked, low_limit):
    def year(path, query):
        return page(f"Events {query['year']}", links=[f"?year={int(query['year']) + 1}"])

    server, crawler = dynamic(linked, "/events?year=2020", year)
    crawl = run(crawler)
    assert any(f"{server.host}/events?…" in note for note in crawl.notes)
    assert "skipped trap" in outcomes(crawl).values()
    size = len(served(crawler))
    server.validators = False
    run(crawler, everything=True)
    assert size == len(served(crawler)) < 20


def test_combinations_of_filters_are_cut_off(linked, low_limit):
    def filters(path, query):
        more = (urlencode(sorted({**query, name: 1}.items())) for name in "abcdefghij")
        return page("News", f"Filtered by {len(query)}", links=[f"/news?{one}" for one in more])

    _, crawler = dynamic(linked, "/news", filters)
    assert "skipped trap" in outcomes(run(crawler)).values()
    assert len(served(crawler)) < 60


def test_a_growing_path_is_cut_off(linked):
    _, crawler = dynamic(
        linked, "/privacy/", lambda *_: page("Privacy", links=["www.example.gov/help/"])
    )
    assert "skipped trap" in outcomes(run(crawler)).values()
    assert len(served(crawler)) < 6


def test_a_long_paged_list_and_its_items_are_no_trap(linked, low_limit):
    def listing(path, query):
        if "id" in query:
            return page(f"Item {query['id']}")
        n = int(query["page"])
        return page("List", f"Page {n}", links=[f"/list/item?id={n}", f"?page={min(n + 1, 25)}"])

    _, crawler = dynamic(linked, "/list?page=1", listing)
    run(crawler)
    assert len(served(crawler)) == 51


def test_a_calendar_that_names_its_months_is_cut_off(linked, low_limit):
    months = [name.lower() for name in calendar.month_name[1:]]

    def month(path, query):
        *_, year, name = path.split("/")
        more, following = divmod(months.index(name) + 1, 12)
        return page("Events", links=[f"/events/{int(year) + more}/{months[following]}"])

    _, crawler = dynamic(linked, "/events/2020/may", month)
    assert "skipped trap" in outcomes(run(crawler)).values()
    assert len(served(crawler)) < 20


def test_filters_written_as_folders_are_cut_off(linked, monkeypatch):
    monkeypatch.setattr(traps, "MAX_DEEP_IN_VAIN", 10)
    monkeypatch.setattr(traps, "DEEP", 1)

    def filters(path, query):
        return page("Shop", links=[f"{path}/{one}" for one in "uvwxyz" if one not in path])

    _, crawler = dynamic(linked, "/shop", filters)
    assert "skipped trap" in outcomes(run(crawler)).values()
    assert len(served(crawler)) < 40


def test_numbered_pages_that_share_a_small_vocabulary_are_no_trap(linked, monkeypatch):
    monkeypatch.setattr(traps, "MAX_NUMBERED_IN_VAIN", 3)

    def numbered(path, query):
        n = int(path.rpartition("/")[2])
        words = [word for bit, word in enumerate(["ant", "bee", "cat", "dog"]) if n >> bit & 1]
        return page("Note", " ".join(words), links=[f"/node/{min(n + 1, 15)}"])

    _, crawler = dynamic(linked, "/node/1", numbered)
    run(crawler)
    assert len(served(crawler)) == 16
