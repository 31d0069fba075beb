"""`playground fit`: a regression on a table."""

import argparse
import math
import re
from contextlib import suppress
from functools import partial

import msgspec

from playground.cli import tables
from playground.core.errors import InputError
from playground.core.notation import TEXT, isolated
from playground.core.numbers import p_text, short
from playground.data.asking import typed_point
from playground.data.dataset import Dataset
from playground.data.formula.names import spellings
from playground.data.formula.reader import left_side, read, require_apart, result_of
from playground.regression.api import fit_table
from playground.regression.fit import Fit, Term
from playground.regression.models import MODELS
from playground.regression.questions import interval_text
from playground.regression.settings import RegressionSettings

_interval = partial(interval_text, steady=False)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    tables.add_table_arguments(parser)
    add = parser.add_argument
    add("--model", choices=list(MODELS), help="linear, unless the other options imply another")
    add("--degree", type=int, metavar="M", help="the degree of a polynomial (default 3)")
    add("--ceiling", type=float, metavar="Y", help="the Y of a logistic curve (default: fitted too)")
    add("--no-intercept", dest="intercept", action="store_false", help="fit through the origin")
    add("--ridge", type=float, metavar="L", help="the penalty on standardised coefficients")
    add("--direct", action="store_true", help="minimise the error in y itself, not in its logarithm")
    add("--formula", metavar="F", help='such as "A*exp(-t/tau) + B"; a name that is no input is a parameter')
    many = partial(add, nargs="+", action="extend")
    many("--start", type=_assignment, metavar="NAME=V", help="a hint for a parameter, which is never needed")
    many("--fix", type=_assignment, metavar="NAME=V", help="hold a parameter at a value")
    add("--sigma", metavar="S", help="the uncertainty of y: a column, 0.01, 5%% or a formula such as sqrt(y)")
    add(
        "--x-range",
        nargs=2,
        type=_number,
        metavar=("LOW", "HIGH"),
        help="fit only this range of the first numeric input",
    )
    many("--at", metavar="X", help="predict here; several inputs are written 1,2")
    many("--x-for", type=_level, metavar="Y", help="find the x for a measured y, or for one such as A/2")
    many("--derive", metavar="NAME=FORMULA", help="a quantity made from the parameters, with its error")
    # Or argparse would take -1e-3 and -1,2 for options.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    add("--save", metavar="PROJECT", help="also save the points and the fit as a project")
    add("--json", action="store_true", help="print one JSON object")


def _number(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(value := float(text.replace("−", "-"))):
            return value
    raise argparse.ArgumentTypeError(f"{text!r} is not a number")


def _level(text: str) -> float | str:
    try:
        return _number(text)
    except argparse.ArgumentTypeError:
        return text


def _point(text: str, data: Dataset) -> list[float]:
    try:
        return [*typed_point(data, text.split(","), lambda _, cell: _number(cell))]
    except (argparse.ArgumentTypeError, InputError) as error:
        raise InputError(f"In --at {text}: {str(error).rstrip('.')}.") from None


def _assignment(text: str) -> tuple[str, float]:
    name, sign, value = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"write {text!r} as NAME=VALUE")
    return name.strip(), _number(value)


def _choose_columns(options: argparse.Namespace) -> None:
    """A formula names its inputs and perhaps its target, and a column of uncertainties is neither."""
    with tables.naming_options():
        table = tables.read(options, [*options.x, *options.y])
    names = [column.name for column in table.columns if column.kind in ("number", "date")]
    names += [line.partition("=")[0].strip() for line in options.column]
    known = spellings(names)
    sigma = known.get((options.sigma or "").strip())
    rest = [name for name in names if name != sigma]
    left = left_side(options.formula or "", known)
    if not options.y and (result := known.get(left[:-1].strip()) or known.get(result_of(left)[0])):
        options.y = [result]
    x, y = ([table.column(name).name for name in chosen] for chosen in (options.x, options.y))
    numbered = 0
    if options.formula and not x:
        aliases = {name: name for name in ("x", *(f"x{k}" for k in range(1, len(rest))))}
        inputs = aliases | spellings(name for name in rest if name not in y)
        tree = read(options.formula, inputs, True, "a column")
        require_apart(options.formula, tree, inputs)
        used = tree.names
        numbered = max((int(name[1:]) for name in used if name in aliases.keys() - {"x", *names}), default=0)
        # With every column named, the last is the target, and its name in the formula a parameter's.
        x = [name for name in rest if name in used and name not in y][: len(rest) - 1]
    if x or sigma or numbered > 1:
        free = [name for name in rest if name not in x + y]
        if not y and "y" in free:
            y = [free.pop(free.index("y"))]
        if not x and "x" in free and not _every_input(options):
            x = [free.pop(free.index("x"))]
        count = 0 if x else len(free) - 1 + len(y) if _every_input(options) else max(numbered, 1)
        # With columns to spare, the choice is the user's.
        if len(free) == count + (not y):
            x, y = x or free[:count], y or free[count:]
        options.x, options.y = options.x or x, options.y or y


def _every_input(options: argparse.Namespace) -> bool:
    return bool(options.model) and options.model != "formula" and MODELS[options.model].many_inputs


def run(options: argparse.Namespace) -> int:
    if options.save is not None:
        tables.require_room_to_save(options)
    if options.table and (options.formula or options.sigma) and not (options.x and options.y):
        _choose_columns(options)
    selection = tables.load(options, every_input=_every_input(options))
    chosen = {name: getattr(options, name, None) for name in RegressionSettings.__struct_fields__}
    chosen["at"] = [_point(text, selection.data) for text in options.at or ()]
    fit = fit_table(selection.data, chosen, selection.rows_skipped, list(selection.notes))
    print(_as_json(fit) if options.json else _report(fit))
    if options.save is not None:
        _save(selection.data, fit, options.save)
    return 0


def _save(data: Dataset, fit: Fit, path: str) -> None:
    # Imported here so that a plain fit does not wait for the session's code.
    from playground.files import project
    from playground.session import edits

    document = edits.with_data(edits.first_document(), data)
    project.save(document.set("regression", fit.settings).set("lab", "regression"), path)


def _as_json(fit: Fit) -> str:
    keys = (
        *("equation", "coefficients", "standard_errors", "ceiling", "ceiling_error", "ceiling_source"),
        *("sse", "rmse", "r_squared", "uncentred", "transformed_r_squared"),
        *("unique", "rows_used", "rows_skipped", "notes"),
        *("parameters", "t_values", "p_values", "intervals", "degrees_of_freedom", "residual_sd"),
        *("adjusted_r_squared", "chi_squared", "chi_squared_note", "pattern_note", "converged"),
    )
    # msgspec writes a value that is not finite as null.
    result = {"model": fit.settings.model} | {key: getattr(fit, key) for key in keys}
    result["covariance"] = None if fit.covariance is None else fit.covariance.tolist()
    result["derived"] = {name: found._asdict() for name, found in fit.derived.items()}
    result |= {
        key: [found._asdict() for found in getattr(fit, key)] for key in ("predictions", "calibrations")
    }
    return msgspec.json.encode(result).decode()


def _report(fit: Fit) -> str:
    def shown(value: float | None, digits: int = 10) -> str:
        return "undefined" if value is None else f"{value:.{digits}g}"

    rows = [("", "coefficient", "standard error")]
    digits = max(fit.written.digits, 10)
    held = dict(fit.settings.fix)
    rows += [
        (name, shown(value, digits), "fixed" if name in held else shown(error))
        for name, value, error in fit.terms
    ]
    rows += [("", "", ""), ("F (sum of squares)", shown(fit.sse), ""), ("RMSE", shown(fit.rmse), "")]
    rows.append(("R² (uncentred)" if fit.uncentred else "R²", shown(fit.r_squared), ""))
    if fit.transformed_r_squared is not None:
        rows.append(("R² (transformed)", shown(fit.transformed_r_squared), ""))
    rows += [("adjusted R²", shown(fit.adjusted_r_squared), ""), ("residual SD", shown(fit.residual_sd), "")]
    rows += [("χ²", shown(fit.chi_squared), "")] * fit.weighted
    rows += [("degrees of freedom", shown(fit.degrees_of_freedom), "")]
    rows += [("rows used", f"{fit.rows_used:,}", ""), ("rows left out", f"{fit.rows_skipped:,}", "")]
    width, wide = max(len(row[0]) for row in rows), digits + 7
    table = [f"{label:{width}}  {value:>{wide}}  {error:>17}".rstrip() for label, value, error in rows]
    notes = [*fit.notes, *filter(None, [fit.chi_squared_note, fit.pattern_note])]
    blocks = [fit.title, fit.equation], table, _results(fit), _answers(fit), notes
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _results(fit: Fit) -> list[str]:
    """Rounded to their errors."""
    lines, asked = [], [Term(name, *found) for name, found in fit.derived.items()]
    for term in [*(term for term in fit.terms if term.error), *asked]:
        test = fit.significance(term.value, term.error)
        if test:
            figures = f"95%: {_interval(test.interval)}   t = {short(test.t, 3)}, {p_text(test.p)}"
            lines.append(f"{term.label} = {term}   {figures}")
        else:
            lines.append(
                f"{term.label} = {term}" if fit.unique else f"{term.label} is not settled by these points"
            )
    return lines


def _where(place: dict[str, float | str]) -> str:
    values = (isolated(x) if isinstance(x, str) else TEXT.number(x) for x in place.values())
    return f"{', '.join(map(isolated, place))} = {', '.join(values)}"


def _answers(fit: Fit) -> list[str]:
    y_name = isolated(fit.y_name)
    lines = [
        f"At {_where(fit.place(x))}: {y_name} = {short(found.y, 6)}"
        + " (extrapolated)" * found.extrapolated
        + f"   95%: {_interval(found.confidence)} for the curve, "
        + f"{_interval(found.prediction)} for a new point"
        for x, found in zip(fit.settings.at, fit.predictions, strict=True)
    ]
    return lines + [
        f"For {y_name} = {short(found.y, 8)}: {fit.calibration_text(found)}"
        + " (extrapolated)" * found.extrapolated
        + f"   95%: {_interval(found.interval)}"
        for found in fit.calibrations
    ]
