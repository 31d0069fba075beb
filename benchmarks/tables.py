"""Loading a million rows, beside pandas.read_csv."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.report import Row, best_seconds, report
from playground.core import limits
from playground.files.tables import read_table, select

# Linux gives a child its parent's ru_maxrss, but not its VmHWM.
PEAK = """
import re, sys
from playground.files.tables import read_table, select
select(read_table(sys.argv[1]))
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def tables() -> Iterator[tuple[str, str, dict[str, str]]]:
    """A description, the file's text, and what pandas must be told."""
    rng = np.random.default_rng(0)
    points = rng.normal(size=(limits.ROWS, 2)).tolist()
    yield "clean, 17 digits", "x,y\n" + "".join(f"{x!r},{y!r}\n" for x, y in points), {}
    lines = [f"{x:.5f},{y:.5f}" for x, y in points]
    text = "x,y\n" + "\n".join(lines)
    yield "clean, 6 digits", text, {}
    yield "decimal commas", text.replace(",", ";").replace(".", ","), {"sep": ";", "decimal": ","}
    gaps = rng.random(limits.ROWS) < 0.01
    yield (
        "1% NA",
        "x,y\n" + "\n".join("NA,1" if gap else line for gap, line in zip(gaps, lines, strict=True)),
        {},
    )
    labels = rng.choice(["setosa", "versicolor", "virginica"], limits.ROWS).tolist()
    yield "text classes", "x,y,kind\n" + "\n".join(map("{},{}".format, lines, labels)), {}
    yield "quoted text classes", "x,y,kind\n" + "\n".join(map('{},"{}"'.format, lines, labels)), {}


def measure() -> Iterator[Row]:
    # Equal threads: from version 3.1, pandas shares a large file among several.
    with suppress(pd.errors.OptionError):
        pd.set_option("mode.max_threads", 1)
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for index, (detail, text, told) in enumerate(tables()):
            path.write_text(text)
            ours = best_seconds(lambda: select(read_table(path)))
            theirs = best_seconds(partial(pd.read_csv, path, **told))
            yield Row(
                "1,000,000 rows, time against pandas on one thread", detail, ours / theirs, 2, at_most=True
            )
            if index == 0 and sys.platform == "linux":
                peak = int(subprocess.check_output([sys.executable, "-c", PEAK, path]))
                yield Row("1,000,000 rows, peak memory", detail, peak / 1000, 1000, " MB", at_most=True)


if __name__ == "__main__":
    report(measure())
