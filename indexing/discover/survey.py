"""Finding a website's real address and its sitemaps."""

from dataclasses import dataclass, field

from indexing.discover.sitemaps import NotASitemap, Sitemap, read_sitemap
from indexing.extract.links import Base
from indexing.fetch.challenge import refuse_challenge
from indexing.fetch.fetcher import Fetcher, fetcher_for_staff
from indexing.fetch.http import MAX_DOWNLOAD_BYTES
from indexing.reasons import Refusal
from tenants.addresses import address_of, is_web_url, origin_of

USUAL_NAMES = ("sitemap.xml", "sitemap_index.xml", "sitemap.xml.gz", "sitemap.txt")
GUESSING_SECONDS = 90  # a host with a long Crawl-delay gets fewer guesses


@dataclass
class Survey:
    home: str  # where the typed address leads
    sitemaps: list[str] = field(default_factory=list)
    problem: str = ""


def look_at(url: str) -> Survey:
    """For set-up, before anything is verified: reads the home page, robots.txt and usual paths."""
    survey = Survey(url)
    try:
        with fetcher_for_staff(lambda to: True) as fetcher:
            final = fetcher.follow(url).url
            # A host's home page may live at /en/home; the website is still the whole host.
            survey.home = final if address_of(url).path else f"{origin_of(final)}/"
            survey.sitemaps = named_sitemaps(fetcher, survey.home)
            if not survey.sitemaps:
                survey.sitemaps = list(guess_sitemap(fetcher, survey.home)[0])
    except Refusal as refusal:
        survey.problem = f"We could not read {survey.home}. {refusal.detail}"
    return survey


def named_sitemaps(fetcher: Fetcher, home: str) -> list[str]:
    base = Base(f"{origin_of(home)}/robots.txt")
    return list(filter(is_web_url, map(base.resolve, fetcher.robots(home).sitemaps)))


def guess_sitemap(fetcher: Fetcher, home: str) -> tuple[dict[str, Sitemap], dict[str, Refusal]]:
    """The first sitemap at a usual path, by its address, and what was wrong with those before."""
    folders = dict.fromkeys([home.partition("?")[0].rstrip("/"), origin_of(home)])
    urls = [f"{folder}/{name}" for folder in folders for name in USUAL_NAMES]
    problems: dict[str, Refusal] = {}
    for url in urls[: 1 + int(GUESSING_SECONDS / max(fetcher.delay(home), 1))]:
        try:
            return {url: fetch_sitemap(fetcher, url)}, problems
        except Refusal as refusal:
            if refusal.reason != "not_found":
                problems[url] = refusal
    return {}, problems


def fetch_sitemap(fetcher: Fetcher, url: str) -> Sitemap:
    reply = fetcher.follow(url)
    if reply.too_large:
        too_large = f"It is over {MAX_DOWNLOAD_BYTES // 2**20} MB. Split it into several."
        raise Refusal("not_a_sitemap", too_large, reply.status)
    try:
        return read_sitemap(reply.body, reply.url)
    except NotASitemap as error:
        refuse_challenge(reply)
        raise Refusal("not_a_sitemap", error, reply.status) from None
