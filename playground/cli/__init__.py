"""The `playground` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from types import ModuleType

from playground import __version__
from playground.core.errors import InputError

COMMANDS = {
    "fit": "fit a regression to a table",
    "train": "train a network on a table or on pictures",
    "sweep": "train many networks at once, varying some settings",
    "predict": "apply a saved project to a table or to pictures",
    "export": "write a saved project as code or CSV",
    "render": "draw the window into a picture",
    "lessons": "list or check the lessons",
}


def _load(name: str) -> ModuleType:
    """Only the command that is run, since each brings its own libraries."""
    command: ModuleType
    match name:
        case "window":
            from playground.cli import window as command
        case "fit":
            from playground.cli import fit as command
        case "train":
            from playground.cli import train as command
        case "sweep":
            from playground.cli import sweep as command
        case "predict":
            from playground.cli import predict as command
        case "export":
            from playground.cli import export as command
        case "render":
            from playground.cli import render as command
        case "lessons":
            from playground.cli import lessons as command
    return command


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return run(sys.argv[1:] if arguments is None else arguments)
    except InputError as error:
        print(f"playground: {error}", file=sys.stderr)
        return 2


def run(arguments: Sequence[str]) -> int:
    words = list(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Equations and column names need more than a legacy code page has.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = argparse.ArgumentParser(prog=f"playground {name}", description=COMMANDS[name])
    else:
        name = "window"
        parser = argparse.ArgumentParser(
            prog="playground",
            description="Open the Playground window.",
            epilog="commands:\n" + "\n".join(f"  {key:9}{text}" for key, text in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            # There may be no console for argparse to complain on.
            exit_on_error=False,
        )
        parser.add_argument("--version", action="version", version=f"Playground {__version__}")
    try:
        command = _load(name)
        command.add_arguments(parser)
        options, extra = parser.parse_known_args(words)
        if extra:
            hint = (
                f"The commands are {', '.join(COMMANDS)}"
                if name == "window"
                else f"See playground {name} --help"
            )
            raise InputError(f"'{' '.join(extra)}' was not expected. {hint}.")
        return int(command.run(options))
    except argparse.ArgumentError as error:
        raise InputError(f"{error}.") from None
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough; keep the final flush quiet too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
