"""Starting with no console, legacy code pages, files in use, and the user's profile."""

import errno
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import playground
from playground.cli import main
from playground.core.errors import InputError
from playground.files import project
from playground.files.atomic import write_atomically
from playground.files.replacing import ProjectFile
from playground.session.edits import first_document

# As pythonw starts it. Whatever opens is described in a file, and closed.
NO_CONSOLE = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from playground.cli import launcher

def look():
    for each in filter(lambda each: each.isVisible(), app.topLevelWidgets()):
        boxed = isinstance(each, QMessageBox)
        Path("seen").write_text(each.informativeText() if boxed else each.windowTitle(), encoding="utf-8")
        each.accept() if boxed else each.leave()

sys.stdout = sys.stderr = None
app, timer = QApplication([]), QTimer()
timer.timeout.connect(look)
timer.start(50)
sys.modules.update(dict.fromkeys(sys.argv.pop(1).split()))
sys.exit(launcher.main())
"""


def python(folder, *words, **env):
    env = os.environ | {"PYTHONPATH": str(Path(playground.__file__).parents[1])} | env
    return subprocess.run([sys.executable, *words], cwd=folder, env=env, capture_output=True, timeout=120)


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"Playground {playground.__version__}\n"


def test_the_window_opens_with_no_console_and_remembers_in_the_named_home(tmp_path, home):
    assert python(tmp_path, "-c", NO_CONSOLE, "").returncode == 0
    assert "Playground" in (tmp_path / "seen").read_text(encoding="utf-8")
    assert b"geometry=" in (home / "settings.ini").read_bytes()


@pytest.mark.parametrize(
    ("words", "code", "shown"),
    [
        (["", "<b>θ.csv"], 2, "<b>θ.csv could not be read"),
        (["", "--step", "one"], 2, "invalid int value: 'one'"),
        (["numpy"], 1, "ModuleNotFoundError: import of numpy"),
    ],
    ids=["file", "option", "library"],
)
def test_a_start_that_fails_with_no_console_says_why_in_a_box(tmp_path, words, code, shown):
    assert python(tmp_path, "-c", NO_CONSOLE, *words).returncode == code
    assert shown in (tmp_path / "seen").read_text(encoding="utf-8")


def test_errors_print_on_a_cp1252_pipe(tmp_path):
    (tmp_path / "t.csv").write_text("θ,CO₂\n1,2\n2,3\n3,5\n", encoding="utf-8")
    result = python(tmp_path, "-m", "playground", "fit", "t.csv", "--y", "Ω", PYTHONIOENCODING="cp1252")
    assert result.returncode == 2 and all(name in result.stderr.decode() for name in ("Ω", "CO₂"))


@contextmanager
def held(path, sharing):
    """As a spreadsheet program holds it: others may read it (1), or not even that (0)."""
    import _winapi

    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    handle = _winapi.CreateFile(str(path), access, sharing, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows lets a program hold a file")


@windows
@pytest.mark.parametrize(
    "command", ["t.csv", "fit t.csv", "fit t.xlsx", "predict t.playground t.csv", "--lesson t.toml"]
)
def test_a_held_file_says_so_on_opening(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    (path := Path(next(word for word in command.split() if "." in word))).write_bytes(b"x,y\n")
    with held(path, 0):
        assert main(command.split()) == 2
    assert "another program has it open" in capsys.readouterr().err


@windows
@pytest.mark.parametrize("hold", [lambda path: held(path, 0), lambda path: held(path, 1), Path.open])
def test_a_held_file_says_so_on_saving_and_stays_whole(tmp_path, hold):
    file = ProjectFile(tmp_path / "work.playground")
    file.save(first_document())
    with hold(file.path), pytest.raises(InputError, match="another program has it open"):
        file.save(first_document())
    assert project.load(file.path) and list(tmp_path.iterdir()) == [file.path]


@pytest.mark.parametrize(("number", "words"), [(errno.EBUSY, "another program"), (errno.EACCES, "Refused")])
def test_a_busy_file_is_told_from_a_forbidden_one(tmp_path, monkeypatch, number, words):
    def refuse(*_):
        raise OSError(number, "Refused")

    (path := tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match=words):
        write_atomically(path, b"new")
