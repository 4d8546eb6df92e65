"""Which takedown, if any, keeps a page out of an agency's results."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tenants.addresses import Address, address_of, url_key
from tenants.models import Takedown


class Reach(NamedTuple):
    """Equal for two takedowns only if they hide the same pages."""

    address: Address  # No page outside it is hidden.
    url: str
    is_prefix: bool
    agency_id: int | None


class Takedowns:
    def __init__(self, takedowns: Iterable[Takedown]) -> None:
        self.reaches: list[Reach] = []
        self._by_key: dict[str, list[Takedown]] = defaultdict(list)
        self._by_prefix: dict[Address, list[Takedown]] = defaultdict(list)
        for takedown in takedowns:
            address = address_of(takedown.url)
            wider = Address(address.host.removeprefix("www."), address.path)
            self.reaches.append(Reach(wider, takedown.url, takedown.is_prefix, takedown.agency_id))
            if takedown.is_prefix:
                self._by_prefix[address].append(takedown)
            else:
                self._by_key[_loose(url_key(takedown.url))].append(takedown)

    def __bool__(self) -> bool:
        return bool(self.reaches)

    def hiding(self, key: str, *agencies: int | None) -> Takedown | None:
        """The takedown of this `url_key` by an operator or by one of `agencies`.

        Pass the agency that searches and the agency that owns the page: no other has a say.
        """
        found = list(self._by_key.get(_loose(key), ()))
        if self._by_prefix:
            address = Address.of_key(key)
            for host in address.hosts:
                for path in address.paths:
                    found += self._by_prefix.get(Address(host, path), ())
        return next((one for one in found if one.agency_id in (None, *agencies)), None)


def _loose(key: str) -> str:
    # A page that must go must not linger under another spelling that servers treat alike.
    return key.lower().removeprefix("www.")
