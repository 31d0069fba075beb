"""A new name for a column, which the formulas and pins that use it follow."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
from msgspec import structs

from playground.core.errors import InputError
from playground.data.choosing import Inputs
from playground.data.columns import Category
from playground.data.dataset import Dataset
from playground.data.formula.names import spellings
from playground.data.origins import COUNTS
from playground.regression.models.formula import require_target, understood
from playground.regression.points import uncertainties
from playground.regression.settings import RegressionSettings
from playground.session.document import Document, Pin


def with_name(data: Dataset, old: str, name: str) -> Dataset:
    """A date column keeps its origin."""
    x_names, y_names = ([name if n == old else n for n in each] for each in (data.x_names, data.y_names))
    categories = tuple(Category(name, c.levels, c.start) if c.name == old else c for c in data.categories)
    for category in categories:
        x_names[category.inputs] = category.names[1:]
    columns = tuple(replace(each, name=name) if each.name == old else each for each in data.table.columns)
    return replace(
        data,
        x_names=tuple(x_names),
        y_names=tuple(y_names),
        categories=categories,
        table=replace(data.table, columns=columns),
        source=data.source.replace(f". {old} {COUNTS} ", f". {name} {COUNTS} "),
    )


def with_column_renamed(document: Document, old: str, name: str) -> Document:
    sheet, data = document.sheet, with_name(document.data, old, name)
    if sheet.frame.colour == old:
        document = document.set("frame.colour", name)
    regression = _following(sheet.regression, sheet.data, sheet.frame.target, old, name)
    pins = tuple(_pin_following(pin, sheet.data, old, name).following(sheet.data, data) for pin in sheet.pins)
    return document.with_sheet(regression=regression, pins=pins).set("data", data)


def _pin_following(pin: Pin, data: Dataset, old: str, name: str) -> Pin:
    points = pin.points(data)
    inputs = Inputs.of(with_name(points, old, name))
    if isinstance(pin.settings, RegressionSettings):
        settings = _following(pin.settings, points, pin.target or 0, old, name)
        curve = pin.curve and replace(pin.curve, settings=settings, x_names=inputs.x_names)
        pin = structs.replace(pin, settings=settings, curve=curve)
    return structs.replace(pin, inputs=pin.inputs and inputs)


def _following(
    settings: RegressionSettings, data: Dataset, target: int, old: str, name: str
) -> RegressionSettings:
    def model(text: str, points: Dataset) -> object:
        require_target(text, points.x_names, points.y_names[target])
        typed, random = understood(text, points.x_names), np.random.default_rng(0).random
        y = typed.evaluate(random(len(typed.parameters)).tolist(), random((3, points.inputs)))
        return typed.parameters, y.tobytes()

    def sigma(text: str, points: Dataset) -> object:
        return np.asarray(uncertainties(points.thinned(50), text, target), float).tobytes()

    formula = _respelt(settings.formula, model, data, old, name, needed=settings.model == "formula")
    return structs.replace(settings, formula=formula, sigma=_respelt(settings.sigma, sigma, data, old, name))


@np.errstate(all="ignore")
def _respelt(
    text: str,
    meaning: Callable[[str, Dataset], object],
    data: Dataset,
    old: str,
    name: str,
    needed: bool = True,
) -> str:
    """The text that means the same with the new name. Left alone, the old one could turn into a parameter."""
    try:
        meant = meaning(text, data)
    except InputError:
        return text
    ways = "|".join(map(re.escape, sorted(spellings([old]), key=len, reverse=True)))
    parts, renamed = re.split(rf"(?<!\w)(?:{ways})(?!\w)", text), with_name(data, old, name)
    whole = [name] * (text == old)
    for each in (text, *whole, *(way.join(parts) for way in sorted(spellings([name]), key=len))):
        with suppress(InputError):
            if meaning(each, renamed) == meant:
                return each
    if needed:
        raise InputError(f"With that name, the formula {text} would mean something else. Choose another.")
    return text
