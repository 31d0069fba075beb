import csv
import io
import random
from functools import reduce

import pytest
from msgspec.structs import replace

from playground.cli import main
from playground.core.errors import InputError
from playground.lessons import answers
from playground.lessons.actions import perform
from playground.lessons.answers import Answers, Attempt
from playground.lessons.library import read
from playground.lessons.playing import opening
from playground.lessons.standing import answered
from tests.files.work import contents

EXERCISE = """format = 2
title = "Week 1"
[setup]
preset = "eight_points"
[[step]]
title = "Train"
goal = ["train_loss < 0.3"]
[[step]]
title = "=Slope"
ask = { question = "What is the slope?", number = "b" }
[[step]]
title = "Why"
ask = { question = "Why?" }
[[step]]
title = "Read"
"""


@pytest.fixture
def exercise(tmp_path):
    (path := tmp_path / "week 1.toml").write_text(EXERCISE, encoding="utf-8")
    return path


def work(lesson, route, slope, why="=HYPERLINK(1) and so on", shown=False):
    start = opening(lesson, 0).document
    end = perform(start, route)
    asked = (Attempt(start, start, start, answer) for answer in (slope, why))
    return Answers(lesson, (Attempt(end, end, shown=shown), *asked, Attempt()))


def marked(capsys, exercise, *files):
    code = main(["lessons", "--mark", str(exercise), *map(str, files)])
    out, errors = capsys.readouterr()
    return code, [*csv.reader(io.StringIO(out))], errors


def test_work_is_rechecked_against_the_lecturers_lesson(exercise, tmp_path, capsys):
    lesson = read(exercise)
    # A student's own copy of the lesson counts for nothing.
    easy = replace(lesson, step=(replace(lesson.step[0], goal=("epoch >= 0",)), *lesson.step[1:]))
    good = work(lesson, {"train": 300}, "7/12")
    pieces = {
        "a": good,
        "b": work(easy, {}, "0.75", ""),
        "c": work(lesson, {"preset": "line", "train": 300}, "0.583"),
        "d": work(lesson, {"train": 300}, "0,58", shown=True),
        "e": Answers(replace(lesson, step=lesson.step[::-1]), good.attempts[::-1]),
        "f": Answers(lesson, (Attempt(),) * 4),
    }
    (folder := tmp_path / "handed in").mkdir()
    for name, each in pieces.items():
        (folder / f"{name}.answers").write_bytes(answers.encode(each))
    code, (header, *rows), _ = marked(capsys, exercise, folder)
    sentence = "done: =HYPERLINK(1) and so on"
    assert code == 0 and header == ["file", "1. Train", "2. =Slope", "3. Why", "4. Read"]
    assert [row[0] for row in rows] == [str(folder / f"{name}.answers") for name in pieces]
    assert [row[1:4] for row in rows] == [
        ["done", "done: 7/12", sentence],
        ["goal not met", "wrong: 0.75", "not answered"],
        ["changed what is locked: Points", "done: 0.583", sentence],
        ["shown", "done: 0,58", sentence],
        ["done", "done: 7/12", sentence],
        ["not opened"] * 3,
    ]


def test_rewording_after_handing_out_changes_no_mark_and_guesses_are_counted(tmp_path, capsys):
    def written(name, title, right, more=""):
        choices = f'[{{ text = "No" }}, {{ text = "{right}", right = true }}]'
        ask = f'ask = {{ question = "?", choice = {choices} }}'
        text = f'format = 2\ntitle = "A"\n[[step]]\ntitle = "{title}"\n{ask}'
        (path := tmp_path / name).write_text(text + more, encoding="utf-8")
        return path

    old = read(written("old.toml", "Enrgy", "Yse"))
    opened = opening(old, 0)
    attempt = Attempt(met=opened.document)
    for answer in ("No", "Yse"):
        attempt, _ = answered(opened, attempt, opened.document, answer)
    (path := tmp_path / "a.answers").write_bytes(answers.encode(Answers(old, (attempt,))))
    new = written("new.toml", "Energy", "Yes", '\n[[step]]\ntitle = "New"\ngoal = ["depth > 5"]')
    assert marked(capsys, new, path)[1][1][1:] == ["done at try 2: Yes", "not in their copy"]


def test_a_file_that_cannot_be_marked_is_named_and_the_others_are_marked(exercise, tmp_path, capsys):
    lesson = read(exercise)
    data = answers.encode(work(lesson, {"train": 300}, "7/12"))
    other = Answers(replace(lesson, title="Week 2", step=(replace(lesson.step[0], title="X"),)), (Attempt(),))
    newer = data.replace(b'"version":1', b'"version":9', 1)
    files = {"good": data, "cut": data[:-99], "other": answers.encode(other), "table": b"x,y\n", "new": newer}
    for name, each in files.items():
        (tmp_path / name).write_bytes(each)
    code, (header, *rows), errors = marked(capsys, exercise, *(tmp_path / name for name in (*files, "gone")))
    assert code == 1 and header[-1] == "problem" and rows[0][1] == "done" and not rows[0][-1]
    causes = ("damaged", "another lesson", "not work saved", "newer version", "cannot be read")
    assert all(cause in row[-1] and row[-1] in errors for cause, row in zip(causes, rows[1:], strict=True))


def test_saved_work_opens_whole(exercise, tmp_path):
    saved = work(read(exercise), {"train": 7}, "½ <b>")._replace(place=2)
    (path := tmp_path / "mine.answers").write_bytes(answers.encode(saved))
    found = answers.load(path)
    assert (found.lesson, found.place) == (saved.lesson, 2)
    for old, new in zip(saved.attempts, found.attempts, strict=True):
        assert old[3:] == new[3:]
        assert [each and contents(each) for each in old[:3]] == [each and contents(each) for each in new[:3]]


def test_mangled_work_opens_or_gives_a_message(exercise, tmp_path):
    data, chance, outcomes = answers.encode(work(read(exercise), {}, "1")), random.Random(0), set()
    for _ in range(150):
        spot = chance.randrange(700)
        (path := tmp_path / "m.answers").write_bytes(
            data[:spot] + chance.choice(b'9-"]x\xff').to_bytes() + data[spot + 1 :]
        )
        try:
            outcomes.add(bool(answers.load(path)))
        except InputError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_a_lesson_inside_saved_work_has_the_limits_of_any_other(exercise, tmp_path):
    deep = reduce(lambda inner, _: {"then": inner}, range(60), {})
    lesson = replace(read(exercise), setup=deep)
    (path := tmp_path / "deep.answers").write_bytes(answers.encode(Answers(lesson, (Attempt(),) * 4)))
    with pytest.raises(InputError, match="damaged"):
        answers.load(path)
