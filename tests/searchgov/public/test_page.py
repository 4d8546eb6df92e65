import io
from datetime import UTC, datetime, timedelta

import lxml.html
import pytest
from PIL import Image

from indexing.models import Page
from ranking.models import QueryDay
from tenants.branding import clean_logo
from tenants.models import Alert
from tests.searchgov.public.conftest import HOME, add_bet
from tests.support import build


class Shown:
    def __init__(self, reply):
        self.reply, self.status = reply, reply.status_code
        self.html = lxml.html.fromstring(reply.text)
        self.text = " ".join(self.html.text_content().split())

    def all(self, selector):
        return [" ".join(one.text_content().split()) for one in self.html.cssselect(selector)]

    @property
    def titles(self):
        return set(self.all("#results h3 a"))


@pytest.fixture
def get(client, site):
    def request(path="/search", headers=None, **parameters):
        usual = {"affiliate": "parks", "query": "permit"}
        return client.get(path, usual | parameters, headers=headers)

    return request


@pytest.fixture
def show(get):
    return lambda *args, **parameters: Shown(get(*args, **parameters))


def test_a_result_has_its_badge_date_and_marked_words(show):
    page = show("/Search/", utf8="✓", commit="Search")
    assert page.all("title") == ["permit - Parks Search Results"]
    assert page.all("#total") == ["5 results"]
    assert page.all(".usa-tag") == ["pdf", "pdf"]
    assert "March 4, 2020" in page.all("time")
    assert page.all("#results h3 strong") == ["permits"]
    assert show(hl="false").all("#results strong") == []
    assert page.reply["X-Frame-Options"] == "SAMEORIGIN"
    assert not page.reply.cookies


def test_an_unknown_site_is_404_and_an_inactive_one_is_unavailable(show, site):
    assert {show(affiliate=handle).status for handle in ("", "nobody", "parks\0")} == {404}
    site.is_active = False
    site.save()
    assert "Search has been turned off" in show().text


def test_a_blank_or_overlong_query_runs_no_search(show):
    for query in ("", " ", "*", "What are you looking for?"):
        assert "Enter a search term" in show(query=query).text
    assert "too long" in show(query="a" * 256).text
    assert not QueryDay.objects.exists()
    assert "No results" in show(query="a" * 255).text


def test_the_agency_words_its_no_results_page(show, site):
    site.no_results_message = "Call a ranger."
    site.save()
    site.links.create(place="no_results", title="Site map", url=f"{HOME}/map")
    page = show(query="zzzqqq")
    assert "Call a ranger." in page.text
    assert page.all("#no-results a") == ["Site map"]
    assert "Site map" not in show().text


def test_a_page_past_the_end_leads_to_the_last(get, show, many_trails):
    for number in (4, "9" * 5000):
        assert get(query="trail", page=number).url == "/search?affiliate=parks&query=trail&page=3"
    for junk in ("0", "-3", "x"):
        assert show(query="trail", page=junk).all(".usa-current") == ["1"]


def test_a_best_bet_is_on_top_once_and_never_in_the_list(show, site, many_trails):
    add_bet(site, "Our favourite trail", "/trails/7/?utm_source=x")
    pages = [show(query="trail", page=number) for number in (1, 2, 3)]
    assert [page.all("#best-bets h3") for page in pages] == [["Our favourite trail"], [], []]
    assert set().union(*(page.titles for page in pages)) == {
        f"Trail {n}" for n in range(45) if n != 7
    }


def test_a_best_bet_alone_is_not_called_no_results(show, site):
    add_bet(site, keywords="xyzzy")
    assert "No results" not in show(query="xyzzy").text
    assert QueryDay.objects.get().no_results == 0


def test_the_alert_shows_between_its_start_and_end(show, site):
    now = datetime.now(UTC)
    alert = Alert.objects.create(site=site, title="Storm", text="Closed.", starts_at=now)
    assert show().all(".usa-alert") == show(query="").all(".usa-alert") == ["Storm Closed."]
    alert.ends_at = now + timedelta(microseconds=1)
    alert.save()
    assert show().all(".usa-alert") == []


def test_a_routed_query_redirects_unless_that_would_loop(get, site):
    site.routed_queries.create(keywords="permit", url=f"{HOME}/go")
    assert get(query="PERMIT").url == f"{HOME}/go"
    assert get(headers={"Referer": "http://www.example.gov/go"}).status_code == 200
    assert get("/search/docs").status_code == 200


def test_a_collection_is_a_tab_that_keeps_its_number(show, site):
    site.collections.create(name="Forms", prefixes="www.example.gov/forms", number=4210)
    page = show("/search/docs/", dc=4210)
    assert (page.titles, page.all(".tabs [aria-current]")) == ({"Boat form"}, ["Forms"])
    assert page.html.forms[0].fields["dc"] == "4210"
    assert len(show("/search/docs", dc=1).titles) == 5


def test_a_chosen_filter_keeps_its_alternatives_on_offer(show):
    page = show(file_type="pdf", source="Website")
    assert page.titles == {"Boat form"}
    assert sorted(page.all(".filters a")) == ["Library, main 1", "PDF 1", "Web page 3", "Website 1"]
    assert page.all(".filters [aria-current]") == ["Website 1", "PDF 1"]


def test_dates_are_read_in_the_sites_own_order(show, agency, crawler):
    assert show(since_date="03/04/2020", until_date="3/4/2020").titles == {"Camping permits"}
    assert show(since_date="junk", until_date="2020-06-01").titles == {"Camping permits"}
    assert len(show(since_date="01/01/2021", until_date="junk").titles) == 2
    assert [len(show(tbs=code).titles) for code in "hdwmy?"] == [0, 0, 2, 2, 2, 5]
    dated = {"title": "Permiso", "language": "es", "updated": datetime(2020, 3, 4, tzinfo=UTC)}
    build.indexed(crawler, {"/es/marzo": dated})
    build.site(agency, "parques", "example.gov", language="es")
    page = show(affiliate="parques", query="permiso", since_date="04/03/2020")
    assert page.all("time") == ["4 de marzo de 2020"]


def test_a_site_in_another_language_gets_english_around_its_results(show, agency, crawler):
    build.indexed(crawler, {"/fr": {"title": "Permis", "language": "fr"}})
    build.site(agency, "parcs", "example.gov", language="fr")
    page = show(affiliate="parcs", query="permis")
    assert (page.html.get("lang"), page.html.get_element_by_id("results").get("lang")) == (
        "en",
        "fr",
    )


def test_branding_shows_only_when_it_is_set(show, client, site):
    assert show().all(".banner, .brand img") == []
    assert client.get("/search/logo?affiliate=parks").status_code == 404
    picture = io.BytesIO()
    Image.new("RGB", (20, 10)).save(picture, "JPEG")
    site.logo, site.shows_banner = clean_logo(io.BytesIO(picture.getvalue())), True
    site.save()
    page = show()
    assert "An official website of the United States government" in page.text
    logo = client.get(page.html.cssselect(".brand img")[0].get("src"))
    assert (logo["Content-Type"], logo.content) == ("image/png", site.logo)


def test_a_stored_script_address_is_never_a_link(show):
    Page.objects.filter(url=f"{HOME}/permits").update(
        url="javascript://www.example.gov/%0Aalert(1)"
    )
    page = show()
    assert "Camping permits" in page.titles
    assert not page.html.cssselect("[href^=javascript]")


def test_an_engine_outage_keeps_the_alert_and_best_bets(show, site, engine_down):
    Alert.objects.create(site=site, title="Storm", text="Closed.")
    add_bet(site)
    engine_down()
    page = show()
    assert (page.status, page.reply["Retry-After"]) == (503, "5")
    assert all(
        words in page.text for words in ("Storm", "Permit office", "cannot search right now")
    )
    assert "No results" not in page.text


def test_the_old_news_address_keeps_its_query(get):
    assert get("/search/news").url == "/search?affiliate=parks&query=permit"


def test_a_misspelling_is_corrected_with_its_best_bets_and_can_be_insisted_on(show, client, site):
    add_bet(site, "Fishing licences", "/news/fishing")
    page = show(query="fihsing")
    assert page.all(".spelling") == ["Showing results for fishing. Search instead for fihsing."]
    assert (page.all("#best-bets h3"), page.titles) == (["Fishing licences"], set())
    insisted = Shown(client.get(page.html.cssselect(".spelling a")[1].get("href")))
    assert "No results for “fihsing”" in insisted.text
