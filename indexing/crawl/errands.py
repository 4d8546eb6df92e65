"""The visits that come before the pages: verifying, surveying and reading sitemaps.

Each function runs in a thread, without the database, and returns the step that records it.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from indexing import bulk
from indexing.crawl import frontier
from indexing.crawl.reading import learn_not_found_page
from indexing.crawl.run import Run
from indexing.discover.sitemaps import Sitemap
from indexing.discover.survey import fetch_sitemap, guess_sitemap, named_sitemaps
from indexing.fetch.fetcher import Fetcher
from indexing.models import Crawl, Page, Visit
from indexing.reasons import Refusal
from indexing.verify import check
from tenants.addresses import is_web_url

MAX_SITEMAP_NESTING = 4
MAX_SITEMAPS = 10_000
PASSING_FAULTS = {"busy", "server_error", "timeout", "unreachable"}

Record = Callable[[Crawl, Visit], None]


def verify(run: Run, fetcher: Fetcher, visit: Visit) -> Record:
    if visit.url not in run.websites:  # it was changed while the run waited
        raise Refusal("out_of_scope")
    problem = check.tag_problem(fetcher, run.websites[visit.url])

    def record(crawl: Crawl, visit: Visit) -> None:
        if problem:
            visit.outcome, visit.reason, visit.detail = (
                Visit.Outcome.FAILED,
                "not_verified",
                problem,
            )

    return record


def survey(run: Run, fetcher: Fetcher, visit: Visit) -> Record:
    named = named_sitemaps(fetcher, visit.url)  # fails first if the host or its robots.txt is down
    guessed: dict[str, Sitemap] = {}
    problems: dict[str, Refusal] = {}
    if not run.crawler.use_sitemaps or run.crawler.sitemap_urls:
        named = []
    elif not any(map(run.is_on_own_host, named)):
        guessed, problems = guess_sitemap(fetcher, visit.url)
    reasons = {refusal.reason for refusal in problems.values()}
    not_found_page = learn_not_found_page(run, fetcher, visit.url)

    def record(crawl: Crawl, visit: Visit) -> None:
        crawl.not_found_pages += [not_found_page] if not_found_page else []
        if not guessed:
            frontier.add_errands(crawl, Visit.Kind.SITEMAP, named[:MAX_SITEMAPS])
            crawl.notes += [f"{url}: {refusal.detail}" for url, refusal in problems.items()][:1]
            visit.reason = "forbidden" if reasons == {"forbidden"} else ""
        # The sitemap that failed may be the real one, and the one after it a leftover.
        if (problems and not guessed) or reasons & PASSING_FAULTS:
            crawl.sitemaps_complete = False
        for url, sitemap in guessed.items():
            row, _ = crawl.visits.get_or_create(kind=Visit.Kind.SITEMAP, url=url, host=visit.host)
            row.outcome = Visit.Outcome.UNCHANGED
            _record_sitemap(run, sitemap, crawl, row)
            row.save()

    return record


def sitemap(run: Run, fetcher: Fetcher, visit: Visit) -> Record:
    if not run.is_on_own_host(visit.url):
        raise Refusal("out_of_scope")
    return partial(_record_sitemap, run, fetch_sitemap(fetcher, visit.url))


ERRANDS: dict[str, Callable[[Run, Fetcher, Visit], Record]] = {
    Visit.Kind.HOME: verify,
    Visit.Kind.SURVEY: survey,
    Visit.Kind.SITEMAP: sitemap,
}


def _record_sitemap(run: Run, sitemap: Sitemap, crawl: Crawl, visit: Visit) -> None:
    entries = {url: lastmod for url, lastmod in sitemap.entries if is_web_url(url)}
    visit.detail = sitemap.problem
    if len(entries) < len(dict(sitemap.entries)):
        visit.detail += " Some entries are not web addresses, or are too long."
    if sitemap.kind != "index":
        urls = list(entries)
        for start in range(0, len(urls), frontier.BATCH):
            batch = {url: entries[url] for url in urls[start : start + frontier.BATCH]}
            _list_pages(run, crawl, batch, is_feed=sitemap.kind == "feed")
        name = "feeds" if sitemap.kind == "feed" else "full_lists"
        crawl.tallies[name] = crawl.tallies.get(name, 0) + 1
        crawl.tallies["listed"] = crawl.tallies.get("listed", 0) + len(entries)
    elif visit.hops + 1 >= MAX_SITEMAP_NESTING:
        visit.detail = f"Sitemaps may be nested {MAX_SITEMAP_NESTING} deep. Flatten this index."
    elif crawl.visits.filter(kind=Visit.Kind.SITEMAP).count() + len(entries) > MAX_SITEMAPS:
        visit.detail = f"A crawler reads at most {MAX_SITEMAPS:,} sitemaps. Use fewer, larger ones."
    else:
        frontier.add_errands(crawl, Visit.Kind.SITEMAP, entries, hops=visit.hops + 1)
    if visit.detail:
        crawl.sitemaps_complete = False


def _list_pages(run: Run, crawl: Crawl, entries: dict[str, Any], is_feed: bool) -> None:
    known = frontier.known_pages(run.crawler, entries)
    found_by = Page.FoundBy.FEED if is_feed else Page.FoundBy.SITEMAP
    listing = {"found_by": found_by, "listed_in": None if is_feed else crawl.pk, "depth": 0}
    new = {url: {**listing, "lastmod": entries[url]} for url in entries if url not in known}
    frontier.add_pages(run.crawler, new)

    changed = []
    for url, page in known.items():
        lastmod = entries[url]
        is_newer = lastmod and (page.lastmod is None or lastmod > page.lastmod)
        if is_newer or page.reason in ("left_sitemap", "too_deep"):
            page.lastmod, page.next_visit_at = lastmod, None
            changed.append(page)
    bulk.update(changed, ["lastmod", "next_visit_at"])
    rows = Page.objects.filter(pk__in=[page.pk for page in known.values()])
    if is_feed:  # a page has not left the sitemaps while a feed names it
        rows.exclude(listed_in=None).update(listed_in=crawl.pk)
    else:
        rows.update(listed_in=crawl.pk, depth=0)
    rows.filter(found_by__in=["link", "redirect", "feed"]).update(found_by=found_by)
