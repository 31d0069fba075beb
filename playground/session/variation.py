"""The settings that can be varied, the runs that a plan stands for, and the edits of a plan."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace as replace_data
from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from playground.core import limits
from playground.core.errors import InputError
from playground.core.numbers import counted, listed
from playground.data.dataset import Dataset
from playground.data.presets import PRESETS, generate
from playground.network.activations import ACTIVATIONS
from playground.network.initial import initial_network
from playground.network.optimizers import OPTIMIZERS
from playground.network.training.defaults import rate_for
from playground.network.training.history import Checkpoint
from playground.network.training.run import Progress
from playground.network.training.sweep import Member, require_room
from playground.session import edits
from playground.session.document import Document, Sheet
from playground.session.phrases import shape_words
from playground.session.sweeps import COUNT, OPTIMIZER, RATE, SEED, Plan, Runs, Varied

# The test points that runs with different numbers of points have in common.
SHARED_TESTS = 500


def _needs_layers(sheet: Sheet) -> str:
    return "" if sheet.network.layers else "There is no hidden layer."


def only_lm(sheet: Sheet) -> bool:
    """Whether Levenberg–Marquardt is chosen, and no other optimiser is being tried in its place."""
    cells = sheet.sweep.cells if sheet.sweep else []
    return sheet.network.optimizer == "lm" and all(cell.get(OPTIMIZER, "lm") == "lm" for cell in cells)


def _needs_descent(sheet: Sheet) -> str:
    return "Levenberg–Marquardt does not use this setting." * only_lm(sheet)


def _needs_recipe(sheet: Sheet) -> str:
    recipe = sheet.data.recipe
    fixed = recipe is None or (recipe.preset in PRESETS and PRESETS[recipe.preset].fixed)
    return "Only generated points can be made in other numbers." * bool(fixed)


class Setting(NamedTuple):
    title: str
    # How a run is named, with its value in place of the braces.
    phrase: str
    values: Sequence[Any]
    # Without one, the setting's name is its path in the document.
    edit: Callable[[Document, Any], Document] | None = None
    barred: Callable[[Sheet], str] = lambda _: ""
    # For a choice, the title of each value.
    titles: Mapping[str, str] = {}

    def text(self, value: Any) -> str:
        return self.titles.get(value) or (f"{value:g}" if isinstance(value, float) else str(value))

    def name(self, value: Any) -> str:
        text = self.phrase.format(self.text(value))
        return text.removesuffix("s") if text.startswith("1 ") else text


_HIDDEN = {name: f.title for name, f in ACTIVATIONS.items() if f.hidden}
_OPTIMIZERS = {name: "LM" if name == "lm" else each.title for name, each in OPTIMIZERS.items()}
_STARTS = {"auto": "automatic", "xavier": "Xavier", "he": "He", "zeros": "zeros"}
_PENALTIES = (0.0, 1e-5, 1e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1)
# By their controls' names, in the order in which they are applied: an optimiser brings a rate of its own.
SETTINGS = {
    COUNT: Setting(
        "Points",
        "{} points",
        (8, 15, 30, 60, 120, 240),
        lambda d, count: edits.with_recipe(d, "count", count),
        _needs_recipe,
    ),
    "units": Setting(
        "Units",
        "{} units",
        (1, 2, 3, 4, 6, 8, 16, 32),
        lambda d, units: edits.with_every_layer(d, units=units),
        _needs_layers,
    ),
    "depth": Setting("Layers", "{} layers", (0, 1, 2, 3, 4, 6), edits.with_depth),
    "activation": Setting(
        "Activation",
        "{}",
        [name for name in _HIDDEN if ACTIVATIONS[name].trainable],
        lambda d, name: edits.with_every_layer(d, activation=name),
        _needs_layers,
        _HIDDEN,
    ),
    OPTIMIZER: Setting(
        "Optimiser",
        "{}",
        [name for name in OPTIMIZERS if name != "lm"],
        edits.with_optimizer,
        titles=_OPTIMIZERS,
    ),
    RATE: Setting("Rate", "rate {}", (1e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 1.0, 10.0), barred=_needs_descent),
    "network.batch_size": Setting("Batch", "batch {}", (2, 4, 8, 16, 32, 64), barred=_needs_descent),
    "network.l2": Setting("L2 penalty", "L2 {}", _PENALTIES),
    "network.l1": Setting("L1 penalty", "L1 {}", _PENALTIES, barred=_needs_descent),
    "network.dropout": Setting(
        "Dropout",
        "dropout {}",
        (0.0, 0.05, 0.1, 0.2, 0.3, 0.5),
        barred=lambda sheet: _needs_layers(sheet) or _needs_descent(sheet),
    ),
    "network.init": Setting("Starting weights", "{} start", ("xavier", "he", "zeros"), titles=_STARTS),
    "network.init_scale": Setting(
        "Starting scale",
        "scale {}",
        (0.01, 0.1, 0.3, 1.0, 3.0, 10.0),
        barred=lambda sheet: "Zeros have no scale." * (sheet.network.init == "zeros"),
    ),
    SEED: Setting("Seed", "seed {}", range(12)),
}


def members(sheet: Sheet, plan: Plan) -> tuple[Member, ...]:
    """Each run's points and settings: what its controls would give, one at a time."""
    _check(sheet, plan)
    base = Document({sheet.data.kind: replace(sheet, automatic="")}, sheet.data.kind)

    # Runs can share a stack only if they have the very same points.
    @cache
    def made(*choices: tuple[str, Any]) -> Document:
        if not choices:
            return base
        before, (name, value) = made(*choices[:-1]), choices[-1]
        edit = SETTINGS[name].edit
        after = edit(before, value) if edit else before.set(name, value)
        if name == COUNT:
            return after.with_sheet(data=_with_shared_tests(after.data, sheet.data))
        return _resized(after, before) if name == "depth" and plan.equal_size else after

    sheets = [made(*((name, cell[name]) for name in SETTINGS if name in cell)).sheet for cell in plan.cells]
    # A run with other starting weights has every unit on, so the one that keeps the network's must too.
    off = sheet.network.off * all(own.network.blueprint == sheet.network.blueprint for own in sheets)
    found = []
    for own in sheets:
        seeds = ((own.network.seed + repeat) % 2**32 for repeat in range(plan.repeats))
        found += [(own.data, replace(own.network, seed=seed, off=off)) for seed in seeds]
    require_room(found)
    return tuple(found)


def _with_shared_tests(data: Dataset, model: Dataset) -> Dataset:
    """Its training points, and test points that are the same whatever their number."""
    if not (model.recipe and model.test_count):
        return data.training
    fresh = generate(replace(model.recipe, count=SHARED_TESTS, seed=(model.recipe.seed + 2**31) % 2**32))
    return data.training.joined(replace_data(fresh, test=np.ones(len(fresh), bool)))


def _check(sheet: Sheet, plan: Plan) -> None:
    if len(set(plan.settings) & set(SETTINGS)) < len(plan.varied):
        raise InputError(f"These settings cannot be varied: {listed(plan.settings)}.")
    limits.require_at_most(prod(len(each.values) for each in plan.varied) * plan.repeats, limits.RUNS, "runs")
    for each in plan.varied:
        setting = SETTINGS[each.setting]
        if reason := setting.barred(replace(sheet, sweep=plan)):
            raise InputError(f"{setting.title} cannot be varied. {reason}")
        for value in each.values:
            _require_suits(setting, value)
        if each.setting == COUNT:
            limits.require_at_most(sum(map(int, each.values)), limits.ROWS, "points in all the runs together")


def _require_suits(setting: Setting, value: Any) -> None:
    whole = isinstance(setting.values[0], int)
    if setting.titles:
        if value not in setting.titles:
            raise InputError(f"'{value}' is none of {listed(list(setting.titles.values()))}.")
    elif not isinstance(value, int if whole else int | float):
        raise InputError(f"{setting.title} needs {'whole ' * whole}numbers, not '{value}'.")
    elif setting is SETTINGS["units"] and not 1 <= value <= limits.UNITS:
        raise InputError(f"A layer needs at least one unit, and the limit is {limits.UNITS}.")


def _resized(document: Document, model: Document) -> Document:
    """With the width that comes nearest to the model's number of parameters."""
    goal, settings = model.sheet.network.parameters(model.data), document.sheet.network

    def miss(units: int) -> int:
        layers = tuple(replace(layer, units=units) for layer in settings.layers)
        return abs(replace(settings, layers=layers).parameters(document.data) - goal)

    return edits.with_every_layer(document, units=min(range(1, limits.UNITS + 1), key=miss))


def value_name(runs: Runs, name: str, value: Any) -> str:
    """An optimiser is named with the rate that it brings."""
    text = SETTINGS[name].name(value)
    if name == OPTIMIZER and runs.plan.own_rates and value != "lm":
        return f"{text}, {SETTINGS[RATE].name(rate_for(value, runs.data))}"
    return text


def run_name(runs: Runs, k: int, seed: bool = True) -> str:
    """What sets a run apart from the others."""
    plan = runs.plan
    words = [value_name(runs, name, value) for name, value in plan.cells[k // plan.repeats].items()]
    return ", ".join(words + [f"seed {runs.members[k][1].seed}"] * (seed and plan.repeats > 1))


def values_text(varied: Varied) -> str:
    values, first = varied.values, varied.values[0]
    if len(values) > 6 and isinstance(first, int) and values == tuple(range(first, first + len(values))):
        return f"{first}..{values[-1]}"
    return ", ".join(map(SETTINGS[varied.setting].text, values))


def _read(setting: Setting, text: str) -> tuple[Any, ...]:
    if setting.titles:
        known = {word.casefold(): name for name, title in setting.titles.items() for word in (name, title)}
        words = filter(None, map(str.strip, re.split("[,;]", text)))
        return tuple(dict.fromkeys(known.get(word.casefold(), word) for word in words))
    values: list[float] = []
    for word in text.replace(",", " ").replace(";", " ").split():
        if ends := re.fullmatch(r"(\d{1,12})\.\.(\d{1,12})", word):
            span = range(int(ends[1]), int(ends[2]) + 1)
            limits.require_at_most(len(span), limits.RUNS, "runs")
            values += span
            continue
        try:
            values.append(float(word.replace("−", "-")))
        except ValueError:
            raise InputError(f"'{word}' is not a number.") from None
    whole = isinstance(setting.values[0], int)
    return tuple(sorted({int(v) if whole and v % 1 == 0 else float(v) for v in values}))


def with_plan(document: Document, plan: Plan | None) -> Document:
    if plan is not None:
        plan = replace(
            plan,
            repeats=1 if SEED in plan.settings else plan.repeats,
            equal_size=plan.equal_size and "depth" in plan.settings,
        )
        members(document.sheet, plan)
    return document if plan == document.sheet.sweep else document.with_sheet(sweep=plan, runs=None)


def with_varied(document: Document, place: int, name: str | None) -> Document:
    """Vary this as the first or the second setting, over values that suit it. None takes that one away."""
    plan = document.sheet.sweep or Plan(())
    varied = list(plan.varied)
    if name in plan.settings:
        return document
    varied[place : place + 1] = [Varied(name, tuple(SETTINGS[name].values))] if name else []
    if not varied:
        return with_plan(document, None)
    if name == COUNT:
        # A few points are the easier to fit, so the training loss would favour them.
        document = edits.with_overlay(document, "test losses", True)
    room = max(limits.RUNS // prod(len(each.values) for each in varied), 1)
    return with_plan(document, replace(plan, varied=tuple(varied), repeats=min(plan.repeats, room)))


def toggled(document: Document, name: str) -> Document:
    """A setting joins those that are varied, in place of the second if there are two, or it leaves them."""
    names = document.sheet.sweep.settings if document.sheet.sweep else []
    if name in names:
        return with_varied(document, names.index(name), None)
    return with_varied(document, min(len(names), 1), name)


def with_values(document: Document, place: int, text: str) -> Document:
    plan = document.sheet.sweep
    if plan is None or place >= len(plan.varied):
        return document
    varied = list(plan.varied)
    if not (values := _read(SETTINGS[varied[place].setting], text)):
        raise InputError("Type the values to try, with commas between them.")
    varied[place] = replace(varied[place], values=values)
    return with_plan(document, replace(plan, varied=tuple(varied)))


def with_options(document: Document, **changes: Any) -> Document:
    return with_plan(document, document.sheet.sweep and replace(document.sheet.sweep, **changes))


def _alone(runs: Runs, k: int) -> Progress:
    """Where there was no room for a timeline, a run's start still follows from its seed."""
    (data, settings), progress = runs.members[k], runs.each[k]
    if (moments := progress.history.moments) and not moments[0].epoch:
        return progress
    start = Checkpoint(initial_network(settings, data))
    return replace_data(progress, history=replace_data(progress.history, moments=(start, *moments)))


def gone_on_with(document: Document, runs: Runs, k: int) -> Document:
    data, settings = runs.members[k]
    if COUNT in runs.plan.settings:
        # The shared test points are no part of its recipe, so they stay with the wall.
        data = edits.with_recipe(document, "count", runs.plan.cells[k // runs.plan.repeats][COUNT]).data
    return document.restarted(_alone(runs, k), data=data, network=settings)


def with_run_pinned(document: Document, runs: Runs, k: int, score: float | None) -> Document:
    return edits.pinned(document, runs.members[k][1], _alone(runs, k), score)


def size_note(runs: Runs, k: int) -> str:
    data, settings = runs.members[k]
    return f"{shape_words(settings)}, {counted(settings.parameters(data), 'parameter')}"
