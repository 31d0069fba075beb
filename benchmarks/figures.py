"""Figures for a report, and LaTeX to paste into it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import playground
from benchmarks.report import Row, best_seconds, report
from playground.data.arrays import from_arrays
from playground.session import edits
from playground.ui.figure_file import render_figure
from playground.ui.files.figures.figure import Options


def measure() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    for count in (30, 12_000, 1_000_000):
        x = rng.uniform(0, 5, count)
        data, _ = from_arrays(x, np.exp(-x) + rng.normal(0, 0.03, count))
        document = edits.with_data(edits.first_document(), data).set("lab", "regression")
        for suffix in (".png", ".svg", ".pdf"):
            seconds = best_seconds(partial(render_figure, document, "canvas", "light", Options(), suffix))
            yield Row("Figure of a fit", f"{count:,} points as {suffix[1:].upper()}", seconds, 2, " s", True)
    x = rng.normal(size=(1500, 1024))
    fit = playground.fit(x, x.sum(axis=1) + rng.normal(size=len(x)))
    yield Row("Equation as LaTeX", "1,024 inputs", best_seconds(lambda: fit.latex), 0.5, " s", True)


if __name__ == "__main__":
    report(measure())
