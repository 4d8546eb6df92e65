"""Pages with the same title and body, or the same address, make one result."""

from collections.abc import Iterable

from ranking.pages import Candidate


class Collapsed:
    """Results in order. Each is a list of copies, with the one to show first."""

    def __init__(self, agency_id: int, without: Iterable[str] = ()) -> None:
        self.results: list[list[Candidate]] = []
        self._agency_id = agency_id
        # A link to a part of a page shows that page too.
        self._without = {one for key in without for one in (key, f"{key.partition('#')[0]}#")}
        self._copies: dict[int | str, list[Candidate]] = {}

    def add(self, pages: Iterable[Candidate]) -> None:
        pages = list(pages)
        # What is shown elsewhere joins, with its copies, a list that is no result.
        for page in (page for page in pages if page.address in self._without):
            self._copies[page.address] = self._copies[page.fingerprint] = []
        for page in pages:
            copies = self._copies.get(page.address, self._copies.get(page.fingerprint))
            if copies is None:
                self.results.append(copies := [])
            self._copies[page.address] = self._copies[page.fingerprint] = copies
            copies.insert(0 if copies and self._is_better(page, copies[0]) else len(copies), page)

    def _is_better(self, page: Candidate, shown: Candidate) -> bool:
        """The agency's own copy comes first; then, for the same text, the best address."""
        own, shown_own = page.agency_id == self._agency_id, shown.agency_id == self._agency_id
        if own != shown_own:
            return own
        same_text = page.fingerprint == shown.fingerprint
        return same_text and (page.address_rank, page.id) < (shown.address_rank, shown.id)
