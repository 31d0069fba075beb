import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.data.numbers import short
from playground.experiment.frame import usable
from playground.ui.plot.mapping import Axis
from playground.ui.plot.marks import contour
from playground.ui.plot.series import decades, trace


def test_the_contour_of_a_bowl_is_a_circle():
    x, y = np.meshgrid(np.linspace(-2, 2, 81), np.linspace(-3, 3, 61))
    ends = contour(x**2 + y**2 - 1.01, (-2, 2), (-3, 3))
    np.testing.assert_allclose(np.hypot(*ends.reshape(-1, 2).T), 1.005, atol=2e-3)
    assert np.hypot(*(ends[:, 2:] - ends[:, :2]).T).sum() == pytest.approx(2 * np.pi * 1.005, rel=2e-3)


@given(st.floats(), st.floats())
def test_any_range_has_a_few_distinct_ticks_that_read_as_their_values(one, other):
    axis = Axis(usable(*sorted((one, other))), 0, 400)
    ticks = axis.ticks(60)
    assert 1 <= len({text for _, text in ticks}) == len(ticks) <= 8
    for value, text in ticks:
        assert axis.share(float(text.replace("−", "-"))) == pytest.approx(axis.share(value), abs=1e-3)


def test_thinning_a_series_keeps_its_spikes():
    y = np.ones(2000)
    y[777], y[1500] = 50, 0.01
    line = trace(np.arange(2000.0), y, "#000000", 1, 300)
    assert len(line.x) < 200 and (line.y.min(), line.y.max()) == (0.01, 50)


@pytest.mark.parametrize(
    ("value", "text"), [(None, "–"), (np.inf, "–"), (-0.0, "0"), (123456.7, "123457"), (-2e-7, "−2e−7")]
)
def test_short_numbers(value, text):
    assert short(value) == text


def test_a_spike_does_not_push_the_present_loss_off_the_chart():
    low, high = decades(np.array([2.0, 1e21, 2.3]), latest=2.3)
    assert low < 2.0 and 1e6 < high < 1e21
