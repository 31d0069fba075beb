"""`playground render`: draw the window or one of its panels into a picture, with no display."""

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
_PARTS = ("equation", "legend", "residuals")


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
    parser.add_argument("--size", type=_size, metavar="WxH", help="default 1366x768")
    parser.add_argument("--theme", choices=("light", "dark"), default="light", help="default light")
    parser.add_argument(
        "--panel", metavar="NAME", help="one panel, such as canvas, as a PNG, SVG or PDF figure"
    )
    parser.add_argument("--for", dest="medium", choices=("page", "slide"), help="of a figure; default page")
    parser.add_argument("--title", help="of a figure; '' for none")
    parser.add_argument(
        "--without", nargs="+", choices=_PARTS, default=(), metavar="PART", help=f"any of {', '.join(_PARTS)}"
    )
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the picture to write")


def run(options: Namespace) -> int:
    if (options.project is None) == (options.lesson is None):
        raise InputError("Give either a project or --lesson NAME.")
    suffix = Path(options.output).suffix.lower() or ".png"
    if options.panel is not None:
        if options.lesson or options.size:
            raise InputError("A figure is of a project's panel, and takes its size from --for.")
        if suffix not in (".png", ".svg", ".pdf"):
            raise InputError(f"{options.output} needs the ending .png, .svg or .pdf.")
    elif options.medium or options.without or options.title is not None:
        raise InputError("--for, --title and --without are for a figure, so they need --panel.")
    elif suffix != ".png":
        raise InputError(f"The picture is a PNG, so {options.output} needs the ending .png.")
    require_writable(options.output, options.project)
    lesson = chosen_lesson(options)
    document = first_document() if lesson else project.load(options.project)
    require_room_for_export(Path(options.output), suffix, document)
    if sys.platform not in ("win32", "darwin"):
        # Windows and macOS can always draw, and find their fonts only through their own platform.
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if options.panel is None:
        from playground.ui.app import render

        content = render(document, options.size or (1366, 768), options.theme, lesson)
    else:
        from playground.ui.figure_file import render_figure
        from playground.ui.files.figures.figure import Options

        parts = (part not in options.without for part in _PARTS)
        chosen = Options(options.medium or "page", options.title, *parts)
        content = render_figure(document, options.panel, options.theme, chosen, suffix)
    write_atomically(options.output, content)
    return 0
