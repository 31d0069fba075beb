import re
from dataclasses import replace

import numpy as np
import pytest

from playground.core.numbers import superscript
from playground.data.arrays import from_arrays
from playground.regression.api import fit
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("degree", [4, 5, 7, 9])
@pytest.mark.parametrize("seed", range(3))
def test_a_long_headline_has_few_digits_and_still_gives_the_curve(seed, degree, intercept):
    random = np.random.default_rng(seed)
    x = random.uniform(-5, 5, 60)
    y = 3 * np.sin(x) + random.normal(0, 0.2, 60)
    text = fit(x, y, degree=degree, intercept=intercept).headline_text.removeprefix("y = ")
    numbers = re.findall(r"(?<![e\d.-])\d[\d.]*", text)
    assert np.mean([len(each.replace(".", "").strip("0")) for each in numbers]) < 3.5
    for k in range(2, degree + 1):
        text = text.replace(superscript(k), f"**{k}")
    design = np.vander(x, degree + 1)[:, : degree + intercept]
    curve = design @ np.linalg.lstsq(design, y)[0]
    read = eval(text.replace("−", "-").replace("·", "*"), {"x": x})
    assert abs(read - curve).max() <= 0.004 * np.ptp(curve)


def test_a_headline_about_a_centre_has_few_digits_too():
    random = np.random.default_rng(0)
    x = random.uniform(1990, 2020, 60)
    y = 3 * np.sin(x / 3) + random.normal(0, 0.2, 60)
    text = fit(x, y, degree=7).headline_text.removeprefix("y = ").replace("(x − 2005)", "x")
    assert (
        np.mean([len(each.replace(".", "").strip("0")) for each in re.findall(r"(?<![e\d.-])\d[\d.]*", text)])
        < 3.5
    )
    for k in range(2, 8):
        text = text.replace(superscript(k), f"**{k}")
    curve = np.polynomial.Polynomial.fit(x, y, 7)(x)
    read = eval(text.replace("−", "-").replace("·", "*"), {"x": x - 2005})
    assert abs(read - curve).max() <= 0.004 * np.ptp(curve)


def test_a_long_headline_names_its_column_once():
    x = np.arange(9.0)
    data = replace(from_arrays(x, 2 + x**4 / 2)[0], x_names=("time (ms)",), y_names=("current (mA)",))
    found = solve(data, RegressionSettings(model="polynomial", degree=4))
    assert found.headline_text == "current = 2 + 0.5·x⁴, x = time"
    assert found.headline == r"\text{current} = 2 + 0.5\,x^{4},\quad x = \text{time}"
    assert found.equation == "current (mA) = 2 + 0.5·(time (ms))⁴"


def test_no_headline_is_rounded_so_far_that_it_misses_its_curve():
    random = np.random.default_rng(5)
    for _ in range(300):
        low, span = random.choice([-5, 0, 20, 1990, -1e-3]), 10 ** random.uniform(-2, 2.5)
        x = low + span * random.random(40)
        y = np.sin((x - low) / span * random.uniform(2, 12)) + random.normal(0, 0.2, 40)
        degree = int(random.integers(1, 13))
        text = fit(x, y, degree=degree).headline_text.removeprefix("y = ")
        for k in range(degree, 1, -1):
            text = text.replace(superscript(k), f"**{k}")
        read = eval(text.replace("−", "-").replace("·", "*"), {"x": x})
        curve = np.polynomial.Chebyshev.fit(x, y, degree)(x)
        assert abs(read - curve).max() <= 0.004 * np.ptp(curve), text
