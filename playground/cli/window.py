"""`playground [FILE]`: open the window."""

import gc
from argparse import ArgumentParser, Namespace
from pathlib import Path

from playground.core.errors import InputError, cause


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a table, a folder of pictures, a project, a lesson or answers",
    )
    add_lesson_arguments(parser)


def add_lesson_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--lesson", metavar="NAME", help="a lesson's name, or its .toml file")
    parser.add_argument("--step", type=int, metavar="K", help="the lesson's step, from 1")


def chosen_lesson(options: Namespace) -> tuple[str, int] | None:
    """The lesson and its step, counted from 0."""
    if options.lesson is None:
        if options.step is not None:
            raise InputError("--step needs --lesson NAME.")
        return None
    from playground.lessons.library import find

    steps, step = len(find(options.lesson).step), 1 if options.step is None else options.step
    if not 1 <= step <= steps:
        raise InputError(f"The lesson {options.lesson} has steps 1 to {steps}, so there is no step {step}.")
    return options.lesson, step - 1


def run(options: Namespace) -> int:
    # Loading makes many objects and no garbage; looking for some would take a tenth of the launch.
    gc.disable()
    try:
        return _open(options)
    finally:
        gc.enable()


def _open(options: Namespace) -> int:
    from playground.files import project
    from playground.session.edits import first_document

    file = None if options.file is None else Path(options.file)
    if file and not file.is_dir():
        _require_readable(file)
        if file.suffix.lower() == ".toml" and options.lesson is None:
            options.lesson, file = options.file, None
    lesson = chosen_lesson(options)
    document = project.load(file) if file and project.is_project(file) else first_document()
    from playground.ui.startup import plain_imports

    plain_imports()
    from playground.ui.app import start

    return start(document, file, lesson)


def _require_readable(file: Path) -> None:
    try:
        file.open("rb").close()
    except OSError as error:
        commands = "" if file.suffix else " `playground --help` lists the commands."
        raise InputError(f"{file} could not be read: {cause(error, file)}.{commands}") from None
