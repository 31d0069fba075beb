"""A column in degrees under a function that takes radians."""

from dataclasses import replace

import numpy as np
import pytest

from playground.data.arrays import from_arrays
from playground.regression.models.formula import understood
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve


def test_the_note_says_what_to_type_and_that_fits():
    x = np.arange(0, 181, 10.0)
    data = replace(from_arrays(x, 48 * np.cos(np.radians(x - 12)) ** 2 + 1.5)[0], x_names=("θ (°)",))
    wrong, right = "cos(θ - θ_0)", "cos((θ - θ_0)*pi/180)"
    first, second = (
        solve(data, RegressionSettings(model="formula", formula=f"I_0*{call}^2 + B"))
        for call in (wrong, right)
    )
    assert f"cos takes radians, but θ is in degrees. Type {right}." in first.notes
    assert second.r_squared == pytest.approx(1) and not any("radians" in note for note in second.notes)


@pytest.mark.parametrize(
    ("formula", "column", "noted"),
    [
        ("a sin(2x + b)", "angle [deg]", True),
        ("a tan(x/2)", "angle / °", True),
        ("a sin(b - x)", "angle (Degrees)", True),
        ("a sin(x)", "T (°C)", False),
        ("a sin(x)", "angle (rad)", False),
        ("a sin(x/57.3)", "angle (°)", False),
        ("a sin(w x)", "angle (°)", False),
        ("x sin(a) + tanh(x)", "angle (°)", False),
    ],
)
def test_only_an_unconverted_angle_is_noted(formula, column, noted):
    assert bool(understood(formula, (column,)).angle_note) == noted
