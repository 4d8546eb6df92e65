from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from indexing.crawl import control
from indexing.models import Crawl
from indexing.report.summary import summarise
from indexing.report.table import report_lines
from searchgov.management.base import SupportCommand
from searchgov.management.finding import CRAWLER_HELP, find_crawler
from searchgov.management.waiting import wait_for_crawl


class Command(SupportCommand):
    help = "Crawl now: read the sitemaps again and fetch the pages that are due."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("handle", help=CRAWLER_HELP)
        add("--wait", action="store_true", help="show progress until its pages are searchable")
        add("--all", action="store_true", help="fetch every page, due or not")
        add("--report", type=Path, metavar="FILE", help="wait, then save the CSV report")

    def handle(self, *args: Any, **options: Any) -> None:
        crawler, report = find_crawler(options["handle"]), options["report"]
        if report:
            report.touch()  # a bad path should not be found out hours from now
        crawl = control.start(crawler, self.actor, everything=options["all"])
        if not options["wait"] and not report:
            self.stdout.write(f"Crawling {crawler}. The report goes to {crawler.owner}.")
            return
        wait_for_crawl(crawl)
        if report:
            with report.open("wb") as file:
                file.writelines(report_lines(crawl))
        outcome = f"{crawl.get_state_display()}: {summarise(crawl)}.\n{crawl.problem}".strip()
        if crawl.state != Crawl.State.FINISHED:
            raise CommandError(outcome)
        self.stdout.write(outcome)
