"""What the threads of one run need to know, read once so that they need no database."""

from indexing.crawl.rules import Rules
from indexing.fetch.fetcher import Fetcher
from indexing.fetch.hosts import Hosts
from indexing.models import Crawl
from indexing.verify.check import is_own_host
from indexing.verify.coverage import proves
from tenants.addresses import address_of, url_key


class Run:
    def __init__(self, crawl: Crawl) -> None:
        self.crawl, self.crawler = crawl, crawl.crawler
        self.rules = Rules(self.crawler)
        # The links already dealt with, each with the least depth of a page that had it.
        self.known_links: dict[str, int] = {}
        self.rules_hash = self.rules.hash()
        self.start_urls = set(self.rules.start_urls())
        self.home_keys = {url_key(website.url) for website in self.rules.websites}
        self.websites = {website.url: website for website in self.rules.websites}
        self.verified = [self.websites[url] for url in crawl.verified_urls if url in self.websites]

    def knows_link(self, depth: int, url: str) -> bool:
        return self.known_links.get(url, depth + 1) <= depth

    def is_verified(self, url: str) -> bool:
        return any(proves(website.address, address_of(url)) for website in self.verified)

    def is_on_own_host(self, url: str) -> bool:
        """robots.txt and sitemaps sit at the top of a host, even when only a folder is ours."""
        is_verifying = self.crawl.state == Crawl.State.VERIFYING
        websites = self.rules.websites if is_verifying else self.verified
        return self.is_verified(url) or any(is_own_host(website, url) for website in websites)

    def fetcher(self, hosts: Hosts) -> Fetcher:
        return Fetcher(hosts, self.crawler.delay, self.crawl.started_at, self.is_on_own_host)
