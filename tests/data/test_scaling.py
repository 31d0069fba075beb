import numpy as np
import pytest

from playground.data.scaling import Scaling


@pytest.mark.parametrize("unit", [1, 1e300, 1e-300])
def test_standard_at_any_size(unit):
    values = np.array([[1, 0.1], [2, 0.1], [6, 0.1]]) * unit
    scaling = Scaling.standard(values)
    assert scaling.apply(values)[:, 0] == pytest.approx(np.array([-2, -1, 3]) / np.sqrt(14 / 3))
    assert scaling.scale[1] == 1
    assert not scaling.apply(values)[:, 1].any()
    np.testing.assert_allclose(scaling.restore(scaling.apply(values)), values)


def test_onto_a_range():
    values = np.array([[-1e300, 7], [3e300, 7]])
    np.testing.assert_allclose(Scaling.onto(values, 0.1, 0.9).apply(values), [[0.1, 0.5], [0.9, 0.5]])


def test_no_points_leave_values_as_they_are():
    assert Scaling.standard(np.zeros((0, 1))).apply(np.array([3.0])) == 3
