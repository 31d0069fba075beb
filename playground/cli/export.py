"""`playground export`: write a saved project as code or CSV."""

from argparse import ArgumentParser, Namespace

from playground.files import project
from playground.files.atomic import require_writable, write_atomically
from playground.files.exports import EXPORTS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="a saved project; its open lab's model is used")
    choices = "; ".join(f"{name}: {export.title}" for name, export in EXPORTS.items())
    parser.add_argument("--to", required=True, choices=list(EXPORTS), help=choices)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the file to write")


def run(options: Namespace) -> int:
    require_writable(options.output, options.project)
    write_atomically(options.output, EXPORTS[options.to].content(project.load(options.project)))
    return 0
