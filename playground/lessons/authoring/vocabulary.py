"""Measures, their values and conditions on them, in the screen's words."""

from typing import Any, get_args

from msgspec import inspect

from playground.core.errors import InputError
from playground.core.numbers import rounded
from playground.lessons.conditions import SIGNS, holds, parts, quantity, written
from playground.lessons.measures import BY_LAB, COMMON, measured, named
from playground.lessons.measures.settings import TITLES
from playground.lessons.measures.state import State
from playground.lessons.playing import filled
from playground.network.activations import ACTIVATIONS
from playground.network.optimizers import OPTIMIZERS
from playground.network.training.run import Status
from playground.regression.models import MODELS
from playground.session.labs import LABS

# Whose lab each part of the settings is.
_LABS = {"explore": "regression", "walk": "network"}
_YES_OR_NO = {"1": "Yes", "0": "No"}
_WORDS = {
    "lab": [*LABS],
    "status": get_args(Status),
    "activation": [name for name, each in ACTIVATIONS.items() if each.hidden],
    "regression.model": [*MODELS],
}
_RECORDS: dict[str, dict[str, Any]] = {
    "lab": LABS,
    "activation": ACTIVATIONS,
    "network.output": ACTIVATIONS,
    "network.optimizer": OPTIMIZERS,
    "regression.model": MODELS,
}


def offered(state: State, quoted: bool = False) -> dict[str, dict[str, str]]:
    """The titles of the open lab's measures by their names, in groups. Only text can use `quoted` ones."""
    lab = state.document.lab
    settings = [name for name in TITLES if _LABS.get(part := name.partition(".")[0], part) == lab]
    groups = {"Results": [*BY_LAB[lab]], "Settings": settings, "Data": [*COMMON]}
    return {
        group: {name: title(name, state) for name in names if quoted or not named(name, state).quoted}
        for group, names in groups.items()
    }


def title(name: str, state: State) -> str:
    try:
        return named(name, state).name(state)
    except InputError:
        return name


def values(name: str, state: State) -> dict[str, str]:
    """For a measure that is no number: the title of each right side that a condition on it can have."""
    part, _, setting = name.partition(".")
    words = _WORDS.get(name, ())
    if name in TITLES and not words:
        fields = inspect.type_info(type(state.document.get(part))).fields  # type: ignore[attr-defined]
        kind = next(each.type for each in fields if each.name == setting)
        if isinstance(kind, inspect.BoolType):
            return _YES_OR_NO
        words = kind.values if isinstance(kind, inspect.LiteralType) else ()
    if name == "unique":
        return _YES_OR_NO
    records = _RECORDS.get(name)
    return {f"'{w}'": records[w].title if records else w.replace("_", " ").capitalize() for w in words}


def is_share(name: str, state: State) -> bool:
    return title(name, state) != name and named(name, state).share(state)


def proposed(name: str, state: State) -> str:
    """A first condition on a measure, which does not hold yet."""
    now = measured(name, state)
    if words := values(name, state):
        return next(each for word in words if not holds(each := f"{name} == {word}", state))
    if isinstance(now, str):
        return f"{name} != '{now}'"
    if name.endswith(("score", "r_squared")):
        return f"{name} > {0.95 if (now or 0) < 0.95 else rounded((1 + now) / 2, 4)!r}"
    if isinstance(now, int):
        return f"{name} > {now}"
    return f"{name} < {rounded(now - abs(now) / 2, 2) if now else 0.1!r}"


def multiple(right: str) -> tuple[str, str]:
    """The number in the right side of a condition, and any measure that it multiplies."""
    factor, star, other = right.partition("*")
    if star or not (right[:1].isalpha() or right[:1] == "_"):
        return factor.strip(), other.strip()
    return "1", right


def present(name: str, state: State) -> str:
    try:
        now = measured(name, state)
    except InputError:
        return "–"
    return values(name, state).get(f"'{now}'") or written(now, is_share(name, state))


def in_words(condition: str, state: State) -> str:
    try:
        name, sign, right = parts(condition)
    except InputError:
        return condition
    factor, other = multiple(right)
    if other:
        wanted = f"{factor} × " * (factor != "1") + title(other, state)
    else:
        wanted = values(name, state).get(right) or written(quantity(right, state), is_share(name, state))
    return " ".join(filter(None, (title(name, state), "is", SIGNS[sign].words * (sign != "=="), wanted)))


def as_read(text: str, state: State) -> str:
    """A text with its numbers filled in, as far as that can be done."""
    try:
        return filled(text, state)
    except InputError:
        return text
