"""The arguments that name a table and its columns, shared by the commands that read one."""

import argparse
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path

from playground.core.errors import InputError
from playground.files.atomic import require_writable
from playground.files.tables import CHOICES, Ambiguous, ReadOptions, Selection, Table, read_table, select


def add_table_arguments(parser: argparse.ArgumentParser, several_targets: bool = False) -> None:
    parser.add_argument(
        "table",
        nargs="?",
        metavar="TABLE",
        help="a CSV, TSV, text, xlsx, xls or ods file" + ", or a folder of pictures" * several_targets,
    )
    parser.add_argument(
        "--dataset", metavar="NAME", help="a shipped dataset in place of a file, such as iris"
    )
    parser.add_argument(
        "--x",
        nargs="+",
        action="extend",
        default=[],
        metavar="COL",
        help="inputs, by name or position from 1",
    )
    if several_targets:
        parser.add_argument("--y", nargs="+", action="extend", default=[], metavar="COL", help="targets")
    else:
        parser.add_argument("--y", nargs=1, default=[], metavar="COL", help="the target")
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="NAME=FORMULA",
        help='a calculated column, such as "net=counts-40"; may be repeated',
    )
    add_reading_arguments(parser)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the table", "Each is found from the file unless it is given.")
    group.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, by name or position from 1")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    group.add_argument("--separator", choices=CHOICES["separator"], help="what stands between columns")
    group.add_argument("--decimal", choices=CHOICES["decimal"], help="the decimal mark, which settles 1,234")
    group.add_argument("--date-order", choices=CHOICES["date_order"], help="settles 03/04/2020")
    group.add_argument("--times", choices=CHOICES["times"], help="12:30 is a time of day, or a duration")
    group.add_argument(
        "--bare-numbers", choices=CHOICES["bare_numbers"], help="settles 28 among 24%% and 30%%"
    )
    group.add_argument(
        "--part", type=int, metavar="N", help="which of several headers to read under; 0 for all"
    )
    group.add_argument("--header-row", type=int, metavar="N", help="the row of the column names; 0 for none")
    group.add_argument(
        "--missing",
        nargs="+",
        action="extend",
        metavar="CODE",
        help='the cells that mean missing; "" for only empty ones',
    )
    group.add_argument(
        "--transpose",
        action=argparse.BooleanOptionalAction,
        help="the table runs across, a row for each quantity",
    )


def read(options: argparse.Namespace, wanted: Sequence[str] = ()) -> Table:
    reading = ReadOptions(**{field.name: getattr(options, field.name) for field in fields(ReadOptions)})
    return read_table(options.table, reading, wanted=wanted)


def load(options: argparse.Namespace, classify: bool = False, every_input: bool = False) -> Selection:
    if (options.table is None) == (options.dataset is None):
        raise InputError("Give either a TABLE or --dataset NAME.")
    with naming_options():
        if options.dataset is not None:
            return _shipped(options, classify, every_input)
        table, saved = read(options, [*options.x, *options.y]), bool(getattr(options, "save", None))
        return select(table, options.x, options.y, classify, every_input, options.column, saved)


def _shipped(options: argparse.Namespace, classify: bool, every_input: bool) -> Selection:
    """A dataset, with its usual columns unless others are named."""
    # Imported here so that reading a file does not wait for the session's code.
    from playground.data.images.sets import SETS
    from playground.files import datasets

    if options.dataset in SETS:
        raise InputError(f"The dataset {options.dataset} holds pictures, which only train and sweep take.")
    usual = datasets.load(options.dataset)
    if usual.classes and not options.y and "classify" not in options:
        raise InputError(f"The usual target of {options.dataset} is a class. Choose a number with --y.")
    table = read(argparse.Namespace(**vars(options) | {"table": datasets.path(options.dataset)}))
    y = options.y or usual.y_names
    targets = [column.name for name in y for column in table.named(name)]
    x = options.x or [name for name in usual.x_names if name not in targets]
    classify = classify or (bool(usual.classes) and tuple(targets) == usual.y_names and "classify" in options)
    chosen = select(table, x, y, classify, every_input, options.column)
    return replace(chosen, data=replace(chosen.data, source=usual.source))


@contextmanager
def naming_options() -> Iterator[None]:
    """Add to an ambiguity the command-line options that settle it."""
    try:
        yield
    except Ambiguous as doubt:
        flag = "--" + doubt.field.replace("_", "-")
        ways = " or ".join(
            f"{flag} {shlex.join(value) if isinstance(value, tuple) else value} ({meaning})"
            for value, meaning in doubt.choices.items()
        )
        raise InputError(f"{doubt} Add {ways}.") from None


def require_room_to_save(options: argparse.Namespace) -> None:
    """Settle the name in `options.save`, and refuse it now if the save would fail or do harm."""
    # Imported here so that a command that saves nothing does not wait for the code of projects.
    from playground.files import project, replacing

    require_writable(options.save, options.table)
    path = Path(options.save)
    # The dot in "Lecture 3.1" starts no ending. A project that has such a name already keeps it.
    if path.suffix and not path.suffix[1:].isalpha() and not project.is_project(path):
        options.save += project.SUFFIX
        require_writable(options.save, options.table)
    replacing.require_room_for_project(Path(options.save))
