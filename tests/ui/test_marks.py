import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.core.numbers import short
from playground.data.arrays import from_arrays
from playground.data.frame import Frame, usable
from playground.data.scaling import Scaling
from playground.labs.network.overlays import contributions
from playground.labs.network.unit_names import restored_output, scaled_input
from playground.network.model import Network
from playground.scene.mapping import Axis
from playground.scene.marks import Label, Line, contour
from playground.scene.series import decades, trace
from playground.scene.theme import LIGHT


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
    low, high = decades(np.array([2.0, 1e21, 2.3]), ends=np.array([2.0, 2.3]))
    assert low < 2.0 and 1e6 < high < 1e21


@pytest.mark.parametrize("way", [1, -1])
def test_a_series_that_only_rises_or_falls_does_so_when_thinned(way):
    x = np.arange(2000.0)
    line = trace(x, np.exp(way * x / 100), "#000000", 1, 300)
    assert len(line.x) < 200 and (line.x[0], line.x[-1]) == (0, 1999)
    assert (way * np.diff(line.y) > 0).all()
    np.testing.assert_array_equal(line.y, np.exp(way * line.x / 100))


def test_a_gap_in_a_thinned_series_stays_a_gap():
    x = np.arange(2000.0)
    line = trace(x, np.where((x > 500) & (x < 900), np.nan, x), "#000000", 1, 300)
    assert np.isnan(line.y).any() and np.nanmax(abs(line.y - line.x)) == 0


def test_zero_has_a_row_and_a_tick_below_a_log_axis():
    axis = Axis((1e-4, 1.0), 0, 400, log=True, zero=True)
    assert 0 < axis.pixels(0) < axis.pixels(1e-4) - 30 and axis.pixels(1) == pytest.approx(400)
    assert [text for _, text in axis.ticks(30)] == ["0", "0.0001", "0.001", "0.01", "0.1", "1"]


@given(st.floats(-1e12, 1e12), st.floats(1e-3, 1e9))
def test_the_written_scaling_is_good_to_a_hundredth_of_its_spread(shift, scale):
    scaling = Scaling(np.array([shift]), np.array([scale]))
    network = Network.from_weights(
        [[[1]]], [[0]], ["identity"], input_scaling=scaling, output_scaling=scaling
    )
    x = shift + scale
    forth = "({}) / {}".format(*scaled_input(network, 0, repr(x)))
    back = "1 " + " ".join(restored_output(network, 0))
    slack = 0.011 + 1e-15 * abs(shift) / scale
    assert eval(forth.replace("−", "-")) == pytest.approx(1, abs=slack)
    assert eval(back.replace("−", "-").replace("×", "*")) == pytest.approx(x, abs=slack * scale)


@pytest.mark.parametrize(
    ("level", "units", "output"), [(0, 4, "identity"), (400, 40, "identity"), (400, 3, "tanh")]
)
def test_the_contributions_add_up_from_the_base_that_is_marked(level, units, output):
    x = np.linspace(1990, 2020, 30)
    data, random = from_arrays(x, level + np.sin(x))[0], np.random.default_rng(0)
    network = Network.from_weights(
        [random.normal(size=(units, 1)), random.normal(size=(1, units))],
        [random.normal(size=units), [0.7]],
        ["tanh", output],
        input_scaling=Scaling.standard(data.x),
        output_scaling=Scaling(np.array([level + 0.3]), np.array([0.6])),
    )
    marks = contributions(network, data, Frame.of(data), LIGHT)
    parts = [mark for mark in marks if isinstance(mark, Line) and not mark.dashed]
    words = [mark.text for mark in marks if isinstance(mark, Label)]
    assert ("parts from 400" in words) == bool(level)
    assert ("16 other units" in words) == (units == 40)
    total = level + sum(part.y - level for part in parts)
    if output == "tanh":
        assert "their sum, before Tanh" in words
        total = level + 0.3 + 0.6 * np.tanh((total - level - 0.3) / 0.6)
    np.testing.assert_allclose(total, network.predict(parts[0].x)[:, 0])


def test_a_short_logarithmic_axis_has_two_ticks_to_give_its_scale():
    assert len(Axis((5.5, 17.0), 70, 0, log=True).ticks(30)) >= 2


def test_a_loss_that_falls_to_rounding_keeps_its_start_on_the_chart():
    losses = np.array([0.138, 0.01, 1e-9, 1e-21, 3e-32])
    low, high = decades(losses, ends=losses[[0, -1]])
    assert low < 3e-32 and 0.138 < high <= 1
