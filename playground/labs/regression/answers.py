"""A fit's results and its answers to questions, as words and marks. The worker makes them."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from playground.core.errors import InputError
from playground.core.notation import isolated
from playground.core.numbers import short
from playground.core.working import cancelled
from playground.data.dataset import Dataset
from playground.data.frame import Frame
from playground.regression.fit import Fit, Term
from playground.regression.questions import Prediction, interval_text
from playground.scene.marks import Bars, Dots, Label, Mark, Segments, vertical
from playground.scene.pictures import shown_levels
from playground.scene.theme import Theme

# On a canvas that spans more days than this, the cursor reads off dates with no time of day.
_WHOLE_DAYS = 20


class Answer(NamedTuple):
    # The setting that holds its question, and the place in that.
    question: str
    place: int
    text: str
    detail: str
    # Refused, or an extrapolation.
    doubtful: bool = False


def score_name(fit: Fit) -> str:
    """Of what the fit makes least."""
    return "χ²" if fit.weighted else "F"


def result(fit: Fit, term: Term) -> str:
    """Rounded to its error. One that the points leave open gets no number."""
    held = term.label in dict(fit.settings.fix)
    return str(term) if term.error is not None or fit.unique or held else "not settled"


def _prediction(fit: Fit, found: Prediction, most: int = 12) -> tuple[str, str]:
    """It names at `most` this many of the inputs."""
    place = fit.place(found.x)
    cells = [
        (name, isolated(x) if isinstance(x, str) else short(x, 8)) for name, x in [*place.items()][:most]
    ]
    where = ", ".join(f"{isolated(name)} = {x}" for name, x in cells) + ", …" * (len(place) > most)
    if not math.isfinite(found.y):
        return f"The curve is undefined at {where}", ""
    # To the place that the curve's own uncertainty leaves meaningful.
    digits = min(3 + cancelled(found.y, np.ptp(found.confidence)), 15) if np.ptp(found.confidence) > 0 else 6
    detail = f"at {where}\n95% for the curve: {interval_text(found.confidence)}\n"
    detail += f"95% for a new point: {interval_text(found.prediction)}"
    text = f"{isolated(fit.y_name)} = {short(found.y, digits, steady=True)}"
    return text, detail + "\nExtrapolated beyond the points" * found.extrapolated


def answers(fit: Fit) -> list[Answer]:
    """A question that has no answer says why, and does not hold up the others."""
    found = list[Answer]()
    for question in ("at", "x_for"):
        for place, asked in enumerate(getattr(fit.settings, question)):
            try:
                if question == "at":
                    (there,) = fit.at([asked])
                    found.append(Answer(question, place, *_prediction(fit, there), there.extrapolated))
                else:
                    found += _calibrations(fit, place, asked)
            except InputError as error:
                found.append(_refused(question, place, error))
    for place, (line, term) in enumerate(_terms(fit)):
        found.append(
            _derived(fit, place, line, term) if isinstance(term, Term) else _refused("derive", place, term)
        )
    return found


def _refused(question: str, place: int, error: InputError) -> Answer:
    return Answer(question, place, "No answer", str(error), True)


def _calibrations(fit: Fit, place: int, y: float | str) -> Iterator[Answer]:
    for each in (found := fit.x_for(y)):
        name = isolated(fit.y_name)
        asked = (
            f"{name} = {y} = {short(each.y)}" if isinstance(y, str) else f"a measured {name} = {short(y, 8)}"
        )
        detail = f"for {asked}\n95%: {interval_text(each.interval)}"
        detail += "\nExtrapolated beyond the points" * each.extrapolated
        yield Answer("x_for", place, fit.calibration_text(each), detail, each.extrapolated)
    if unreached := fit.unreached(y, found):
        yield _refused("x_for", place, InputError(unreached))


def _terms(fit: Fit) -> Iterator[tuple[str, Term | InputError]]:
    """Each derived quantity may use those before it that can be worked out."""
    lines: list[str] = []
    for line in fit.settings.derive:
        try:
            name, value = fit.derive(*lines, line).popitem()
        except InputError as error:
            yield line, error
        else:
            lines.append(line)
            yield line, Term(name, *value)


def _derived(fit: Fit, place: int, line: str, term: Term) -> Answer:
    test = fit.significance(term.value, term.error)
    # In a spreadsheet, log is to base 10.
    detail = line + "\nlog is ln here. For base 10, use log10" * bool(re.search(r"(?i)\blog(?![\w])", line))
    used = re.findall(r"a\d+\b", line) if len(fit.x_names) > 1 else []
    for alias, name in zip(fit.handles, fit.values, strict=True):
        if alias != name and alias in used:
            detail += f"\n{alias} is for {isolated(name)}"
    detail += f"\n95%: {interval_text(test.interval)}" if test else ""
    return Answer("derive", place, f"{term.label} = {_quantity(fit, term)}", detail)


def _quantity(fit: Fit, term: Term) -> str:
    return result(fit, term) if math.isfinite(term.value) else "undefined"


def derived_terms(fit: Fit) -> list[tuple[str, str]]:
    """The name and the value of each quantity that can be worked out."""
    return [(term.label, _quantity(fit, term)) for _, term in _terms(fit) if isinstance(term, Term)]


def reading_ink(extrapolated: bool, theme: Theme) -> str:
    """No group of points has either colour."""
    return theme.danger if extrapolated else theme.ink


def _reading(x: float, found: Prediction, theme: Theme) -> list[Mark]:
    """The curve's interval, thick, within that of a new point."""
    ink = reading_ink(found.extrapolated, theme)
    low, high = found.prediction
    return [
        Bars([x], [(low + high) / 2], [(high - low) / 2], ink, 5),
        Segments([[x, found.confidence[0], x, found.confidence[1]]], ink, 4.5),
        Dots(x, found.y, ink, 10, "diamond"),
    ]


def _guides(x: float, y: float, theme: Theme) -> Mark:
    return Segments([[x, -np.inf, x, y], [-np.inf, y, x, y]], theme.muted, 1, 0.8, dashed=True)


def answer_marks(fit: Fit, data: Dataset, frame: Frame, theme: Theme) -> list[Mark]:
    """None unless the curves on the canvas are the whole fit."""
    marks: list[Mark] = []
    if not frame.shows_whole_model(data):
        return marks
    for x in fit.settings.at:
        with suppress(InputError):
            (found,) = fit.at([x])
            marks += [_guides(x[frame.across], found.y, theme), *_reading(x[frame.across], found, theme)]
    for y in fit.settings.x_for:
        with suppress(InputError):
            for each in fit.x_for(y):
                ink, (low, high) = reading_ink(each.extrapolated, theme), each.interval
                across = Segments([[low, each.y, high, each.y]], ink, 2)
                marks += [_guides(each.x, each.y, theme), across, Dots(each.x, each.y, ink, 10, "diamond")]
    return marks


def hover_marks(fit: Fit, data: Dataset, frame: Frame, theme: Theme, x: float, y: float) -> list[Mark]:
    """What the fit predicts for a place on the canvas, in the group whose curve is nearest."""
    if data.x_names[frame.across] in fit.origins and frame.x[1] - frame.x[0] > _WHOLE_DAYS:
        x = round(x)
    places = (frame.inputs_at(data, np.array([x]), np.array([y]), k) for k in shown_levels(data, frame))
    found = min(fit.at(np.vstack([*places])), key=lambda each: abs(each.y - y))
    text = " ".join(_prediction(fit, found, 4)).strip()
    if frame.is_map(data) or not math.isfinite(found.y):
        return [Label(x, y, text, theme.ink, boxed=True)]
    label = Label(x, y, text, theme.ink, (1, 1 if frame.shares("y", y) < 0.7 else -1), boxed=True)
    return [vertical(x, theme.faint, dashed=True), *_reading(x, found, theme), label]


def report(fit: Fit) -> str:
    """Every result as a line of text, for a lab book."""
    lines = [fit.title, fit.equation]
    lines += [f"{term.label} = {result(fit, term)}" for term in fit.terms]
    lines += [f"F (sum of squares) = {short(fit.sse, 6)}", f"R² = {short(fit.r_squared, 6)}", summary(fit)]
    lines += [f"{each.text} ({'; '.join(each.detail.splitlines())})" for each in answers(fit)]
    return "\n".join(filter(None, [*lines, *fit.notes, fit.chi_squared_note, fit.pattern_note]))


def summary(fit: Fit) -> str:
    figures = {
        "residual SD": short(fit.residual_sd),
        "adjusted R²": short(fit.adjusted_r_squared),
        "ν": short(fit.degrees_of_freedom),
    }
    figures |= {"χ²": short(fit.chi_squared)} if fit.weighted else {}
    return ",  ".join(f"{name} = {value}" for name, value in figures.items())
