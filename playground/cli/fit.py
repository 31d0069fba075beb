"""`playground fit`: a regression on a table."""

import argparse

import msgspec

from playground.cli import tables
from playground.data.dataset import Dataset
from playground.regression.api import fit_table
from playground.regression.fit import Fit
from playground.regression.models import MODELS
from playground.regression.settings import RegressionSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    tables.add_table_arguments(parser)
    add = parser.add_argument
    add("--model", choices=list(MODELS), help="linear, unless the other options imply another")
    add("--degree", type=int, metavar="M", help="the degree of a polynomial (default 3)")
    add("--ceiling", type=float, metavar="Y", help="the Y of a logistic curve (default: fitted too)")
    add("--no-intercept", dest="intercept", action="store_false", help="fit through the origin")
    add("--ridge", type=float, metavar="L", help="the penalty on standardised coefficients")
    add("--direct", action="store_true", help="minimise the error in y itself, not in its logarithm")
    add("--save", metavar="PROJECT", help="also save the points and the fit as a project")
    add("--json", action="store_true", help="print one JSON object")


def run(options: argparse.Namespace) -> int:
    if options.save is not None:
        tables.require_room_to_save(options)
    selection = tables.load(options, every_input=bool(options.model) and MODELS[options.model].many_inputs)
    chosen = {name: getattr(options, name) for name in RegressionSettings.__struct_fields__}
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
    )
    # msgspec writes a value that is not finite as null.
    result = {"model": fit.settings.model} | {key: getattr(fit, key) for key in keys}
    return msgspec.json.encode(result).decode()


def _report(fit: Fit) -> str:
    def shown(value: float | None, digits: int = 10) -> str:
        return "undefined" if value is None else f"{value:.{digits}g}"

    rows = [("", "coefficient", "standard error")]
    digits = max(fit.written.digits, 10)
    rows += [(label, shown(value, digits), shown(error)) for label, value, error in fit.terms]
    rows += [("", "", ""), ("F", shown(fit.sse), ""), ("RMSE", shown(fit.rmse), "")]
    rows.append(("R² (uncentred)" if fit.uncentred else "R²", shown(fit.r_squared), ""))
    if fit.transformed_r_squared is not None:
        rows.append(("R² (transformed)", shown(fit.transformed_r_squared), ""))
    rows += [("rows used", f"{fit.rows_used:,}", ""), ("rows left out", f"{fit.rows_skipped:,}", "")]
    width, wide = max(len(row[0]) for row in rows), digits + 7
    table = [f"{label:{width}}  {value:>{wide}}  {error:>17}".rstrip() for label, value, error in rows]
    return "\n".join([fit.title, fit.equation, "", *table, "", *fit.notes]).rstrip()
