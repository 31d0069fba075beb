from fractions import Fraction

import numpy as np
import pytest
import ziamath
from pytest import approx

from playground.core.errors import InputError
from playground.regression.explain.derivation import normal_equations, straightened
from playground.regression.models import MODELS

X, Y = np.arange(1.0, 6), np.array([0.4, 1, 3, 5, 5.6])


def test_the_worked_system(solved):
    system = normal_equations(*solved(range(1, 9), [1, 3, 2, 3, 4, 3, 5, 6]))
    assert (system.matrix, system.right) == ([[8, 36], [36, 204]], [27, 146])
    assert system.solution == [Fraction(3, 4), Fraction(7, 12)]
    assert system.terms(1).tolist() == [1, 6, 6, 12, 20, 18, 35, 48]
    assert system.symbols.matrix == (("N", r"\sum x_i"), (r"\sum x_i", r"\sum x_i^{2}"))
    assert system.symbols.right[1] == r"\sum x_i y_i"


@pytest.mark.parametrize("model", [name for name in MODELS if name != "formula"])
@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize("more", [{}, {"ridge": 0.3}, {"ridge": 2.0, "intercept": False}])
def test_the_solution_solves_the_system(solved, model, quick, more):
    x = np.c_[X, [3, 1, 4, 1, 5]] if model == "multilinear" else X - 1
    fit, data = solved(x, Y, quick, model=model, ceiling=7, **more)
    system = normal_equations(fit, data)
    left = (np.array(system.matrix) + np.diag(system.penalty)) @ system.solution
    exact = not quick and not MODELS[model].transform
    assert left.tolist() == (system.right if exact else approx(system.right))
    size = len(left)
    sums = [[system.terms(j, k).sum() for k in (*range(size), None)] for j in range(size)]
    assert np.array(sums) == approx(np.c_[system.matrix, system.right].astype(float))
    assert fit.rows_used == len(system.terms(0))


@pytest.mark.parametrize("model", [name for name in MODELS if name != "formula"])
def test_the_symbols_can_be_typeset(solved, model):
    x = np.c_[X, Y**2] if model == "multilinear" else X
    symbols = normal_equations(*solved(x, Y, model=model, ceiling=7, ridge=1.0)).symbols
    for latex in (MODELS[model].form, symbols.objective, symbols.conditions[-1], symbols.matrix[-1][-1]):
        assert "<path" in ziamath.Latex(latex).svg()


def test_the_worked_logits(solved):
    straight = straightened(*solved(X, Y, model="logistic", ceiling=6))
    assert straight.y.round(2).tolist() == [2.64, 1.61, 0, -1.61, -2.64]
    assert (straight.x_label, straight.y_label) == ("x", "ln((Y − y)/y)")


def test_a_direct_fit_has_no_linear_system(solved):
    with pytest.raises(InputError, match="direct fit"):
        normal_equations(*solved(X, Y, model="power", direct=True))
