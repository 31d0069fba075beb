import csv
import errno
import json
import os
import runpy
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import playground
from playground.cli import main
from playground.files import project
from tests.files.work import full_document, trained

X, Y = [1, 2, 3, 4, 5], [0.4, 1, 3, 5, 5.6]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True)))

    def command(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return command


def rows(result):
    return list(csv.reader(result.out.splitlines()))


def in_a_process(*words):
    """With no display, and no platform chosen for Qt."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    return subprocess.run(
        [sys.executable, *map(str, words)], env=env, capture_output=True, text=True, timeout=90
    )


def test_a_saved_fit_predicts_and_exports_as_python_does(run):
    run("fit t.csv --model logistic --ceiling 6 --save p")
    expected = playground.fit(X, Y, model="logistic", ceiling=6).predict(X)
    head, *found = rows(run("predict p t.csv"))
    assert head == ["x", "predicted y"]
    assert [float(row[-1]) for row in found] == expected.tolist()
    run("export p --to numpy -o m.py")
    np.testing.assert_allclose(runpy.run_path("m.py")["predict"](X)[:, 0], expected, rtol=1e-12)


def test_a_saved_run_predicts_and_trains_on(run):
    report = json.loads(run("train t.csv --epochs 20 --json --save p").out)
    predicted = np.array([float(row[-1]) for row in rows(run("predict p t.csv"))[1:]])
    assert np.mean((predicted - Y) ** 2) / 2 == pytest.approx(report["train_loss"], rel=1e-12)
    later = trained(project.load("p"), 10).sheet.start.checkpoint
    assert later.train_loss == playground.train(X, Y, epochs=30).train_loss


def test_predict_counts_dates_from_the_saved_origin_and_keeps_every_row(run, tmp_path):
    (tmp_path / "d.csv").write_text("day,y\n2020-01-10,1\n2020-01-11,3\n2020-01-12,5\n")
    (tmp_path / "new.csv").write_text("note,Day\na,2020-01-20\nb,\nc,2020-01-09\n")
    run("fit d.csv --save p")
    result = run("predict p new.csv")
    assert [row[-1] and round(float(row[-1]), 9) for row in rows(result)[1:]] == [21, "", -1]
    assert "days since 2020-01-10" in rows(result)[0][0]
    assert "No prediction for 1 row" in result.err and "row 3 of new.csv" in result.err


def test_predict_names_the_class_last(run, tmp_path):
    (tmp_path / "c.csv").write_text("a,kind\n0,=1+1\n1,=1+1\n8,b\n9,b\n")
    run("train c.csv --y kind --classify --epochs 100 --save p")
    head, *found = rows(run("predict p c.csv"))
    assert head == ["a", "P(=1+1)", "P(b)", "predicted kind"]
    assert [row[-1] for row in found] == ["'=1+1", "'=1+1", "b", "b"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit t.csv --save t.csv", "would replace"),
        ("train t.csv --save no/p", "no folder"),
        ("export p --to csv -o p", "would replace"),
        ("train t.csv --save notes", "not a project"),
        ("fit t.csv --save own.toml", "own.playground"),
        ("train t.csv --save new/", "is a folder"),
        pytest.param("train t.csv --save " + "n" * 300, "cannot be written", id="long name"),
        ("export p --to numpy -o other", "names a project"),
        ("export p --to numpy -o new.playground", "names a project"),
        ("export p --to points -o t.csv", "points came from"),
        ("export p --to numpy -o own.toml", "another kind"),
        ("render p -o other", "names a project"),
        ("export p --to csv -o .", "is a folder"),
        ("export p --to losses -o l.csv", "no loss history"),
        ("predict t.csv p", "t.csv is not a Playground project"),
        ("predict gone t.csv", "gone could not be read"),
        ("render -o a.png", "either a project or --lesson"),
        ("render p -o a.svg", "ending .png"),
        ("render p --step 2 -o a.png", "needs --lesson"),
        ("render --lesson nothing -o a.png", "no lesson called"),
        ("--lesson nothing", "no lesson called"),
        ("gone.csv", "gone.csv could not be read"),
    ],
)
def test_bad_input_is_named_and_changes_no_file(run, tmp_path, line, cause):
    for name in ("p", "other"):
        run(f"fit t.csv --save {name}")
    for name in ("notes", "own.toml"):
        (tmp_path / name).write_text("words")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run(line, 2)
    assert cause in result.err and not result.out
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_disk_that_takes_nothing_is_found_before_training(run, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    result = run("train t.csv --save p", 2)
    assert "No space left" in result.err and not result.out


def test_a_dot_in_a_name_is_no_suffix_and_commands_can_be_run_again(run, tmp_path):
    for _ in range(2):
        run("fit t.csv --save Lecture3.1")
        run("export Lecture3.1.playground --to points -o out.csv")
    assert {path.name for path in tmp_path.iterdir()} == {"t.csv", "Lecture3.1.playground", "out.csv"}


def test_saving_predicting_and_exporting_do_without_qt(run):
    lines = ["fit t.csv --save p", "predict p t.csv", "export p --to pytorch -o m.py"]
    code = f"import sys; from playground.cli import main; [main(w.split()) for w in {lines}]"
    loaded = in_a_process("-c", f"{code}; print(*sys.modules)").stdout.split()
    assert "playground.files.scripts" in loaded and not {"PySide6", "torch"} & set(loaded)


@pytest.mark.parametrize(("size", "theme"), [((1366, 768), "light"), ((641, 479), "dark")])
def test_render_needs_no_display(tmp_path, size, theme):
    project.save(full_document(), tmp_path / "p")
    options = "--size", "{}x{}".format(*size), "--theme", theme, "-o", tmp_path / "a.png"
    result = in_a_process("-m", "playground", "render", tmp_path / "p", *options)
    assert (result.returncode, result.stderr) == (0, "")
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == size and len(picture.getcolors(10**6)) > 1000
        assert (np.mean(picture.convert("L")) > 128) == (theme == "light")


def test_render_shows_the_step_of_a_lesson(run, tmp_path):
    name, steps = "own.toml", '[[step]]\ntitle = "One"\n[[step]]\ntitle = "Two"\n'
    (tmp_path / name).write_text(f'format = 1\ntitle = "Own"\n{steps}')
    assert "no step 99" in run(f"render --lesson {name} --step 99 -o a.png", 2).err
    for step in (1, 2):
        run(f"render --lesson {name} --step {step} -o {step}.png")
    assert (tmp_path / "1.png").read_bytes() != (tmp_path / "2.png").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_window_says_when_there_is_no_display():
    result = in_a_process("-m", "playground")
    assert result.returncode == 2 and "no display" in result.stderr
