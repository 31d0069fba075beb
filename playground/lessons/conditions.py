"""Conditions such as `test_loss < 0.1`: whether they hold, and how far they are from it."""

import operator
import re
from collections.abc import Callable
from math import isclose
from typing import Any, NamedTuple

from playground.core.errors import InputError
from playground.lessons.measures import MEASURES, measured, named
from playground.lessons.measures.settings import STATEMENTS, worded, written
from playground.lessons.measures.state import State
from playground.lessons.measures.terms import OF_TERM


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
    """One condition of a goal, as a student reads it. A statement is all in its title."""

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


def multiple(right: str) -> tuple[str, str]:
    """The number in the right side of a condition, and any measure that it multiplies."""
    first, star, other = map(str.strip, right.partition("*"))
    return (first, other) if star or not (first[:1].isalpha() or first[:1] == "_") else ("1", first)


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


def gauge(condition: str, state: State) -> Gauge:
    name, sign, right = parts(condition)
    measure, found, wanted = named(name, state), measured(name, state), quantity(right, state)
    title, met = measure.name(state), holds(condition, state)
    if name in STATEMENTS or isinstance(found, bool) or isinstance(wanted, str):
        return Gauge(_statement(name, title, SIGNS[sign], wanted), "", "", met)
    share, words = measure.share(state), "" if sign == "==" else SIGNS[sign].words
    if isinstance(wanted, float) and wanted.is_integer() and abs(wanted) < 1e9 and not share:
        wanted = int(wanted)
    aim = written(wanted, share).replace("-", "−")
    if sign == "==" and (right in MEASURES or right.partition(".")[0] in OF_TERM):
        # Its value is what the student is to find.
        aim = re.sub(
            r"^(?:The )?(\w)(?=[a-z])", lambda m: f"the {m[1].lower()}", named(right, state).name(state)
        )
    return Gauge(title, written(found, share), f"{words} {aim}".strip(), met)


def _statement(name: str, title: str, sign: Sign, wanted: Any) -> str:
    """A word or a switch has no distance to go. It is something to make true."""
    text = STATEMENTS.get(name, title + " is {}")
    if isinstance(wanted, str):
        text, affirmed = text.format(worded(name, wanted)), sign is not SIGNS["!="]
    else:
        text, affirmed = text.format("on"), wanted is None or sign.test(True, wanted)
    return text if affirmed else text.replace(" is ", " is not ", 1).replace(" not on", " off")
