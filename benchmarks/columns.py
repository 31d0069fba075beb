"""Changing the columns of a wide table and of a long one, in CPU time."""

from collections.abc import Callable, Iterator
from functools import partial
from time import process_time

import numpy as np

from benchmarks.report import Row, report
from playground.data.arrays import from_arrays
from playground.session import columns, edits


def milliseconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return 1000 * (process_time() - start)


def measure() -> Iterator[Row]:
    for rows, inputs in ((2_000, 1_000), (1_000_000, 4)):
        x = np.random.default_rng(0).normal(size=(rows, inputs))
        document = edits.with_data(edits.first_document(), from_arrays(x, x.sum(axis=1))[0])
        for what, work in (
            ("Untick an input", partial(columns.with_input_toggled, document, "x₂")),
            ("Add a calculated column", partial(columns.with_column, document, "p = x₁*x₂")),
        ):
            yield Row(what, f"{rows:,} rows of {inputs:,} inputs", milliseconds(work), 250, " ms", True)


if __name__ == "__main__":
    report(measure())
