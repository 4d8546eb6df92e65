"""What is removed from a search before it is stored."""

import re
import unicodedata
from ipaddress import IPv6Address, ip_address

from django.utils.crypto import salted_hmac

from ranking.request import MAX_QUERY_CHARACTERS

REDACTED = "REDACTED_"
VISITOR_NUMBERS = 1024

_GAP = r"(?: ?[-‐-―−./_] ?| )"
_NUMBERS = {
    "CC": rf"(?:\d{{4}}{_GAP}?){{3}}\d{{1,7}}|\d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}",
    "PHONE": rf"\+\d(?:[-. ()]{{0,2}}\d){{7,14}}"
    rf"|(?:1{_GAP}?)?\(?\d{{3}}\)?{_GAP}?\d{{3}}{_GAP}?\d{{4}}|[2-9]\d\d[-.]\d{{4}}(?![-.]\d)",
    # Five digits and then four are a ZIP code.
    "SSN": rf"\d{{3}}{_GAP}\d\d{_GAP}?\d{{4}}|\d{{9}}",
}
_PERSONAL = re.compile(
    r"(?P<EMAIL>(?<![\w.+'-])[\w.+'-]+ ?(?:@|%40) ?[\w-]+(?:\.[\w-]+)+|(?<!\S)[^\s@]+@[\w-]+)|"
    + "|".join(rf"(?<!\d)(?P<{kind}>{pattern})(?!\d)" for kind, pattern in _NUMBERS.items())
)


def redact(query: str) -> str:
    """A query as it is logged: on one line, in lower case, and with nothing personal."""
    # Cut after redacting, or half of a number could be left at the end.
    text = unicodedata.normalize("NFKC", query[: 2 * MAX_QUERY_CHARACTERS]).lower()
    text = " ".join("".join(c for c in text if c.isprintable() or c.isspace()).split())
    return _PERSONAL.sub(lambda found: f"{REDACTED}{found.lastgroup}", text)[:MAX_QUERY_CHARACTERS]


def visitor_number(address: str, site_id: int, subject: str) -> int:
    """Tells visitors apart on one query or page, and is too coarse to say who they are.

    Millions of addresses share each number, and a visitor has another for every subject.
    """
    digest = salted_hmac("visitor", f"{_network(address)} {site_id} {subject}", algorithm="sha256")
    return int.from_bytes(digest.digest()) % VISITOR_NUMBERS


def _network(address: str) -> str:
    try:
        ip = ip_address(address)
    except ValueError:
        return address
    if isinstance(ip, IPv6Address):  # one household has a whole /64 to choose from
        return str(ip.ipv4_mapped or ip.packed[:8].hex())
    return address
