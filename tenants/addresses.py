"""Web addresses: how two spellings are compared, and what a host or folder covers."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from django.core.exceptions import ValidationError
from urllib3.util import parse_url

MAX_URL_BYTES = 2000
DEFAULT_PORTS = {"http": 80, "https": 443}
TRACKING_PARAMETER = re.compile(
    r"utm_\w+|[gd]clid|fbclid|msclkid|mc_[ce]id|_ga|_gl|_hs\w+|mkt_tok"
    r"|jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken",
    re.IGNORECASE,
)
KEEP_ENCODED = re.compile(r"[\s\x00-\x1f\x7f?#%]")  # so that a stored path reads back the same
HOST_NAME = re.compile(r"([a-z0-9_-]+\.)*[a-z0-9_-]+|\[[0-9a-f:.]+\]")


class Address(NamedTuple):
    """A host and path. As a prefix it covers subdomains and whole path segments."""

    host: str  # in lower case, with the port unless that is the scheme's default
    path: str  # decoded and in lower case, with no slash at the end

    def __str__(self) -> str:
        return self.host + self.path

    @classmethod
    def of_key(cls, key: str) -> "Address":
        """The address in a `url_key`, without the cost of parsing a URL."""
        host, slash, path = key.partition("?")[0].partition("/")
        return cls(host, (slash + path).lower())

    @property
    def paths(self) -> list[str]:
        """Each folder down to this path: "", "/a", "/a/b"."""
        segments = self.path.split("/")
        return ["/".join(segments[: end + 1]) for end in range(len(segments))]

    @property
    def hosts(self) -> list[str]:
        """This host and each domain above it: a.b.gov, b.gov, gov."""
        labels = self.host.split(".")
        return [".".join(labels[start:]) for start in range(len(labels))]

    def covers(self, other: "Address") -> bool:
        return f".{other.host}".endswith(f".{self.host}") and self.covers_path(other)

    def covers_path(self, other: "Address") -> bool:
        return f"{other.path}/".startswith(f"{self.path}/")


def with_scheme(text: str) -> str:
    """People type "agency.gov/news" for "https://agency.gov/news"."""
    text = text.strip()
    return text if re.match(r"[a-zA-Z][a-zA-Z0-9+.-]*://", text) else f"https://{text}"


def _split(url: str) -> tuple[str, str, str]:
    # urllib3's parser is the one that fetches, so what we check is what would be requested.
    parts = parse_url(with_scheme(url))
    name = (parts.host or "").rstrip(".")
    if parts.scheme not in DEFAULT_PORTS or parts.auth or not HOST_NAME.fullmatch(name):
        raise ValueError(f"“{url}” is not a web address.")
    default = parts.port in (None, DEFAULT_PORTS[parts.scheme])
    segments: list[str] = []
    decoded = KEEP_ENCODED.sub(lambda found: quote(found[0]), unquote(parts.path or ""))
    for segment in decoded.split("/"):
        if segment == "..":  # urllib3 leaves "%2e%2e", which servers resolve
            segments = segments[:-1]
        elif segment not in ("", "."):
            segments.append(segment)
    path = "".join(f"/{segment}" for segment in segments)
    return name if default else f"{name}:{parts.port}", path, parts.query or ""


@lru_cache(maxsize=20_000)
def address_of(url: str) -> Address:
    """Read a URL or a bare "host/path". Raises ValueError for anything else."""
    host, path, _ = _split(url)
    return Address(host, path.lower())


def url_key(url: str) -> str:
    """The same text for every spelling of one address. For comparing, never for fetching."""
    host, path, query = _split(url)
    pairs = parse_qsl(query, keep_blank_values=True)
    kept = sorted(pair for pair in pairs if not TRACKING_PARAMETER.fullmatch(pair[0]))
    return host + path + (f"?{urlencode(kept)}" if kept else "")


def origin_of(url: str) -> str:
    return f"{urlsplit(url).scheme.lower()}://{address_of(url).host}"


def is_web_url(url: str) -> bool:
    """Whether this is a whole http or https URL of a length that we store."""
    try:
        address_of(url)
        fits = len(url.encode()) <= MAX_URL_BYTES
    except ValueError:
        return False
    return fits and re.fullmatch(r"(?i)https?://[^\x00-\x1f\x7f]+", url) is not None


def clean_url(text: str) -> str:
    """A typed address as a whole URL, or a ValidationError that shows what is expected."""
    url = with_scheme(text)
    if not is_web_url(url):
        raise ValidationError(
            f"“{text[:100]}” is not a web address of at most {MAX_URL_BYTES:,} characters. "
            "Write it like https://www.agency.gov/news."
        )
    return url


def clean_prefix(text: str) -> str:
    """A typed host or folder in the one spelling that we store."""
    return str(address_of(clean_url(text.strip().removeprefix("*.").removeprefix("."))))
