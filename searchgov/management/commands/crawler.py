from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management import CommandError, CommandParser

from indexing.crawl import control, holds
from indexing.models import Crawl, Crawler, Visit
from indexing.report.sending import mail_report
from searchgov.management.base import ActionCommand
from searchgov.management.finding import CRAWLER_HELP, find_crawler
from tenants.addresses import address_of, clean_url
from tenants.lists import lines
from tenants.models import AuditEntry


class Command(ActionCommand):
    help = "Pause, resume or cancel a crawler, index addresses now, decide held changes, and more."
    name_help = CRAWLER_HELP
    actions = (
        *("pause", "resume", "cancel", "index", "add-sitemap"),
        *("vouch", "approve", "reject", "resend-report"),
    )
    find = staticmethod(find_crawler)

    def add_action_arguments(self, parsers: dict[str, CommandParser]) -> None:
        parsers["index"].add_argument("urls", nargs="*", metavar="URL")
        parsers["index"].add_argument("--file", type=Path, help="a text or CSV list of addresses")
        parsers["index"].add_argument(
            "--skip-problems", action="store_true", help="skip lines that cannot be used"
        )
        parsers["add-sitemap"].add_argument("url")
        parsers["vouch"].add_argument("--website", metavar="URL", help="if it has several")

    def pause(self, crawler: Crawler, **options: Any) -> str:
        """Start no new run. One under way keeps its place."""
        control.pause(crawler, self.actor)
        return f"Paused {crawler}."

    def resume(self, crawler: Crawler, **options: Any) -> str:
        """Go on after a pause."""
        control.resume(crawler, self.actor)
        return f"Resumed {crawler}."

    def cancel(self, crawler: Crawler, **options: Any) -> str:
        """End the runs under way, keeping what they have indexed."""
        if not control.cancel(crawler, self.actor):
            raise CommandError(f"{crawler} is not running.")
        return f"Cancelled the crawl of {crawler}."

    def index(self, crawler: Crawler, urls: list[str], file: Path | None, **options: Any) -> str:
        """Fetch these addresses now, and keep revisiting them."""
        # The admin's own form, so that both take the same lists. It is slow to import.
        from searchgov.admin.crawler_tasks.url_list import UrlListForm

        given = {"addresses": "\n".join(urls), "skip_problems": options["skip_problems"]}
        form = UrlListForm(
            crawler, given, {"file": File(file.open("rb"), file.name)} if file else {}
        )
        if not form.is_valid():
            raise CommandError(
                "\n".join(str(text) for texts in form.errors.values() for text in texts)
            )
        control.index_urls(crawler, form.urls, self.actor)
        skipped = [f"Skipped {problem}" for problem in form.problems]
        return "\n".join(
            [*skipped, f"Addresses queued: {len(form.urls):,}. `status --wait` waits for them."]
        )

    def add_sitemap(self, crawler: Crawler, url: str, **options: Any) -> str:
        """Read this sitemap from the next run on, beside those that are read now."""
        url, known = clean_url(url), lines(crawler.sitemap_urls) or _found_sitemaps(crawler)
        sitemaps = list(dict.fromkeys([*known, url]))
        crawler.sitemap_urls, crawler.use_sitemaps = "\n".join(sitemaps), True
        crawler.save()
        AuditEntry.record(self.actor, crawler, f"Added the sitemap {url}.")
        return "\n".join([f"{crawler} now reads these sitemaps, and no others:", *sitemaps])

    def vouch(self, crawler: Crawler, website: str | None, **options: Any) -> str:
        """Give your word in place of the verification tag."""
        known = list(crawler.websites.all())
        meant = [
            one for one in known if not website or one.address == address_of(clean_url(website))
        ]
        if len(meant) != 1:
            raise CommandError(f"Give --website and one of: {', '.join(map(str, known))}")
        control.vouch(meant[0], self.actor)
        return f"Vouched that {crawler.agency} may crawl {meant[0]}."

    def approve(self, crawler: Crawler, **options: Any) -> str:
        """Apply the changes that a run has held."""
        return f"Applied {self._decide(crawler, holds.approve):,} held changes."

    def reject(self, crawler: Crawler, **options: Any) -> str:
        """Discard the changes that a run has held."""
        return f"Discarded {self._decide(crawler, holds.reject):,} held changes."

    def resend_report(self, crawler: Crawler, **options: Any) -> str:
        """Mail the last report to the owner again."""
        crawl = crawler.crawls.exclude(finished_at=None).first()
        if crawl is None:
            raise CommandError(f"{crawler} has not finished a run yet.")
        mail_report(crawl)
        AuditEntry.record(self.actor, crawl, "Sent the report again.")
        return f"Sending the report of {crawl} to {crawler.owner}."

    def _decide(self, crawler: Crawler, decide: Any) -> int:
        crawl = crawler.crawls.filter(state=Crawl.State.HELD).first()
        if crawl is None:
            raise CommandError(f"{crawler} has no held changes.")
        count = holds.staged(crawl).count()
        decide(crawl, self.actor)
        return count


def _found_sitemaps(crawler: Crawler) -> list[str]:
    """Naming a sitemap ends the search for others, whose pages would then be removed."""
    last = crawler.crawls.exclude(extent=Crawl.Extent.LISTED).exclude(finished_at=None).first()
    read = Visit.objects.filter(crawl=last, kind=Visit.Kind.SITEMAP, hops=0, reason="")
    return list(read.order_by("pk").values_list("url", flat=True))
