"""Saving, opening and predicting with projects: ten times the rows, and against plain JSON."""

import json
from collections.abc import Iterator
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.report import Row, best_seconds, report
from playground.cli import main
from playground.files import project
from playground.lessons.actions import perform
from playground.session.edits import first_document


def _times(rows: int, folder: Path) -> dict[str, float]:
    document = perform(first_document(), {"recipe.count": rows, "network.batch_size": 256, "train": 1})
    path, table, plain = folder / "work.playground", folder / "points.csv", folder / "plain.json"

    def command(*words: object) -> None:
        with redirect_stdout(StringIO()):
            assert main([*map(str, words)]) == 0

    def with_json() -> None:
        plain.write_text(json.dumps([document.data.x.tolist(), document.data.y.tolist()]))
        json.loads(plain.read_text())

    return {
        "save and open": best_seconds(lambda: (project.save(document, path), project.load(path))),
        "export": best_seconds(lambda: command("export", path, "--to", "points", "-o", table), 2),
        "predict": best_seconds(lambda: command("predict", path, table), 2),
        "json": best_seconds(with_json, 1),
    }


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        small, large = (_times(rows, Path(folder)) for rows in (100_000, 1_000_000))
    yield Row("Save and open", "1,000,000 points, against `json`", large["json"] / large["save and open"], 2)
    for name in ("save and open", "export", "predict"):
        detail = f"{name}; {large[name]:.2f} s for 1,000,000"
        yield Row("Time for ten times the rows", detail, large[name] / small[name], 12, "×", True)


if __name__ == "__main__":
    report(measure())
