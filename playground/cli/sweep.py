"""`playground sweep`: train a network for every combination of some settings."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from typing import Any

import msgspec
from tqdm import tqdm

from playground.cli import train
from playground.core.errors import InputError
from playground.network.training.sweep_api import Trainings, sweep_on

_WAYS = "such as rate=0.001,0.01, seed=0..9, layers=1,2,3, units=4,8 or hidden=4,8-8"


def _varied(text: str) -> tuple[str, Iterable[Any]]:
    name, _, values = (part.strip() for part in text.partition("="))
    name = re.sub("[- ]", "_", name.lstrip("-").lower())
    if not name or not values:
        raise ArgumentTypeError(f"give a setting and its values, {_WAYS}, not '{text}'")
    if ends := re.fullmatch(r"(\d{1,12})\.\.(\d{1,12})", values):
        return name, range(int(ends[1]), int(ends[2]) + 1)
    return name, [_value(name, word.strip()) for word in values.split(",")]


def _value(name: str, word: str) -> Any:
    if name == "hidden" and re.fullmatch(r"\d{1,9}([-x]\d{1,9})*", word):
        return [int(units) for units in re.split("[-x]", word)]
    for read in (int, float):
        try:
            return read(word)
        except ValueError:
            pass
    return {"true": True, "false": False}.get(word.lower(), word)


def add_arguments(parser: ArgumentParser) -> None:
    hint = f"a setting and its values, {_WAYS}; may be repeated"
    parser.add_argument("--vary", type=_varied, action="append", required=True, metavar="S=V,V", help=hint)
    train.add_arguments(parser, saved="the best run")


def run(options: Namespace) -> int:
    vary = dict(options.vary)
    if len(vary) < len(options.vary):
        raise InputError("A setting is varied twice. Give all its values in one --vary.")
    selection, chosen = train.read(options)
    with tqdm(unit=" epochs", disable=None, leave=False, delay=0.5) as bar:

        def watch(epoch: int, last: int) -> None:
            bar.total = last
            bar.update(epoch - bar.n)

        found = sweep_on(selection.data, vary, chosen, selection.rows_skipped, watch)
        bar.set_description("Validating")
        best = found.runs.index(found.best) if found.best else None

    notes = [*selection.notes, *found.notes]
    if best is None:
        notes.append("No run is named best: that needs 30 training rows, and a run that did not diverge.")
    elif len(found.leaders) > 1:
        notes.append(f"{len(found.leaders)} runs tie on validation rows. The best got there first.")
    if options.json:
        runs = [
            {"varied": varied, **train.figures(each), "validation_score": score}
            for varied, each, score in zip(found.varied, found.runs, found.validation_scores, strict=True)
        ]
        print(msgspec.json.encode({"runs": runs, "best": best, "notes": notes}).decode())
    else:
        print(*_table(found, best), *notes, sep="\n")
    if options.save is not None:
        if found.best is None:
            raise InputError("There is no best run to save.")
        train.save(found.best, options.save)
    return int(all(each.status == "diverged" for each in found.runs))


def _table(found: Trainings, best: int | None) -> list[str]:
    score = "accuracy" if found.runs[0].classes else "R²"
    tested = ["test"] * bool(found.runs[0].data.test_count)
    names = [name.replace("_", "-") for name in found.varied[0]]
    # Each optimiser may bring a rate of its own.
    rated = bool({"optimizer", "optimiser"} & {*names}) and not {"rate", "learning-rate"} & {*names}
    rows = [
        [
            *names,
            *["rate"] * rated,
            *(f"{which} {score}" for which in ("validation", *tested, "train")),
            "epochs",
            "",
        ]
    ]
    for k, (varied, each) in enumerate(zip(found.varied, found.runs, strict=True)):
        values = ("-".join(map(str, v)) if isinstance(v, list) else str(v) for v in varied.values())
        scores = found.validation_scores[k], *[each.test_score] * len(tested), each.train_score
        diverged = each.status == "diverged"
        # Validation scores are ranked to three decimals.
        forms = ".3f", *[".4g"] * (len(scores) - 1)
        texts = ("–" if v is None or diverged else f"{v:{f}}" for v, f in zip(scores, forms, strict=True))
        rate = "–" if each.settings.optimizer == "lm" else f"{each.settings.learning_rate:g}"
        rows.append(
            [
                *values,
                *[rate] * rated,
                *texts,
                str(each.epochs),
                "diverged" if diverged else "best" * (k == best),
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)).rstrip() for row in rows]
