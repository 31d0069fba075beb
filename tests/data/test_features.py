import numpy as np
import pytest

from playground.core.notation import LATEX, PYTHON, TEXT
from playground.data.features import Feature

WRITTEN = [
    (Feature(), "a", "a", "a"),
    (Feature(i=1, power=3), "b³", "b³", "b^{3}"),
    (
        Feature(power=2, centre=1234567.5),
        "(a − 1234567.5)²",
        "(a − 1234567.5)²",
        r"\left(a - 1234567.5\right)^{2}",
    ),
    (Feature(centre=-2), "(a + 2)", "(a + 2)", r"\left(a + 2\right)"),
    (Feature("product", 0, 1), "ab", "a·b", r"a\,b"),
    (Feature("sin", 1), "sin b", "sin(b)", r"\sin b"),
    (Feature("ln"), "ln a", "ln(a)", r"\ln a"),
]


@pytest.mark.parametrize(("feature", "label", "text", "latex"), WRITTEN)
def test_a_feature_in_every_notation(feature, label, text, latex):
    names, x = ["a", "b"], np.array([[0.7, -1.5], [3.0, 2.0]])
    assert [feature.label(names), feature.label(names, TEXT), feature.label(names, LATEX)] == [
        label,
        text,
        latex,
    ]
    computed = eval(feature.label(names, PYTHON), {"np": np, "a": x[:, 0], "b": x[:, 1]})
    np.testing.assert_array_equal(computed, feature.of(x))


def test_a_centre_leaves_a_hyphen_in_the_name_alone():
    assert Feature(centre=3).label(["x-ray"]) == "(x-ray − 3)"
