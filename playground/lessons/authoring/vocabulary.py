"""Measures, their values and conditions on them, in the screen's words."""

from typing import Any, get_args

from msgspec import inspect

from playground.core.errors import InputError
from playground.core.numbers import counted, rounded
from playground.lessons.conditions import SIGNS, holds, multiple, parts, quantity
from playground.lessons.measures import BY_LAB, COMMON, measured, named
from playground.lessons.measures.fitting import BY_PLACE
from playground.lessons.measures.settings import TITLES, worded, written
from playground.lessons.measures.state import State
from playground.lessons.measures.sweeps import SWEEPS
from playground.lessons.measures.terms import term_measures
from playground.lessons.playing import filled
from playground.network.activations import ACTIVATIONS
from playground.network.training.run import Status
from playground.regression.models import MODELS
from playground.session.document import Document
from playground.session.labs import LABS
from playground.session.variation import SETTINGS

# What most goals and texts are about, with the likeliest first.
_USUAL = {
    "regression": ["F", "r_squared", "rmse", "test_rmse", "a", "b", "equation"],
    "network": [
        "train_loss",
        "test_loss",
        "train_score",
        "test_score",
        "epoch",
        "depth",
        "units",
        "activation",
    ],
    "approximation": ["area_error", "max_error", "built_units", "built_depth"],
}
# Those that are shown with no standard error.
_ESTIMATES = ("predicted", "curve_high", "new_point_high", "ceiling")
# Whose lab each part of the settings is.
_LABS = {"explore": "regression", "walk": "network"}
# The signs that make sense of words.
EITHER = ("==", "!=")
_YES_OR_NO = {"1": "Yes", "0": "No"}
_WORDS = {
    "lab": [*LABS],
    "status": get_args(Status),
    "activation": [name for name, each in ACTIVATIONS.items() if each.hidden],
    "regression.model": [*MODELS],
    "varied": [each.title for each in SETTINGS.values()],
}


def usual(document: Document) -> list[str]:
    weighted = document.lab == "regression" and bool(document.sheet.regression.sigma)
    return ["chi_ratio"] * weighted + _USUAL[document.lab]


def offered(state: State, quoted: bool = False, solved: Document | None = None) -> dict[str, dict[str, str]]:
    """The titles of the open lab's measures by their names, in groups. Only text can use `quoted` ones."""
    lab, first = state.document.lab, usual(state.document)
    terms = dict(pair for each in (state.document, solved) if each for pair in term_measures(each))
    # An intercept stays first, whatever the inputs.
    typed = any(name.startswith("parameter.") for name in terms)
    hidden = BY_PLACE[not typed :] if terms else ()
    rest = sorted(BY_LAB[lab].keys() - {*first, *hidden}, key=lambda name: title(name, state))
    groups = {
        "": [name for name in first if name not in hidden],
        "Parameters" if typed else "Coefficients": [*terms],
        "Standard errors": [*terms.values()],
        "Settings": [name for name in TITLES if _LABS.get(part := name.partition(".")[0], part) == lab],
        "Data": [*COMMON],
        "Step through": (walked := [name for name in rest if name.startswith("point_")]),
        "Varied runs": [name for name in rest if name in SWEEPS],
        "More": [name for name in rest if name not in (*walked, *SWEEPS)],
    }
    return {
        group: {name: title(name, state) for name in names if quoted or not named(name, state).quoted}
        for group, names in groups.items()
        if names
    }


def title(name: str, state: State) -> str:
    try:
        return named(name, state).name(state)
    except InputError:
        return name


def values(name: str, state: State, right: str = "") -> dict[str, str]:
    """For a measure that is no number: the title of each right side that a condition on it can have.

    Only its value tells that a result is yes or no, so that is worked out if `right` could mean either.
    """
    if right in _YES_OR_NO and title(name, state) != name and isinstance(measured(name, state), bool):
        return _YES_OR_NO
    part, _, setting = name.partition(".")
    words = _WORDS.get(name, ())
    if name in TITLES and not words:
        fields = inspect.type_info(type(state.document.get(part))).fields  # type: ignore[attr-defined]
        kind = next(each.type for each in fields if each.name == setting)
        words = kind.values if isinstance(kind, inspect.LiteralType) else ()
    titles = {f"'{word}'": worded(name, word) for word in words}
    return {right: each[0].upper() + each[1:] for right, each in titles.items()}


def is_estimate(name: str, state: State) -> bool:
    """Whether it is a fact about the data, which all who fit them rightly find alike."""
    return name in _ESTIMATES or (title(name, state) != name and named(name, state).error is not None)


def is_share(name: str, state: State) -> bool:
    return title(name, state) != name and named(name, state).share(state)


def proposed(name: str, state: State) -> str:
    """A first condition on a measure, which does not hold yet."""
    now = measured(name, state)
    if words := values(name, state, "1"):
        return next(each for word in words if not holds(each := f"{name} == {word}", state))
    if isinstance(now, str):
        return f"{name} != '{now}'"
    if name.endswith(("score", "r_squared")):
        return f"{name} > {0.95 if (now or 0) < 0.95 else rounded((1 + now) / 2, 4)!r}"
    if isinstance(now, int) or now == 0:
        return f"{name} > {now}"
    return f"{name} < {rounded(now - abs(now) / 2, 2) if now else 0.1!r}"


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
    wanted: str | None
    if other:
        wanted = f"{factor} × " * (factor != "1") + title(other, state)
    else:
        wanted = values(name, state, right * (sign in EITHER)).get(right)
        wanted = wanted or written(quantity(right, state), is_share(name, state))
    return " ".join(filter(None, (title(name, state), "is", SIGNS[sign].words * (sign != "=="), wanted)))


def route_in_words(route: dict[str, Any], state: State) -> str:
    """As an aside: those of its actions that the screen has words for."""
    changes = [
        f"{TITLES[name]} {values(name, state).get(repr(value)) or written(value)}"
        for name, value in route.items()
        if name in TITLES
    ]
    changes += [counted(route["train"], "epoch")] if isinstance(route.get("train"), int) else []
    return f" ({', '.join(changes)})" * bool(changes)


def as_read(text: str, state: State) -> str:
    """A text with its numbers filled in, as far as that can be done."""
    try:
        return filled(text, state)
    except InputError:
        return text
