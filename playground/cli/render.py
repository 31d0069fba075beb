"""`playground render`: draw the window into a picture, with no display."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from playground.cli.window import add_lesson_arguments, chosen_lesson
from playground.core.errors import InputError
from playground.files import project
from playground.files.atomic import require_writable, write_atomically
from playground.files.replacing import require_room_for_export
from playground.session.edits import first_document

SMALLEST, LARGEST = 200, 8192


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})[x×](\d{1,9})", text.strip().lower())
    if not found:
        raise ArgumentTypeError(f"give the width and the height, such as 1366x768, not '{text}'")
    if not all(SMALLEST <= int(side) <= LARGEST for side in found.groups()):
        raise ArgumentTypeError(f"each side must be from {SMALLEST} to {LARGEST} pixels")
    return int(found[1]), int(found[2])


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", nargs="?", metavar="PROJECT", help="a saved project")
    add_lesson_arguments(parser)
    parser.add_argument("--size", type=_size, default=(1366, 768), metavar="WxH", help="default 1366x768")
    parser.add_argument("--theme", choices=("light", "dark"), default="light", help="default light")
    parser.add_argument("-o", "--output", required=True, metavar="FILE.png", help="the picture to write")


def run(options: Namespace) -> int:
    if (options.project is None) == (options.lesson is None):
        raise InputError("Give either a project or --lesson NAME.")
    if Path(options.output).suffix.lower() not in (".png", ""):
        raise InputError(f"The picture is a PNG, so {options.output} needs the ending .png.")
    require_writable(options.output, options.project)
    lesson = chosen_lesson(options)
    document = first_document() if lesson else project.load(options.project)
    require_room_for_export(Path(options.output), ".png", document)
    if sys.platform not in ("win32", "darwin"):
        # Windows and macOS can always draw, and find their fonts only through their own platform.
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from playground.ui.app import render

    write_atomically(options.output, render(document, options.size, options.theme, lesson))
    return 0
