"""Loading a million rows, and how time and memory grow with the rows."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.report import Row, best_seconds, report
from playground.core import limits
from playground.files.tables import read_table, select


def tables(rows: int) -> Iterator[tuple[str, str]]:
    """A description, and the file's text."""
    rng = np.random.default_rng(0)
    points = rng.normal(size=(rows, 2)).tolist()
    yield "clean, 17 digits", "x,y\n" + "".join(f"{x!r},{y!r}\n" for x, y in points)
    lines = [f"{x:.5f},{y:.5f}" for x, y in points]
    text = "x,y\n" + "\n".join(lines)
    yield "clean, 6 digits", text
    yield "decimal commas", text.replace(",", ";").replace(".", ",")
    yield "1% NA", "x,y\n" + "\n".join(line if i % 100 else "NA,1" for i, line in enumerate(lines, 1))
    yield "a unit in every cell", "x,y\n" + " V\n".join(lines) + " V"
    labels = rng.choice(["setosa", "versicolor", "virginica"], rows).tolist()
    yield "quoted text classes", "x,y,kind\n" + "\n".join(map('{},"{}"'.format, lines, labels))


def load(path: Path) -> None:
    select(read_table(path))


def peak_megabytes(path: Path) -> float:
    tracemalloc.start()
    load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for detail, text in tables(limits.ROWS):
            path.write_text(text)
            yield Row("1,000,000 rows, time", detail, best_seconds(partial(load, path)), 2, " s", True)
        costs = []
        for rows in (limits.ROWS // 4, limits.ROWS):
            detail, text = next(tables(rows))
            path.write_text(text)
            costs.append((best_seconds(partial(load, path)), peak_megabytes(path)))
        yield Row("1,000,000 rows, peak memory", detail, costs[1][1], 1000, " MB", at_most=True)
        for what, quarter, whole in zip(("time", "memory"), *costs, strict=True):
            yield Row(f"Four times the rows, {what}", detail, whole / quarter, 5, at_most=True)


if __name__ == "__main__":
    report(measure())
