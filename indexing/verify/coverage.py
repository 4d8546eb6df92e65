"""Which addresses a verified home page proves the right to crawl."""

from contextlib import suppress
from functools import cache, lru_cache

from django.core.exceptions import ValidationError
from publicsuffixlist import PublicSuffixList

from tenants.addresses import Address, address_of


def proves(home: Address, address: Address) -> bool:
    if not home.covers(address):
        return False
    if home.path:  # a folder's author has no say over other hosts
        return address.host in (home.host, f"www.{home.host}")
    # Below a public suffix such as s3.amazonaws.com, hosts belong to strangers.
    return address.host == home.host or _suffix(address.host) == _suffix(home.host)


def refuse_public_suffix(url: str) -> None:
    with suppress(ValueError):  # the field reports what is not an address
        name = address_of(url).host.partition(":")[0]
        if _suffix(name) == name:
            raise ValidationError(
                f"{name} is shared by many owners. Give your own site's host, such as www.{name}."
            )


@cache
def public_suffixes() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=False)


@lru_cache(maxsize=4096)
def _suffix(host: str) -> str | None:
    return public_suffixes().publicsuffix(host.partition(":")[0])
