"""The normal equations of a formula: its own if it is linear, or else those of one Gauss–Newton step."""

from math import floor, log10

import numpy as np

from playground.core.numbers import rounded
from playground.data.formula.names import without_unit
from playground.data.formula.writing import symbol
from playground.regression.explain.derivation import NormalEquations, Symbols, weighted, weights_of
from playground.regression.fit import Fit
from playground.regression.models.formula import FormulaFunction


def guess_of(fit: Fit, function: FormulaFunction) -> dict[str, float]:
    """Round numbers near the answer, so that a step has something to do. A linear formula starts at 0."""
    guess = dict(fit.values)
    for name, error in zip(fit.parameters, fit.standard_errors, strict=True):
        if name in function.form.free:
            value = guess[name] if function.form.others else 0.0
            near = error and abs(value) * 1e-6 < error < np.inf
            guess[name] = round(value, -floor(log10(error))) if error and near else rounded(value, 4)
    return guess


def curve_symbol(function: FormulaFunction) -> str:
    """gᵢ, unless the formula has a g of its own, as a pendulum's does."""
    taken = {*function.typed.parameters, *map(without_unit, function.typed.x_names)}
    return next((f"{letter}_i" for letter in "gf" if letter not in taken), r"\hat{y}_i")


@np.errstate(all="ignore")
def formula_equations(fit: Fit, function: FormulaFunction) -> NormalEquations:
    form, typed, points = function.form, function.typed, fit.points
    guess, w = list(guess_of(fit, function).values()), weights_of(points.sigma, len(points.y))
    slopes, left = function.slopes(guess, points.x), points.y - function.evaluate(guess, points.x)
    matrix, right = (slopes * w) @ slopes.T, (slopes * w) @ left
    if form.others:
        design = np.nan_to_num((slopes * np.sqrt(w)).T)
        sizes = abs(design).max(axis=0, initial=1e-300)
        solution = (np.linalg.lstsq(design / sizes, np.nan_to_num(left * np.sqrt(w)))[0] / sizes).tolist()
    else:
        solution = [fit.values[name] for name in form.free]
    numbers, g = range(1, len(form.free) + 1), curve_symbol(function)
    target = "r_i" if form.others or not form.offset.equals(0) else "y_i"
    symbols = Symbols(
        "",
        rf"F = \sum ({g} - y_i)^2,\quad {g} = {typed.latex(index='i')}",
        tuple(
            rf"J_{{i{k}}} = \frac{{\partial {g}}}{{\partial {symbol(name)}}} = {typed.latex(slope, 'i')}"
            for k, (name, slope) in enumerate(form.slopes.items(), 1)
        ),
        tuple(
            tuple(rf"\sum J_{{i{j}}}" + ("^2" if j == k else f" J_{{i{k}}}") for k in numbers)
            for j in numbers
        ),
        tuple(rf"\sum J_{{i{j}}} {target}" for j in numbers),
    )
    kept = list(range(len(right))) if fit.unique else []
    return NormalEquations(
        weighted(symbols) if fit.weighted else symbols,
        matrix.tolist(),
        right.tolist(),
        [0.0] * len(right),
        solution,
        np.zeros(len(fit.x_names)),
        slopes.__getitem__,
        kept,
        w,
        left,
    )
