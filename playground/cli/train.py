"""`playground train`: train a network on a table."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace
from tqdm import tqdm

from playground.cli import pictures
from playground.cli.tables import add_table_arguments, load, require_room_to_save
from playground.core.errors import InputError
from playground.files.tables import Selection
from playground.network.settings import NetworkSettings
from playground.network.training.api import CHOICES, Training, train_on
from playground.network.training.run import Progress

ENDINGS = {
    "finished": "Finished",
    "reached_target": "Reached the target loss",
    "converged": "Converged",
    "diverged": "Diverged",
    "interrupted": "Interrupted",
}
KEYS = "status epochs seconds train_loss test_loss train_score test_score rows_used rows_skipped"
KEYS += " validation_score linear_score classes"


def _units(text: str) -> list[int]:
    try:
        return [int(word) for word in text.split(",")]
    except ValueError:
        raise ArgumentTypeError(f"give the units of each layer, such as 8,8, not '{text}'") from None


def add_arguments(parser: ArgumentParser, saved: str = "the run") -> None:
    add_table_arguments(parser, several_targets=True)
    parser.add_argument("--classify", action="store_true", help="the target column holds class labels")
    parser.add_argument("--image", metavar="WxH", help="the inputs are the pixels of pictures, such as 28x28")
    parser.add_argument("--save", metavar="PROJECT", help=f"also save the points and {saved} as a project")
    parser.add_argument("--json", action="store_true", help="print one JSON object")

    add = parser.add_argument_group("network").add_argument
    add("--hidden", type=_units, metavar="8,8", help="units in each hidden layer; 0 for no hidden layer")
    names = ", ".join(CHOICES["activation"])
    add(
        "--activation",
        type=lambda text: text.split(","),
        metavar="F[,F]",
        help=f"one, or one per layer, of {names} (default tanh; relu for pictures)",
    )
    add(
        "--output",
        metavar="F",
        help=f"of the output units: {', '.join(CHOICES['output'])} (default identity)",
    )
    add("--no-scaling", dest="scaling", action="store_false", help="do not standardise inputs and targets")
    add("--init", choices=("auto", "xavier", "he", "zeros"), help="how the starting weights are drawn")
    add("--init-scale", type=float, metavar="C", help="a factor on the starting weights")

    add = parser.add_argument_group("training").add_argument
    add("--optimizer", choices=CHOICES["optimizer"], help="default adam; lm is Levenberg–Marquardt")
    add("--learning-rate", type=float, metavar="R", help="the default suits the optimiser")
    add("--batch-size", type=int, metavar="B", help="points per update (default 16, more for large tables)")
    add("--l1", type=float, metavar="L", help="penalty on the weights' sizes")
    add("--l2", type=float, metavar="L", help="penalty on the weights' squares")
    add("--dropout", type=float, metavar="P", help="share of hidden units silenced for each point")
    add(
        "--decay",
        type=float,
        metavar="D",
        help="the rate is divided by 1 + D·epoch (default 0, but for pictures)",
    )
    add("--shift", type=int, metavar="P", help="move pictures by up to P pixels at random (default 2 in 28)")
    add("--epochs", type=int, metavar="N", help="by default, validation chooses it and --l2")
    add("--target-loss", type=float, metavar="L", help="stop when the training loss is at most this")
    add("--stop-on-convergence", action="store_true", help="stop when the training loss levels off")
    add(
        "--test-share",
        type=float,
        metavar="S",
        help="share of the rows to hold out (default 0; 0.2 of pictures)",
    )
    add("--test-last", action="store_true", help="hold out the last rows, as for a time series")
    add("--seed", type=int, metavar="K", help="for weights, shuffles and the test rows (default 0)")


def read(options: Namespace) -> tuple[Selection, dict[str, Any]]:
    """The table's points, and the options that concern the network."""
    if options.save is not None:
        require_room_to_save(options)
    selection = pictures.load(options) or load(options, classify=options.classify, every_input=True)
    names = ("hidden", "activation", "test_share", "test_last", *NetworkSettings.__struct_fields__)
    chosen: dict[str, Any] = {name: value for name, value in vars(options).items() if name in names}
    data = selection.data
    if len(data.classes) == 1:
        raise InputError(f"Every row has the class '{data.classes[0]}', so there is nothing to tell apart.")
    return selection, chosen


def figures(result: Training) -> dict[str, Any]:
    return {key: getattr(result, key) for key in KEYS.split()}


def run(options: Namespace) -> int:
    selection, chosen = read(options)
    # `disable=None` shows the bar on a terminal only.
    with tqdm(unit=" epochs", disable=None, leave=False, delay=0.5) as bar:

        def watch(settings: NetworkSettings, progress: Progress) -> None:
            bar.total = settings.epochs
            bar.set_postfix_str(f"loss {_number(progress.checkpoint.train_loss)}", refresh=False)
            bar.update(progress.checkpoint.epoch - bar.n)

        result = train_on(selection.data, chosen, selection.rows_skipped, watch)

    notes = [*selection.notes, *result.notes]
    if options.json:
        # msgspec writes a number that is not finite as null.
        print(msgspec.json.encode({**figures(result), "notes": notes}).decode())
        if result.status == "diverged":
            print(f"playground: {result.progress.message}", file=sys.stderr)
    else:
        print(*_report(result), *notes, sep="\n")
    if options.save is not None:
        save(result, options.save)
    return int(result.status == "diverged")


def save(result: Training, path: str) -> None:
    # Imported here so that plain training does not wait for the regression code.
    from playground.files import project
    from playground.session import edits

    # Without the rules that ended this run, Play trains on from it.
    settings = replace(result.settings, epochs=None, target_loss=None)
    document = edits.with_data(edits.first_document(), result.data)
    project.save(document.restarted(result.progress, network=settings), path)


def _number(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.6g}"


def _report(result: Training) -> list[str]:
    data, network = result.data, result.network
    score = "accuracy" if data.classes else "R²"
    inputs = (
        f"pictures of {data.raster.width}×{data.raster.height}" if data.raster else ", ".join(data.x_names)
    )
    lines = [
        f"{', '.join(data.y_names)} from {inputs}",
        f"Network  {'-'.join(map(str, network.sizes))} ({', '.join(network.activations)}), "
        f"{network.parameters:,} parameters, trained by {result.settings.optimizer}",
        f"Status   {ENDINGS[result.status]} at epoch {result.epochs:,}, in {result.seconds:.2f} s",
        *_unseen(result, score),
        f"Train    loss {_number(result.train_loss)}, {score} {_number(result.train_score)}",
    ]
    return [*lines, f"Rows     {result.rows_used:,} used, {result.rows_skipped:,} left out"]


def _unseen(result: Training, score: str) -> Iterator[str]:
    if result.test_loss is not None:
        yield f"Test     loss {_number(result.test_loss)}, {score} {_number(result.test_score)}"
    if result.validation:
        linear = f"a linear model gets {_number(result.linear_score)}"
        yield f"New rows {score} {_number(result.validation_score)} by validation; {linear}"
