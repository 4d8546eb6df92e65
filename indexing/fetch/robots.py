"""What a host's robots.txt lets us fetch (RFC 9309)."""

import re

from protego import Protego

from indexing.extract.markup import decode

PRODUCT_TOKEN = "searchgov"
# RFC 9309 asks that at least 500 KiB be read.
MAX_ROBOTS_BYTES = 512 * 1024

_BROKEN_BOM = re.compile(rb"\A\xef(?:\xbb\xbf?)?")
_AGENT = re.compile(r"^[ \t]*user[- ]?agent[: \t]+\*?([\w-]+).*", re.IGNORECASE | re.MULTILINE)
_DELAY_BETWEEN_AGENTS = re.compile(r"^[ \t]*crawl-delay.*\n(?=[ \t]*user-agent)", re.I | re.M)


class Robots:
    def __init__(self, body: bytes, token: str = PRODUCT_TOKEN) -> None:
        if len(body) > MAX_ROBOTS_BYTES:
            # Half a rule would match more than the whole one does.
            body = b"\n".join(body[: MAX_ROBOTS_BYTES + 1].splitlines()[:-1])
        text = "\n".join(decode(_BROKEN_BOM.sub(b"", body)).splitlines())

        # Protego would bind us by a group for "search", and not by one for "searchgov/1.0".
        def exact_agent(line: re.Match[str]) -> str:
            return f"User-agent: {token if line[1].lower() == token.lower() else '(another)'}"

        text = _AGENT.sub(exact_agent, text)
        self._token = token
        # A delay belongs to the agent above it, but must not part that agent from the next.
        self._rules = Protego.parse(_DELAY_BETWEEN_AGENTS.sub("", text))
        self.crawl_delay: float | None = Protego.parse(text).crawl_delay(token)
        self.sitemaps: list[str] = list(dict.fromkeys(self._rules.sitemaps))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, self._token)
