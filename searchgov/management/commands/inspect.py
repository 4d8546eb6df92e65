from typing import Any

from django.core.management import CommandParser

from searchgov.management.base import SupportCommand, add_json, as_json, printable, table
from searchgov.management.finding import find_site
from searchgov.workflows.diagnosis import diagnose
from searchgov.workflows.live_check import live_check


class Command(SupportCommand):
    help = "Say why an address is or is not in the results, with its history."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url")
        parser.add_argument("--site", metavar="HANDLE", help="default: its owner's likeliest site")
        parser.add_argument(
            "--live", action="store_true", help="also fetch it now, storing nothing"
        )
        add_json(parser)

    def handle(self, *args: Any, url: str, **options: Any) -> str:
        site = options["site"] and find_site(options["site"])
        found = diagnose(url, site=site or None)
        live = live_check(found) if options["live"] else []
        history = [
            {"when": one.visited_at and one.visited_at.isoformat(timespec="seconds")}
            | {"outcome": one.outcome, "reason": one.reason, "http_status": one.http_status}
            for one in found.history
        ]
        if options["json"]:
            verdict = {"url": found.url, "code": found.code, "explanation": found.sentence}
            return as_json(
                verdict | {"facts": dict(found.facts), "live": dict(live), "history": history}
            )
        parts = [printable(found.sentence), _lines(found.facts), table(history), _lines(live)]
        return "\n\n".join(filter(None, parts))


def _lines(facts: list[tuple[str, str]]) -> str:
    return "\n".join(printable(f"{label}: {text}") for label, text in facts)
