"""`playground export`: write a saved project as code or CSV."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from playground.files import project
from playground.files.atomic import require_writable, write_atomically
from playground.files.exports import EXPORTS
from playground.files.replacing import require_room_for_export


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="a saved project; its open lab's model is used")
    choices = "; ".join(f"{name}: {export.title}" for name, export in EXPORTS.items())
    parser.add_argument("--to", required=True, choices=list(EXPORTS), help=choices)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the file to write")


def run(options: Namespace) -> int:
    require_writable(options.output, options.project)
    export, document = EXPORTS[options.to], project.load(options.project)
    require_room_for_export(Path(options.output), export.suffix, document)
    write_atomically(options.output, export.content(document))
    return 0
