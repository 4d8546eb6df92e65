"""Ranking factors as staff see them, and what to do about a page that stands too low."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ranking.explain import explain
from ranking.request import SearchRequest
from ranking.results import Results
from searchgov.workflows.diagnosis import diagnose

NOTICEABLE = 0.99  # of the first result's factor


class Factor(NamedTuple):
    label: str
    meaning: str
    advice: str


FACTORS = {
    "text": Factor(
        "Words",
        "How well the page's words and meaning match the search, against the best match. "
        "A word in the title counts most.",
        "Its words match less well. Put the searched words in its title or description, "
        "or add a synonym if it calls the thing by another name.",
    ),
    "file type": Factor(
        "File type",
        "Web pages get 100%. PDF and Office files get a little less.",
        "It is a document, and web pages are preferred. Publish it as a web page.",
    ),
    "freshness": Factor(
        "Freshness",
        "Falls slowly as the page's own date gets older. A page with no date gets 100%.",
        "It is older. If it has been revised, update its date.",
    ),
    "popularity": Factor(
        "Popularity",
        "Above 100% when this site's visitors often click the page.",
        "Fewer visitors have clicked it.",
    ),
}


class Bar(NamedTuple):
    label: str
    percent: int


def bars(factors: dict[str, float], best_text: float) -> list[Bar]:
    """A text score means nothing alone, so it is shown as a share of the best."""
    shares = {
        name: value / (best_text or value or 1) if name == "text" else value
        for name, value in factors.items()
    }
    return [Bar(FACTORS[name].label, round(100 * share)) for name, share in shares.items()]


@dataclass(frozen=True)
class Standing:
    sentence: str
    is_in_site: bool
    bars: list[Bar]
    advice: list[str]  # where it loses to the first result, the biggest loss first


def standing(request: SearchRequest, results: Results, url: str, best_text: float) -> Standing:
    found = explain(replace(request, query=results.corrected or request.query), url)
    if found.verdict == "not_in_site":
        return Standing(diagnose(url, site=request.profile.site).sentence, False, [], [])
    first = results.hits[0].factors if results.hits else {}
    shares = {name: value / first[name] for name, value in found.factors.items() if first.get(name)}
    losses = sorted((share, name) for name, share in shares.items() if share < NOTICEABLE)
    advice = [FACTORS[name].advice for _, name in losses if found.verdict != "copy"]
    return Standing(found.message, True, bars(found.factors, best_text), advice)
