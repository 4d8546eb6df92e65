"""Which addresses a crawler's settings let it fetch."""

import hashlib
import re
from collections.abc import Iterable
from fnmatch import translate
from glob import escape
from urllib.parse import unquote, urlsplit

from indexing.models import Crawler, Website
from indexing.reasons import Refusal
from indexing.verify.coverage import proves
from tenants.addresses import TRACKING_PARAMETER, address_of, clean_url, is_web_url
from tenants.lists import comma_list, lines

NOT_TEXT = re.compile(
    r"\.(jpe?g|png|gif|svg|webp|ico|bmp|tiff?|eps|css|js|woff2?|ttf|zip|gz|tgz|bz2|7z|rar|exe"
    r"|msi|dmg|iso|mp[34g]|m4[av]|mov|avi|wmv|wav|webm|flv|swf|kmz|ics)$",
    re.IGNORECASE,
)
SESSION_IN_PATH = re.compile(r";jsessionid=[^?]*", re.IGNORECASE)


class Rules:
    """Works on an unsaved crawler too, to show what a change would drop."""

    def __init__(self, crawler: Crawler, websites: Iterable[Website] | None = None) -> None:
        self.crawler = crawler
        self.websites = list(crawler.websites.all() if websites is None else websites)
        self._host_names = {one.address.host.partition(":")[0] for one in self.websites}
        self._allowed = [address_of(line) for line in lines(crawler.allowed_prefixes)]
        self._denied = {line: _pattern(line) for line in lines(crawler.deny_patterns)}
        self._kept_parameters = comma_list(crawler.query_parameters.lower())

    def covers(self, url: str) -> bool:
        return any(proves(website.address, address_of(url)) for website in self.websites)

    def refusal(self, url: str, depth: int = 0) -> Refusal | None:
        """Why the settings keep this address out, `depth` links from a start page."""
        if not self.covers(url):
            return Refusal("out_of_scope")
        if self._allowed and not any(prefix.covers(address_of(url)) for prefix in self._allowed):
            return Refusal("not_allowed")
        for written, pattern in self._denied.items():
            if pattern.match(url) or pattern.match(unquote(url)):
                return Refusal("denied", written)
        if self.crawler.max_depth is not None and depth > self.crawler.max_depth:
            return Refusal("too_deep", self.crawler.max_depth)
        return None

    def link(self, url: str) -> str:
        """A found link as we would fetch it, or "" if it is not this crawler's business."""
        if url.isascii() and not any(name in url.lower() for name in self._host_names):
            return ""  # far cheaper than parsing it
        path, _, query = SESSION_IN_PATH.sub("", url).partition("?")
        if NOT_TEXT.search(path) or not is_web_url(url) or not self.covers(url):
            return ""
        query = "&".join(pair for pair in query.split("&") if self._keeps(pair.partition("=")[0]))
        return with_path(path) + (f"?{query}" if query else "")

    def _keeps(self, parameter: str) -> bool:
        if self.crawler.query_policy == Crawler.QueryPolicy.KEEP:
            return bool(parameter) and not TRACKING_PARAMETER.fullmatch(parameter)
        is_named = unquote(parameter).lower() in self._kept_parameters
        return is_named and self.crawler.query_policy == Crawler.QueryPolicy.NAMED

    def start_urls(self) -> list[str]:
        urls = list(lines(self.crawler.start_urls))
        for website in self.websites if self.crawler.follow_links else ():
            if not self.refusal(website.url):
                urls.append(website.url)
            else:  # "crawl only" leaves the home page out, so its folders are the way in
                folders = (f"{urlsplit(website.url).scheme}://{one}/" for one in self._allowed)
                urls += filter(self.covers, folders)
        return list(dict.fromkeys(map(with_path, urls)))

    def hash(self) -> str:
        """Differs whenever a page fetched under the old settings must be read again."""
        names = "follow_links max_depth allowed_prefixes deny_patterns query_policy"
        names += " query_parameters keep_selector drop_selector language force_language"
        values = [getattr(self.crawler, name) for name in names.split()]
        values += [website.url for website in self.websites]
        return hashlib.blake2b(str(list(map(str, values))).encode(), digest_size=8).hexdigest()


def with_path(url: str) -> str:
    return f"{url}/" if url.count("/") == 2 and "?" not in url else url


def url_to_fetch(typed: str) -> str:
    """Raises ValidationError if it is not a web address."""
    return with_path(clean_url(typed).partition("#")[0])


def _pattern(written: str) -> re.Pattern[str]:
    # Through fnmatch, whose translation cannot backtrack for ever as a user's own regex could.
    wildcards = "*".join(map(escape, written.removesuffix("$").split("*")))
    return re.compile(translate(f"*{wildcards}{'' if written.endswith('$') else '*'}"), re.I)
