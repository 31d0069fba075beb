"""`playground lessons`: list the lessons, check them, or mark students' work on one."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from threadpoolctl import threadpool_limits

from playground.core.errors import InputError
from playground.files.spreadsheets import csv_text
from playground.lessons import answers
from playground.lessons.checking import faults
from playground.lessons.library import Lesson, find, shipped
from playground.lessons.marking import Marker


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="LESSON", help="names or files (default: all shipped)")
    job = parser.add_mutually_exclusive_group()
    job.add_argument("--check", action="store_true", help="prove each step's claim and challenge")
    job.add_argument(
        "--mark",
        nargs="+",
        metavar=("LESSON", "FILE"),
        help="recheck saved work (files or folders) against a lesson, and print CSV",
    )


def run(options: Namespace) -> int:
    with threadpool_limits(1):
        if options.mark:
            return _mark(*options.mark, *options.names)
        lessons = {name: find(name) for name in options.names} or shipped()
        if options.check:
            return _check(lessons)
    print(*lessons, sep="\n")
    return 0


def _check(lessons: dict[str, Lesson]) -> int:
    failed = False
    for name, lesson in lessons.items():
        found = list(faults(lesson))
        print(f"{'FAILED' if found else 'ok'} {name}", *found, sep="\n  ", flush=True)
        failed |= bool(found)
    return int(failed)


def _mark(name: str, *files: str) -> int:
    lesson, paths = find(name), [found for file in files for found in answers.files_in(Path(file))]
    if not paths:
        raise InputError(f"Name the students' {answers.SUFFIX} files, or their folder, after the lesson.")
    marker = Marker(lesson)
    rows = [*map(marker.marks, paths)]
    sys.stdout.writelines(csv_text(marker.columns(rows)))
    for row in rows:
        if row.problem:
            print(f"playground: {row.problem}", file=sys.stderr)
    return int(any(row.problem for row in rows))
