"""What a host's robots.txt lets us fetch (RFC 9309)."""

from protego import Protego

from indexing.extract.markup import decode

PRODUCT_TOKEN = "searchgov"
# RFC 9309 asks that at least 500 KiB be read.
MAX_ROBOTS_BYTES = 512 * 1024


class Robots:
    def __init__(self, body: bytes, token: str = PRODUCT_TOKEN) -> None:
        if len(body) > MAX_ROBOTS_BYTES:
            # Half a rule would match more than the whole one does.
            body = body[:MAX_ROBOTS_BYTES].rpartition(b"\n")[0]
        self._rules = Protego.parse(decode(body))
        self._token = token
        self.crawl_delay: float | None = self._rules.crawl_delay(token)
        self.sitemaps: list[str] = list(dict.fromkeys(self._rules.sitemaps))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, self._token)
