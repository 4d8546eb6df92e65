"""The results page and the embedded box in Chromium."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from ranking.models import QueryDay
from searchgov.public.search_box import search_box_html
from tenants.models import Alert
from tests.searchgov.public.conftest import HOME, add_bet
from tests.support import build
from tests.support.browser import assert_accessible
from tests.support.web_server import page

pytestmark = pytest.mark.django_db(transaction=True)
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def visit(tab, live_server, site):
    """Opens a path. A script error, a policy violation or a third party fails the test."""
    faults = []
    tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
    tab.on("pageerror", faults.append)
    yield lambda path: tab.goto(live_server.url + path)
    assert faults == []
    assert tab.context.cookies() == []


def titles(tab):
    return set(tab.locator("#results h3 a").all_inner_texts())


def test_search_filters_order_and_paging_need_no_script(chromium, live_server, site, many_trails):
    with chromium.new_context(java_script_enabled=False) as context:
        tab = context.new_page()

        def follow(name):
            tab.get_by_role("link", name=name).first.click()

        def search(text):
            tab.fill("#query", text)
            tab.get_by_role("button", name="Search").click()

        tab.goto(f"{live_server.url}/search?affiliate=parks")
        search("permit")
        follow("PDF 2")
        follow("Past week 1")
        assert titles(tab) == {"Boat survey"}
        follow("Remove filter: PDF")
        follow("Newest first")
        assert titles(tab) == {"Boat survey", "Fishing"}
        search("trail")
        first = titles(tab)
        follow("Next")
        assert len(first | titles(tab)) == 40
        follow("Page 3")
        assert len(titles(tab)) == 5


def test_the_advanced_form_searches_and_remembers(visit, tab):
    visit("/search?affiliate=parks&query=permit")
    tab.get_by_role("link", name="Advanced search").click()
    tab.get_by_label("This exact phrase").fill("permit numbers")
    tab.get_by_label("Any of these words").fill("boat fishing")
    tab.get_by_label("None of these words").fill("parking")
    tab.get_by_label("File type").select_option("PDF")
    tab.get_by_label("Only this website").fill("docs.example.gov")
    tab.get_by_label("Updated on or after").fill("2021-01-01")
    tab.get_by_role("button", name="Search").click()
    expect(tab.locator("#results h3 a")).to_have_text(["Boat survey"])
    tab.get_by_role("link", name="Advanced search").click()
    expect(tab.get_by_label("None of these words")).to_have_value("parking")
    expect(tab.get_by_label("Updated on or after")).to_have_value("2021-01-01")


def test_type_ahead_works_by_keyboard_alone(visit, tab):
    visit("/search?affiliate=parks")
    box = tab.get_by_role("combobox", name="Search this site")
    for _ in range(3):  # the skip link, the site's name, the box
        tab.keyboard.press("Tab")
    tab.keyboard.type("camp")
    expect(box).to_have_attribute("aria-expanded", "true")
    tab.keyboard.press("Escape")
    expect(box).to_have_attribute("aria-expanded", "false")
    expect(box).to_have_value("camp")
    tab.keyboard.press("ArrowDown")
    expect(box).to_have_attribute("aria-expanded", "true")
    tab.keyboard.press("ArrowDown")
    option = tab.get_by_role("option", selected=True)
    expect(box).to_have_attribute("aria-activedescendant", option.get_attribute("id"))
    chosen = option.inner_text()
    tab.keyboard.press("Enter")
    expect(tab).to_have_title(f"{chosen} - Parks Search Results")


@pytest.mark.parametrize("snippet", ["ours", "Search.gov's"])
def test_the_box_works_on_another_origin(tab, live_server, site, serve, settings, snippet):
    settings.PUBLIC_URL = live_server.url
    html = search_box_html(site)
    if snippet != "ours":
        config = "<script>var usasearch_config = {siteHandle: 'parks'}</script>"
        html = config + html.replace('data-site="parks"', "")
    tab.goto(serve({"/": page("Parks", f"<h1>Parks</h1>{html}")}).url)
    tab.get_by_role("combobox").press_sequentially("camp")
    option = tab.get_by_role("option", name="camping permits")
    expect(option).to_be_visible()
    assert_accessible(tab)
    option.click()
    expect(tab).to_have_title("camping permits - Parks Search Results")


def test_markup_shows_as_text_and_site_colours_apply_under_the_policy(visit, tab, site, crawler):
    build.indexed(crawler, {"/x": {"title": MARKUP, "body": MARKUP}})
    add_bet(site, MARKUP, description=MARKUP)
    site.name, site.header_colour = MARKUP, "#ffee00"
    site.save()
    policy = visit(f"/search?affiliate=parks&query={quote(MARKUP)}").headers[
        "content-security-policy"
    ]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    expect(tab.locator("#query")).to_have_value(MARKUP)
    expect(tab.locator(".result h3 a, .snippet")).to_have_text([MARKUP] * 4)
    tab.fill("#query", "<img")
    expect(tab.get_by_role("option").last).to_have_text(MARKUP)
    expect(tab.locator("img[src=x]")).to_have_count(0)
    expect(tab.locator(".masthead")).to_have_css("background-color", "rgb(255, 238, 0)")
    expect(tab.locator(".brand")).to_have_css("color", "rgb(0, 0, 0)")


def test_a_click_goes_straight_to_the_page_and_is_counted(visit, tab):
    tab.route(f"{HOME}/**", lambda route: route.fulfill(status=204))  # so that the tab stays
    visit("/search?affiliate=parks&query=camping")
    with tab.expect_response("**/clicked") as reported, tab.expect_request(f"{HOME}/permits"):
        tab.get_by_role("link", name="Camping permits").click(no_wait_after=True)
    assert reported.value.status == 200
    assert QueryDay.objects.get(query="camping").clicks == 1


@pytest.mark.parametrize(("language", "width"), [("en", 1280), ("es", 320)])
def test_every_state_is_accessible_and_fits(visit, tab, agency, crawler, language, width):
    dressed = build.site(agency, "full", "example.gov", language=language, shows_banner=True)
    for place in ("header", "footer", "no_results"):
        dressed.links.create(place=place, title=place, url=HOME)
    dressed.collections.create(name="Forms", prefixes="www.example.gov/forms")
    Alert.objects.create(site=dressed, title="Storm", text=f"See {HOME}/{'storm' * 20}")
    add_bet(dressed, "Canyon office").links.create(title="Hours", url=HOME)
    canyons = {
        f"/{n}": {"title": f"Canyon {n}", "language": language, "file_type": ("html", "pdf")[n % 2]}
        for n in range(44)
    }
    build.indexed(crawler, canyons)
    tab.set_viewport_size({"width": width, "height": 900})

    def check():
        assert_accessible(tab)
        assert tab.evaluate("document.documentElement.scrollWidth") <= width

    for path in (
        "/search?query=canyon&file_type=pdf&page=2",
        "/search/docs?query=zzzqqq&dc=1&tbs=y",
        "/search/advanced?",
        "/search?query=canyon",
    ):
        visit(f"{path}&affiliate=full")
        expect(tab.locator("html")).to_have_attribute("lang", language)
        for summary in tab.locator("summary:visible").all():
            summary.click()
        check()
    visit("/search?affiliate=full")
    tab.fill("#query", "can")
    expect(tab.get_by_role("listbox")).to_be_visible()
    tab.keyboard.press("ArrowDown")
    check()
