from dataclasses import replace
from typing import Any

from django.core.management import CommandError, CommandParser

from ranking.explain import explain
from ranking.profile import site_profile
from ranking.request import MAX_QUERY_CHARACTERS, SearchRequest
from searchgov.management.base import SupportCommand, add_json, as_json, printable, table
from searchgov.management.finding import find_site
from searchgov.public.answers import answer
from searchgov.public.rows import unmarked
from tenants.addresses import clean_url

SHOWN = 10


class Command(SupportCommand):
    help = "Search a site and show the factors of each result's score. Analytics do not count it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("handle")
        parser.add_argument("query")
        parser.add_argument(
            "--url", help="also say where this address stands, or why it is missing"
        )
        add_json(parser)

    def handle(self, *args: Any, handle: str, query: str, url: str | None, **options: Any) -> str:
        profile = site_profile(find_site(handle).handle)
        if profile is None or len(query) > MAX_QUERY_CHARACTERS:
            raise CommandError(f"A query has at most {MAX_QUERY_CHARACTERS} characters.")
        found = answer(SearchRequest(profile, query, limit=SHOWN, explain=True), repeat_bets=True)
        results = found.results
        run = replace(found.request, query=results.corrected or query)
        facts = {
            "total": results.total,
            "corrected": results.corrected,
            "best_bets": ", ".join(one.bet.url for one in found.bets),
            "standing": url and explain(run, clean_url(url)).message,
        }
        hits = [
            {"position": position, "url": hit.url, "title": unmarked(hit.title)}
            for position, hit in enumerate(results.hits, start=1)
        ]
        factors = [hit.factors for hit in results.hits]
        if options["json"]:
            rows = [hit | {"factors": its} for hit, its in zip(hits, factors, strict=True)]
            return as_json(facts | {"results": rows})
        rows = [hit | {"why": _product(its)} for hit, its in zip(hits, factors, strict=True)]
        lines = [
            f"{name.replace('_', ' ').capitalize()}: {text}" for name, text in facts.items() if text
        ]
        return "\n".join([*map(printable, lines), table(rows) or "No results."])


def _product(factors: dict[str, float]) -> list[str]:
    return [" × ".join(f"{name} {value:.2f}" for name, value in factors.items())] if factors else []
