"""What a run does with the links and redirects that it finds."""

from typing import Any

from indexing import bulk, reasons
from indexing.crawl import frontier, traps
from indexing.crawl.reading import Reading
from indexing.crawl.run import Run
from indexing.extract.documents.titles import is_junk
from indexing.models import Crawl, Page, Visit

MAX_DEPTH = 30_000  # as much as its column holds


class Links:
    def __init__(self, run: Run) -> None:
        self._run = run
        run.known_links.clear()  # what an earlier recorder noted may have been rolled back
        self._texts: set[int] = set()

    def add(self, readings: list[tuple[Visit, Reading]]) -> set[str]:
        """Record and follow what these pages point to. Returns the pages that gave new ones."""
        run, wanted = self._run, []
        for visit, reading in readings:
            assert visit.page
            depth = min(visit.page.depth + 1, MAX_DEPTH)
            fresh = [one for one in reading.links if not run.knows_link(visit.page.depth, one.url)]
            links = {url: link for link in fresh if (url := run.rules.link(link.url))}
            run.known_links.update((link.url, visit.page.depth) for link in fresh)
            wanted.append((visit, reading, depth, links))
        known = frontier.known_pages(run.crawler, {url for *_, links in wanted for url in links})
        follows = run.crawler.follow_links
        new: dict[str, dict[str, Any]] = {}
        described: dict[str, Page] = {}
        for visit, reading, depth, links in wanted:
            unknown = [url for url in links if url not in known and url not in new]
            cut = self._cut(visit, reading, depth, unknown) if follows and unknown else {}
            self._texts.add(hash(_text(reading)))
            for url, link in links.items():
                fields = {"linked_from": visit.url, "depth": depth}
                fields["link_text"] = "" if is_junk(link.text) else link.text
                if url in known:
                    if _describe(known[url], fields):
                        described[url] = known[url]
                elif url in cut:
                    run.known_links.pop(link.url, None)
                elif follows and (url not in new or depth < new[url]["depth"]):
                    new[url] = {"found_by": Page.FoundBy.LINK, **fields}
        bulk.update(described.values(), ["linked_from", "link_text", "depth"])
        pages = frontier.add_pages(run.crawler, new)
        if run.crawl.extent != Crawl.Extent.LISTED:  # else they wait for the next full run
            frontier.add_visits(run.crawl, pages)
        for visit, reading in readings:
            if reading.moved_to:
                self._follow_redirect(visit, reading.moved_to)
        return {fields["linked_from"] for fields in new.values()}

    def _cut(
        self, visit: Visit, reading: Reading, depth: int, unknown: list[str]
    ) -> dict[str, str]:
        text = _text(reading)
        is_copy = bool(text) and hash(text) in self._texts
        cut = traps.cut_links(self._run.crawler, visit.url, text, is_copy, depth, unknown)
        # One row for each pattern: there is no end to the addresses.
        for pattern, url in {pattern: url for url, pattern in cut.items()}.items():
            row = {"outcome": Visit.Outcome.SKIPPED, "reason": "trap"}
            row["detail"] = reasons.detail("trap", pattern)
            if not self._run.crawl.visits.filter(kind=Visit.Kind.CUT, **row).exists():
                frontier.add_errands(self._run.crawl, Visit.Kind.CUT, [url], **row)
        return cut

    def _follow_redirect(self, visit: Visit, url: str) -> None:
        source, crawler = visit.page, self._run.crawler
        assert source
        fields = {name: getattr(source, name) for name in ("depth", "linked_from", "link_text")}
        target = frontier.add_pages(crawler, {url: {"found_by": Page.FoundBy.REDIRECT, **fields}})
        target.filter(depth__gt=source.depth).update(depth=source.depth)
        # An indexed page has a timetable of its own, unless a start page may have led to it.
        if visit.url not in self._run.start_urls and not (visit.hops and source.depth == 0):
            target = target.exclude(status=Page.Status.INDEXED)
        frontier.add_visits(self._run.crawl, target, hops=visit.hops + 1)


def _text(reading: Reading) -> str:
    return f"{reading.fields['title']}\n{reading.fields['body']}" if reading.fields else ""


def _describe(page: Page, link: dict[str, Any]) -> bool:
    """Give a known page what this link adds. Returns whether it added anything."""
    before = page.linked_from, page.link_text, page.depth
    if link["linked_from"] != page.url:
        page.linked_from = page.linked_from or link["linked_from"]
        page.link_text = page.link_text or link["link_text"]
        page.depth = min(page.depth, link["depth"])
    return before != (page.linked_from, page.link_text, page.depth)
