"""A fit's terms by name. Formulas are typed and inputs are ticked in any order, so a place says nothing."""

import re
from collections.abc import Callable
from functools import partial

from playground.data.formula.writing import letter_and_index
from playground.labs.regression.edits import parameters_of
from playground.lessons.measures.state import Measure, State
from playground.regression.models.linear import LinearModel
from playground.session.document import Document

Finder = Callable[[str, State], int | None]


def _word(name: str) -> str:
    """An input's name, as a condition can hold it."""
    return re.sub(r"\W+", "_", name).strip("_")


def _parameter(name: str, state: State) -> int | None:
    """That of this name, or else one that is shown alike, as τ and tau are."""
    names = parameters_of(state.document)
    alike = [each for each in names if letter_and_index(each) == letter_and_index(name)]
    return state.fit.parameters.index(name if name in names else alike[0]) if alike else None


def _input(word: str, state: State) -> int | None:
    fit = state.fit
    words = [""] * (not fit.uncentred) + [*map(_word, fit.x_names)]
    flat = isinstance(fit.model, LinearModel) and len(fit.coefficients) == len(words)
    return words.index(word) if flat and not fit.model.transform and words.count(word) == 1 else None


def _heading(word: str, state: State) -> str:
    spelt = (each for each in (*state.data.x_names, *state.data.names) if _word(each) == word)
    return next(spelt, word.replace("_", " "))


def _term(find: Finder, spell: Callable[[str, State], str], title: str, part: str, name: str) -> Measure:
    def read(part: str, state: State) -> float | None:
        return None if (place := find(name, state)) is None else getattr(state.fit, part)[place]

    def titled(state: State) -> str:
        return title.format(spell(name, state))

    return Measure(titled, partial(read, part), error=partial(read, "standard_errors"))


_of_parameter, _of_input = partial(_term, _parameter, lambda name, _: name), partial(_term, _input, _heading)
# Each is followed by a dot and a name.
OF_TERM: dict[str, Callable[[str], Measure]] = {
    "parameter": partial(_of_parameter, "Parameter {}", "coefficients"),
    "error": partial(_of_parameter, "Standard error of {}", "standard_errors"),
    "coefficient": partial(_of_input, "Coefficient of {}", "coefficients"),
    "coefficient_error": partial(_of_input, "Standard error for {}", "standard_errors"),
}


def term_measures(document: Document) -> list[tuple[str, str]]:
    """The names of each term's value and standard error. A curve's few have letters instead."""
    if document.lab != "regression":
        return []
    if parameters := parameters_of(document):
        return [(f"parameter.{name}", f"error.{name}") for name in parameters]
    words = filter(None, map(_word, document.data.x_names)) if document.data.inputs > 1 else ()
    return [(f"coefficient.{word}", f"coefficient_error.{word}") for word in words]


def missing_parameter(measure: str, state: State) -> str:
    """The name that the formula must have for this measure to be read, if it lacks it."""
    part, _, name = measure.partition(".")
    return name if part in ("parameter", "error") and _parameter(name, state) is None else ""
