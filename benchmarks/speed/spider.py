"""The peer's crawl: python -m benchmarks.speed.spider SITE OPENSEARCH INDEX

It imports nothing of ours, which would slow its start.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse, Response
from scrapy.spiders import SitemapSpider

BATCH = 200
SETTINGS = {
    "CONCURRENT_REQUESTS": 16,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
    "DOWNLOAD_DELAY": 0,
    "ROBOTSTXT_OBEY": True,
    "COOKIES_ENABLED": False,
    "HTTPPROXY_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "LOG_LEVEL": "ERROR",
}
HEADERS = {"Content-Type": "application/json"}
MAIN_TEXT = "//main//text()[not(parent::script or parent::style)]"


class MainText(SitemapSpider):
    name = "main text"
    allowed_domains = ["127.0.0.1"]

    def __init__(self, site: str, engine: str, index: str) -> None:
        super().__init__(sitemap_urls=[f"{site}/robots.txt", f"{site}/sitemap.xml"])
        self._engine, self._index, self._pages = HTTPConnection(urlsplit(engine).netloc), index, []
        self._sender = ThreadPoolExecutor(1)  # so that fetching goes on while a batch is indexed

    def parse(self, response: Response) -> None:
        if isinstance(response, HtmlResponse):
            title = response.xpath("//title/text()").get("")
            body = " ".join(" ".join(response.xpath(MAIN_TEXT).getall()).split())
            self._pages.append(json.dumps({"url": response.url, "title": title, "body": body}))
        if len(self._pages) == BATCH:
            self._send()

    def closed(self, reason: str) -> None:
        self._send()
        self._sender.submit(self._post, "_refresh", "").result()

    def _send(self) -> None:
        lines = "".join(f'{{"index":{{}}}}\n{page}\n' for page in self._pages)
        self._sender.submit(self._post, "_bulk", lines)
        self._pages = []

    def _post(self, path: str, body: str) -> None:
        self._engine.request("POST", f"/{self._index}/{path}", body, HEADERS)
        self._engine.getresponse().read()


if __name__ == "__main__":
    process = CrawlerProcess(SETTINGS)
    process.crawl(MainText, *sys.argv[1:])
    process.start()
