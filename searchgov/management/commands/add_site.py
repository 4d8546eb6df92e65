import json
import math
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import transaction

from indexing.crawl import control
from searchgov.management.base import SupportCommand, add_json
from searchgov.workflows.set_up import add_site, agency_with_admin


class Command(SupportCommand):
    help = "Create a search site and a crawler for a website, and its agency and owner if new."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("handle", help="names the site in search addresses, and the crawler")
        add("url", help="the home page of the website, or of one folder")
        add("--agency", required=True, metavar="NAME")
        add("--owner", required=True, metavar="EMAIL", help="gets the reports; becomes an admin")
        add("--sitemap", action="append", metavar="URL", help="default: found by robots.txt")
        add("--follow-links", action="store_true", help="also find pages by their links")
        add("--language", default="en", metavar="CODE", help="also for pages that declare none")
        add("--delay", type=float, default=1, metavar="SECONDS", help="between requests")
        add("--vouch", action="store_true", help="give your word in place of the tag")
        add_json(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if not math.isfinite(options["delay"]):
            raise CommandError("--delay must be a number of seconds.")
        with transaction.atomic():
            agency, owner = agency_with_admin(options["agency"], options["owner"])
            site, crawler = add_site(
                agency,
                options["handle"],
                options["url"],
                owner=owner,
                actor=self.actor,
                language=options["language"],
                sitemap_urls="\n".join(options["sitemap"] or ()),
                follow_links=options["follow_links"],
                delay=options["delay"],
            )
            if options["vouch"]:
                control.vouch(crawler.websites.get(), self.actor)
        facts = {
            "handle": site.handle,
            "access_key": site.access_key,
            "verification_tag": crawler.verification_tag,
            "search_url": site.search_url,
        }
        if options["json"]:
            self.stdout.write(json.dumps(facts))
            return
        self.stdout.write(f"Search page: {site.search_url}\nAccess key:  {site.access_key}")
        if not options["vouch"]:
            self.stdout.write(f"Put this in the <head> of {crawler.websites.get()}:")
            self.stdout.write(f"  {crawler.verification_tag}")
        self.stdout.write(f"It is crawled within a day, or now by: searchgov crawl {site.handle}")
