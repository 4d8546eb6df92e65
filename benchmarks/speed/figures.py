"""What a row reports, as a line of a Markdown table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median, quantiles
from typing import TypeVar

T = TypeVar("T")
HEAD = "| Work | Ours | Peer or baseline | Ratio (range) | Required | |\n" + "|---" * 6 + "|"


@dataclass(frozen=True)
class Figure:
    """One value a round for each side. The ratio is the median of the rounds' own ratios."""

    work: str
    unit: str
    ours: Sequence[float]
    baseline: Sequence[float] = ()
    at_least: float = 0
    at_most: float = 0

    def __str__(self) -> str:
        cells = [self.work, self._amount(self.ours), "", "", "", ""]
        if self.baseline:
            ratios = [a / b for a, b in zip(self.ours, self.baseline, strict=True)]
            ratio = median(ratios)
            spread = f" ({min(ratios):.2f}–{max(ratios):.2f})" if len(ratios) > 1 else ""
            cells[2:4] = self._amount(self.baseline), f"{ratio:.2f}×{spread}"
            if self.at_least:
                cells[4:] = f"≥ {self.at_least:.3g}×", "met" if ratio >= self.at_least else "short"
            elif self.at_most:
                cells[4:] = f"≤ {self.at_most:.3g}×", "met" if ratio <= self.at_most else "short"
        return f"| {' | '.join(cells)} |"

    def _amount(self, values: Sequence[float]) -> str:
        value = median(values)
        return f"{value:,.0f} {self.unit}" if value >= 100 else f"{value:#.3g} {self.unit}"


Report = Iterator[Figure | str]
Rounds = Sequence[Sequence[float]]


def p95(values: Sequence[float]) -> float:
    return quantiles(values, n=20, method="inclusive")[-1]


def latency_figures(work: str, ours: Rounds, baseline: Rounds, at_most: float) -> Report:
    for name, summary in [("median", median), ("p95", p95)]:
        sides = ([summary(times) for times in side] for side in (ours, baseline))
        yield Figure(f"{work}, {name}", "ms", *sides, at_most=at_most)


def alternate(rounds: int, *sides: Callable[[int], T]) -> list[list[T]]:
    """Each side's result for each round. They take turns to go first."""
    results: list[list[T]] = [[] for _ in sides]
    for number in range(rounds):
        for side, found in list(zip(sides, results, strict=True))[:: -1 if number % 2 else 1]:
            found.append(side(number))
    return results
