"""The support commands, on the same rows that the admin changes."""

import io
import json

import pytest
from django.core.management import CommandError, call_command, get_commands

from indexing.index.writer import send_changes
from indexing.models import Content, Crawl, OutgoingMail
from searchgov import cli
from searchgov.management.finding import find_crawler
from tenants.models import Agency, AuditEntry, Takedown
from tests.support import build, crawling
from tests.support.web_server import Reply, page, sitemap

HOME = "https://www.example.gov"


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def found(handle="parks"):
    return {hit["url"] for hit in json.loads(run("search", handle, "otter", "--json"))["results"]}


@pytest.fixture
def pages(site, crawler):
    paths = ["/otters/river", "/otters/sea", "/fees"]
    return build.indexed(
        crawler, {path: {"title": f"Otter {path}\x1b[2J"} for path in paths}, is_public=True
    )


@pytest.fixture
def website(agency, serve):
    paths = [f"/{number}" for number in range(12)]
    server = serve({"/sitemap.xml": sitemap(paths), **{path: page(path) for path in paths}})
    server.crawler = build.crawler(agency, f"{server.url}/", name="main")
    return server


def test_help_lists_every_command_of_ours():
    ours = {name for name, app in get_commands().items() if app == "searchgov"}
    assert ours == set(" ".join(cli.GROUPS.values()).split())
    assert "Crawl now" in cli.overview()


def test_a_crawler_is_found_by_name_number_site_or_home_page(site, crawler):
    names = [crawler.name.upper(), f"#{crawler.pk}", "parks", "www.example.gov"]
    assert {find_crawler(name) for name in names} == {crawler}
    build.crawler(site.agency, f"{HOME}/news")
    with pytest.raises(CommandError, match="several crawlers"):
        find_crawler("parks")
    with pytest.raises(CommandError, match="no crawler"):
        find_crawler("nothing here")


def test_a_takedown_acts_at_once_and_can_be_undone(pages):
    everything = found()
    assert "dry run" in run("takedown", f"{HOME}/otters", "--prefix", "--reason=x", "--dry-run")
    assert not Takedown.objects.exists()
    run("takedown", f"{HOME}/otters", "--prefix", "--reason", "Court order")
    assert found() == {f"{HOME}/fees"}
    assert "Court order" in run("list", "takedowns")
    run("takedown", f"{HOME}/otters", "--undo")
    assert found() == everything
    assert AuditEntry.objects.filter(actor__endswith="(command line)").count() == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["takedown", "not an address", "--reason=x"], "not a web address"),
        (["takedown", HOME, "--reason= "], "must say why"),
        (["takedown", HOME, "--undo"], "No operator's takedown"),
        (["crawler", "cancel", "parks"], "not running"),
        (["crawler", "approve", "parks"], "no held changes"),
        (["crawler", "index", "parks", "https://elsewhere.gov/"], "Nothing was added"),
        (["crawler", "index", "parks", "--file=/no/such/file"], "No such file"),
        (["site", "go-live", "parks"], "not a clone"),
        (["site", "clone", "parks", "parks"], "already"),
        (["agency", "delete", "Parks"], "--yes"),
        (["search", "nobody", "otter"], "no site"),
        (["search", "parks", "x" * 256], "at most 255"),
        (["backup", "/no/such/folder/file"], "folder that exists"),
    ],
)
def test_mistakes_get_a_plain_message(site, crawler, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(*arguments)


def test_search_and_inspect_explain_without_passing_on_control_characters(pages):
    said = run("search", "parks", "otter sea", "--url", f"{HOME}/otters/sea")
    assert "It is result 1." in said
    assert "text " in said
    assert "\x1b" not in said + run("inspect", f"{HOME}/fees")
    assert json.loads(run("inspect", f"{HOME}/fees", "--json"))["code"] == "showing"


def test_lists_give_counts_and_problems(pages, stranger):
    run("crawler", "pause", "parks")
    [crawler] = json.loads(run("list", "crawlers", "--json"))
    assert crawler["pages"] == 3
    assert "is paused" in run("list", "sites")
    assert [row["pages"] for row in json.loads(run("list", "agencies", "--json"))] == [3, 0]
    assert stranger.email not in run("list", "members", "--agency", "parks")
    run("crawler", "resume", "parks")
    assert "is paused" not in run("list", "crawlers")


def test_an_added_sitemap_keeps_the_one_that_was_found(website):
    crawling.run(website.crawler)
    website.replies |= {"/more.xml": sitemap(["/more"]), "/more": page("More")}
    run("crawler", "add-sitemap", "main", f"{website.url}/more.xml")
    website.crawler.refresh_from_db()
    assert crawling.run(website.crawler).state == Crawl.State.FINISHED
    assert len(crawling.served(website.crawler)) == 13


def test_addresses_are_indexed_from_arguments_and_a_file(website, tmp_path):
    (file := tmp_path / "list.csv").write_text(f"Address,Note\n{website.url}/2,new\n")
    run("crawler", "index", "main", "/1", "--file", file)
    crawling.finish(Crawl.objects.get())
    assert set(crawling.served(website.crawler)) == {"/1", "/2"}


def test_held_changes_are_approved_and_the_report_is_sent_again(website):
    crawling.run(website.crawler)
    website.replies |= {f"/{number}": Reply(status=410) for number in range(11)}
    assert crawling.run(website.crawler, everything=True).state == Crawl.State.HELD
    assert "Applied 11" in run("crawler", "approve", "main", "--dry-run")
    assert Content.objects.count() == 12
    run("crawler", "approve", "main")
    assert Content.objects.count() == 1
    OutgoingMail.objects.all().delete()
    run("crawler", "resend-report", "main")
    assert OutgoingMail.objects.get().to == website.crawler.owner.email


def test_vouching_names_one_website(agency):
    crawler = build.crawler(agency, "https://a.gov/", "https://b.gov/", vouched=False, name="two")
    with pytest.raises(CommandError, match="--website"):
        run("crawler", "vouch", "two")
    run("crawler", "vouch", "two", "--website", "b.gov")
    assert [website.is_vouched for website in crawler.websites.all()] == [False, True]


def test_a_clone_goes_live_and_back(site, pages):
    run("site", "clone", "parks", "next")
    site.agency.sites.get(handle="next").domains.create(
        prefix="www.example.gov/otters", is_excluded=True
    )
    run("site", "go-live", "next")
    assert found() == {f"{HOME}/fees"}
    run("site", "go-back", "parks")
    assert len(found()) == 3


def test_an_export_holds_one_agency_and_no_credentials(site, crawler, pages, stranger, tmp_path):
    run("agency", "export", "Parks", tmp_path / "parks.jsonl")
    text = (tmp_path / "parks.jsonl").read_text()
    kinds = [json.loads(line)["model"] for line in text.splitlines()]
    assert kinds.count("indexing.content") == 3
    assert crawler.owner.email in text
    assert not any(word in text for word in (site.access_key, crawler.token, "Roads", "password"))


def test_an_export_has_the_words_of_synonyms(site, tmp_path):
    site.synonyms.create(words="car, auto")
    run("agency", "export", "Parks", tmp_path / "parks.jsonl")
    assert "car, auto" in (tmp_path / "parks.jsonl").read_text()


def test_a_deleted_agency_leaves_nothing_in_a_portals_results(pages, stranger):
    build.site(stranger.memberships.get().agency, "portal", "example.gov")
    assert "3 pages" in run("agency", "delete", "Parks", "--dry-run")
    assert len(found("portal")) == 3
    run("agency", "delete", "Parks", "--yes")
    send_changes()
    assert found("portal") == set()
    assert [agency.name for agency in Agency.objects.all()] == ["Roads"]
