"""`playground [FILE]`: open the window."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a table or a saved project")


def run(options: Namespace) -> int:
    from playground.experiment.edits import first_document
    from playground.ui.app import run_window

    return run_window(first_document())
