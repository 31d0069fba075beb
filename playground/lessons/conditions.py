"""Conditions such as `test_loss < 0.1`: whether they hold, and how far they are from it."""

import operator
import re
from collections.abc import Callable
from math import isclose
from typing import Any, NamedTuple

from playground.core.errors import InputError
from playground.core.numbers import percent, short
from playground.lessons.measures import measured, named
from playground.lessons.measures.state import State


class Sign(NamedTuple):
    words: str
    test: Callable[[Any, Any], bool]


SIGNS = {
    "<": Sign("below", operator.lt),
    "<=": Sign("at most", operator.le),
    ">": Sign("above", operator.gt),
    ">=": Sign("at least", operator.ge),
    "==": Sign("exactly", operator.eq),
    "!=": Sign("other than", operator.ne),
    "~": Sign("about", lambda found, wanted: isclose(found, wanted, rel_tol=1e-3)),
}
_NUMBER = r"[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?"
_QUANTITY = re.compile(
    rf"\s*(?:'(?P<word>[^']*)'|(?P<number>{_NUMBER})|(?:(?P<factor>{_NUMBER})\s*\*\s*)?(?P<other>[\w.]+))\s*"
)
_CONDITION = re.compile(rf"\s*(?P<name>[\w.]+)\s*(?P<sign><=|>=|==|!=|<|>|~)(?P<right>{_QUANTITY.pattern})")


class Gauge(NamedTuple):
    """One condition of a goal, as a student reads it."""

    title: str
    now: str
    wanted: str
    met: bool


def parts(condition: str) -> tuple[str, str, str]:
    """The measure, the sign, and what it is compared with."""
    found = _CONDITION.fullmatch(condition)
    if found is None:
        raise InputError(f"'{condition}' is not a condition. One looks like this: train_loss < 0.01")
    return found["name"], found["sign"], found["right"].strip()


def quantity(text: str, state: State) -> Any:
    """A number, a 'word', or a multiple of a measure."""
    found = _QUANTITY.fullmatch(text)
    if found is None:
        raise InputError(f"'{text}' is not a number or a measure.")
    if not found["other"]:
        return found["word"] if found["number"] is None else float(found["number"])
    value = measured(found["other"], state)
    try:
        return float(found["factor"]) * value if found["factor"] and value is not None else value
    except TypeError:
        raise InputError(f"'{text}' multiplies what is not a number.") from None


def holds(condition: str, state: State) -> bool:
    name, sign, right = parts(condition)
    found, wanted = measured(name, state), quantity(right, state)
    try:
        return found is not None and wanted is not None and bool(SIGNS[sign].test(found, wanted))
    except TypeError:
        raise InputError(f"'{condition}' compares things of different kinds.") from None


def written(value: Any, share: bool = False) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return percent(value, 1).replace(".0%", "%") if share else short(value, 4 if abs(value) > 1e-4 else 2)
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def gauge(condition: str, state: State) -> Gauge:
    name, sign, right = parts(condition)
    measure, found, wanted = named(name, state), measured(name, state), quantity(right, state)
    if isinstance(found, int) and isinstance(wanted, float) and wanted.is_integer():
        wanted = type(found)(wanted)
    words = "" if sign == "==" else SIGNS[sign].words
    share = measure.share(state)
    aim = f"{words} {written(wanted, share)}".strip()
    return Gauge(measure.name(state), written(found, share), aim, holds(condition, state))
