"""One row per measurement, printed as a Markdown table."""

from collections.abc import Callable, Iterable
from importlib import import_module
from time import perf_counter
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    detail: str
    figure: float
    target: float
    unit: str = "×"
    at_most: bool = False

    @property
    def met(self) -> bool:
        return self.figure <= self.target if self.at_most else self.figure >= self.target


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs, which is the one least disturbed by other programs."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def rows_of(name: str) -> list[Row]:
    return list(import_module(f"benchmarks.{name}").measure())


def report(rows: Iterable[Row]) -> None:
    print("| What | Detail | Measured | Target | |\n|---|---|---|---|---|")
    for row in rows:
        target = f"{'≤' if row.at_most else '≥'} {row.target:g}{row.unit}"
        verdict = "met" if row.met else "**missed**"
        print(
            f"| {row.what} | {row.detail} | {row.figure:.3g}{row.unit} | {target} | {verdict} |", flush=True
        )
