import errno
import os
import subprocess
import sys

import pytest

from playground.core.errors import InputError
from playground.files import project
from playground.files.atomic import write_atomically
from tests.files.work import full_document

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and pipes")

STALLING_SAVE = """
import sys
from playground.session.edits import first_document, with_recipe
from playground.files import project

def chunks(document, real=project.chunks):
    yield from real(document)
    print("written", flush=True)
    sys.stdin.read()

project.chunks = chunks
# Large enough to have passed through any write buffer.
project.save(with_recipe(first_document(), "count", 50_000), sys.argv[1])
"""


def test_a_kill_during_a_save_loses_nothing(tmp_path):
    path = tmp_path / "work.playground"
    project.save(full_document(), path)
    before = path.read_bytes()
    command = [sys.executable, "-c", STALLING_SAVE, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as saver:
        assert saver.stdout.readline().strip() == b"written"
        saver.kill()
    (unfinished,) = tmp_path.glob("*.part")
    assert unfinished.stat().st_size > 0
    assert path.read_bytes() == before
    assert len(project.load(path).sheet.pins) == 2


def test_a_full_disk_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="could not be written: No space left"):
        write_atomically(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("name", ["missing/file", ".", "n" * 300], ids=["no folder", "a folder", "long"])
def test_a_place_that_will_not_do_is_named(tmp_path, name):
    with pytest.raises(InputError, match="could not be written"):
        write_atomically(tmp_path / name, b"new")


@posix
def test_a_link_and_a_private_mode_survive(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    path.chmod(0o600)
    (link := tmp_path / "link").symlink_to(path)
    write_atomically(link, [b"n", b"ew"])
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (True, b"new", 0o600)


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(pipe, b"new")
    assert (os.read(reader, 9), pipe.is_fifo()) == (b"new", True)
    os.close(reader)
