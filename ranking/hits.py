"""From listed pages to the hits that a visitor reads."""

from collections.abc import Sequence

from ranking.listing import Listing
from ranking.pages import Candidate, read_shown, read_texts
from ranking.results import MARK_END, MARK_START, Hit
from ranking.snippets import Highlighter

# Snippets come from this much of a body, unless the query's words are all further on.
BODY_CHARACTERS = 30_000


def hits_for(shown: Sequence[tuple[Listing, Candidate]]) -> list[Hit]:
    rows = read_shown((page.id for _, page in shown), BODY_CHARACTERS)
    listings = {listing for listing, _ in shown}
    highlighters = {listing: Highlighter(listing.query, listing.rarity) for listing in listings}
    hits = []
    for listing, page in shown:
        if (row := rows.get(page.id)) is None:  # Removed a moment ago.
            continue
        highlighter = highlighters[listing]
        title, description, body = (_plain(row.pop(n)) for n in ("title", "description", "body"))
        snippet, found = highlighter.snippet(description, body)
        if not found and listing.query.words and len(body) >= BODY_CHARACTERS:
            for _, _, whole, *_ in read_texts([page.id]).values():
                snippet, _ = highlighter.snippet(description, _plain(whole))
        factors = listing.factors_of(page) if listing.request.explain else {}
        hits.append(Hit(title=highlighter.mark(title), snippet=snippet, factors=factors, **row))
    return hits


def _plain(text: str) -> str:
    """A page's own use of the marker characters must not pass for highlighting."""
    return text.replace(MARK_START, " ").replace(MARK_END, " ")
