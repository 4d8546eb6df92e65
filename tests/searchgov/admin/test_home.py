import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from indexing.models import Page
from searchgov.admin.home import MENU
from searchgov.workflows.attention import survey
from tests.support import build
from tests.support.accounts import signed_in
from tests.support.admin_forms import text_of
from tests.support.crawling import run
from tests.support.web_server import page, sitemap


def test_home_names_what_needs_attention(agency, owner, serve, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    server = serve({"/sitemap.xml": sitemap(["/fees", "/gone"]), "/fees": page("Fees")})
    site = build.site(agency, "parks", server.host, "lakes.example.gov")
    site.best_bets.create(title="Permits", url=f"{server.url}/gone/", description="Apply.")
    site.best_bets.create(title="Fees", url=f"{server.url}/fees", description="Pay.")
    run(build.crawler(agency, f"{server.url}/"))
    build.crawler(agency, "https://trails.example.gov/", vouched=False)

    (health,), concerns = survey(owner)
    assert (health.pages, health.concerns, len(concerns)) == (1, 3, 5)
    shown = text_of(signed_in(owner).get("/admin/"))
    for expected in [
        "trails.example.gov/ is not verified",
        "newly failing addresses: 1",
        "No crawler covers lakes.example.gov",
        "The best bet “Permits” links to",
        "Mail is not set up",
    ]:
        assert expected in shown


def test_home_takes_the_same_queries_for_any_number_of_sites(agency, owner):
    client, counts = signed_in(owner), []
    for handles in (["aa"], ["bb", "cc", "dd"]):
        for handle in handles:
            site = build.site(agency, handle, f"{handle}.example.gov")
            site.best_bets.create(title="Home", url="https://example.gov/", description="Home.")
            build.crawler(agency, f"https://{handle}.example.gov/").crawls.create()
        with CaptureQueriesContext(connection) as queries:
            client.get("/admin/")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_every_screen_has_its_place_in_the_menu(owner):
    tasks = signed_in(owner).get("/admin/").context["app_list"]
    assert [task["name"] for task in tasks] == list(MENU)


@pytest.mark.parametrize("is_public", [True, False])
def test_another_agencys_crawl_counts_only_if_its_pages_are_public(
    site, owner, stranger, is_public
):
    theirs = build.crawler(stranger.memberships.get().agency, "https://www.example.gov/")
    _, gone = build.indexed(theirs, {"/fees": {}, "/gone": {}}, is_public=is_public)
    Page.objects.filter(pk=gone.pk).update(status="failed", reason="not_found", is_public=False)
    site.best_bets.create(title="Permits", url=gone.url, description="Apply.")
    (concern,) = survey(owner)[1]
    assert ("no longer exists" if is_public else "No crawler covers") in concern.text
