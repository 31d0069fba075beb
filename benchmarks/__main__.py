"""`python -m benchmarks [NAME ...]`: every figure, in one table."""

import compileall
import multiprocessing
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.report import Row, report, rows_of

NAMES = (
    "training",
    "time_to_fit",
    "restraint",
    "sweeps",
    "landscape",
    "regression",
    "formulas",
    "tables",
    "columns",
    "projects",
    "figures",
    "window",
    "wall",
    "formula_lab",
    "images",
    "approximation",
)


def measure() -> Iterator[Row]:
    # An installed package has its bytecode, and so have the peers.
    compileall.compile_dir(Path(__file__).parent.parent / "playground", quiet=1)
    for name in sys.argv[1:] or NAMES:
        # A process for each, so that one's imports, threads and garbage do not slow the next.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            yield from pool.submit(rows_of, name).result()


if __name__ == "__main__":
    report(measure())
