"""A new web manager, from the invitation to a live search, in a browser alone."""

import pytest
from playwright.sync_api import expect

from indexing.models import Crawler
from searchgov.workflows import people
from tenants.models import Role, Source
from tests.support.accounts import PASSWORD, mailed_link
from tests.support.browser import assert_accessible
from tests.support.crawling import finish
from tests.support.web_server import Reply, page, redirect, sitemap


@pytest.mark.django_db(transaction=True)
def test_from_invitation_to_live_search(live_server, settings, tab, serve, agency):
    settings.PUBLIC_URL = live_server.url
    website = serve(
        {
            "/robots.txt": Reply("Sitemap: /pages.xml"),
            "/pages.xml": sitemap(["/", "/fishing"]),
            "/": page("Parks"),
            "/fishing": page("Fishing permits", "A fishing permit costs ten dollars."),
        }
    )
    old_address = serve({"/": redirect(f"{website.url}/")})
    people.invite(agency, "web@example.gov", Role.ADMIN, "support")

    def press(name):
        assert_accessible(tab)
        tab.get_by_role("button", name=name, exact=True).click()

    tab.goto(mailed_link("web@example.gov"))
    for field in tab.locator("input[type=password]").all():
        field.fill(PASSWORD)
    tab.keyboard.press("Enter")
    tab.get_by_role("main").get_by_role("link", name="Set up search").click()

    tab.get_by_label("Your website's address").fill(old_address.url)
    press("Look at my website")
    expect(tab.get_by_text(f"{website.url}/pages.xml")).to_be_visible()
    tab.get_by_label("I have the right").check()
    press("Continue")

    Crawler.objects.update(delay=0)
    press("Verify now")
    expect(tab.get_by_text("found no verification tag").first).to_be_visible()
    website.replies["/"] = page("Parks", head=tab.get_by_label("Put this tag").input_value())
    press("Verify now")

    tab.get_by_label("Source:").fill("Main website")
    press("Start the first crawl")
    expect(tab.get_by_text("Waiting to start")).to_be_visible()
    assert_accessible(tab)
    finish(Crawler.objects.get().crawls.get())  # the worker's part

    tab.get_by_label("Try a search").fill("fishing")
    press("Search")
    expect(tab.get_by_role("link", name="Fishing permits")).to_be_visible()
    assert [source.name for source in Source.objects.all()] == ["Main website"]

    website.replies["/"] = page("Parks", tab.get_by_label("Copy this").input_value())
    tab.goto(website.url)
    tab.locator("input[name=query]").fill("permit")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("link", name="Fishing permits")).to_be_visible()
