"""static/federated/search.js, in a page from another origin."""

import pytest
from playwright.sync_api import expect

from indexing.index.writer import send_changes
from tests.support import build
from tests.support.browser import assert_accessible
from tests.support.web_server import page

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def help_center(live_server, serve, job, site, crawler):
    build.indexed(crawler, {"/fees": {"title": "Fees", "body": "Kayak fees"}})
    job.bulk([job.record(str(n), body=f"Kayak lesson {n} {MARKUP}") for n in range(12)])
    job.push("staff", body="Kayak rescue", user_segment_id="7")
    site.pushed_sources.add(job.source)
    send_changes()
    tag = (
        f'<h1>Help</h1><script src="{live_server.url}/static/federated/search.js" '
        f'data-affiliate="parks" data-access-key="{site.access_key}"></script>'
    )
    return serve({"*": page("Help", tag)})


def test_a_visitor_searches_filters_and_pages(tab, help_center):
    results, status = tab.get_by_role("listitem"), tab.get_by_role("status")
    tab.goto(help_center.url)
    tab.get_by_role("searchbox").fill("kayak")
    tab.keyboard.press("Enter")
    expect(status).to_have_text("13 results for “kayak”")
    tab.get_by_text("More results").click()
    expect(results).to_have_count(13)
    expect(tab.get_by_text("More results")).to_be_hidden()
    expect(results.filter(has_text="Catalogue · Course").first).to_contain_text(MARKUP)
    assert tab.locator("img").count() == 0
    assert_accessible(tab)

    tab.get_by_label("Website (1)").check()
    expect(results).to_have_text(["FeesWebsite · PageKayak fees"])
    expect(tab.get_by_label("Website (1)")).to_be_focused()
    tab.get_by_label("Catalogue (12)").check()
    expect(status).to_have_text("13 results for “kayak”")
    tab.go_back()
    expect(status).to_have_text("1 result for “kayak”")
    tab.go_back()
    expect(status).to_have_text("13 results for “kayak”")

    tab.goto(f"{help_center.url}/?query=kayak&source=Website&type=Course")
    expect(status).to_have_text("0 results for “kayak”")
    tab.get_by_label("Website (0)").click()
    expect(status).to_have_text("12 results for “kayak”")


def test_a_refusal_is_told_to_the_visitor(tab, help_center, site):
    site.is_active = False
    site.save()
    tab.goto(f"{help_center.url}/?query=kayak")
    expect(tab.get_by_role("status")).to_contain_text("unavailable")
