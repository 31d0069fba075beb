import msgspec
import numpy as np
import pytest

from playground.approximation.api import ApproximationSettings
from playground.core.errors import InputError
from playground.data.arrays import from_arrays
from playground.labs.approximation import edits as approximating
from playground.labs.approximation.edits import EXAMPLES, approximation_of, target_of
from playground.labs.approximation.trainable import made_trainable
from playground.network.training.run import Run
from playground.session import edits

START = edits.first_document().set("lab", "approximation")
METHODS = ("staircase", "increments", "ramps")


@pytest.mark.parametrize("name", EXAMPLES)
def test_more_pieces_leave_less_area_in_every_example(name):
    target = target_of(approximating.with_example(START, name))
    few, many = approximating.sweep(target, "staircase", (4, 255)).area
    assert many < few / 8


def test_the_jump_keeps_its_largest_difference():
    found = approximating.sweep(target_of(approximating.with_example(START, "jump")), "staircase")
    assert found.largest.min() > 0.99
    assert found.area[-1] < 0.003


def test_a_border_on_the_corner_makes_ramps_exact():
    document = approximating.with_example(START, "corner").set("approximation.method", "ramps")
    assert approximation_of(document).max_error > 0.01
    assert approximation_of(approximating.with_border(document, 1, 0.3)).max_error == 0


def test_a_border_stops_at_its_neighbours_and_new_pieces_are_even():
    document = approximating.with_border(START, 2, 5.0)
    assert approximation_of(document).borders == pytest.approx([0, 0.25, 0.7499, 0.75, 1])
    assert approximating.with_pieces(document, 5).approximation.borders == ()
    assert approximation_of(document.set("approximation.pieces", 2)).borders.tolist() == [0, 0.5, 1]


def test_a_stroke_changes_only_its_own_stretch_and_can_be_saved():
    document = approximating.with_stroke(START, (0.75, 2), (0.5, 1))
    assert target_of(document)(np.array([0.25, 0.5, 0.625, 1])) == pytest.approx([0.0625, 1, 1.5, 1])
    saved = msgspec.json.encode(document.approximation)
    assert msgspec.json.decode(saved, type=ApproximationSettings) == document.approximation


def test_a_first_stroke_is_level_beyond_its_ends():
    document = approximating.with_stroke(START.set("approximation.target", "drawn"), (0.25, 1), (0.75, 3))
    assert target_of(document)(np.array([0, 0.5, 1])) == pytest.approx([1, 2, 3])


def test_an_end_that_passes_the_other_takes_it_along():
    assert approximating.with_end(START, 0, 5).approximation.span == (5, 6)
    assert approximating.with_end(START, 1, 5).approximation.span == (0, 5)


@pytest.mark.parametrize("x", [[], [1], [2, 2]])
def test_too_few_points(x):
    document = START.set("data", from_arrays(x, x)[0]).set("approximation.target", "points")
    with pytest.raises(InputError, match="two different x"):
        approximation_of(document)


def trained(document, epochs):
    run = Run(document.data, document.sheet.network, document.sheet.start)
    run.advance(60, epochs * run.batches_per_epoch)
    return run.progress().checkpoint.network


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("example", "pieces"), [("square", 4), ("wave", 10), ("jump", 4), ("root", 7)])
def test_training_improves_on_the_construction_between_the_samples_too(example, pieces, method):
    document = approximating.with_example(START, example).set("approximation.method", method)
    document = approximating.with_pieces(document, pieces)
    result, carried = approximation_of(document), made_trainable(document)
    x = np.linspace(0, 1, 2001)

    def area(network):
        return abs(network.predict(x)[:, 0] - result.target(x)).mean()

    assert carried.lab == "network"
    assert carried.sheet.start.checkpoint.network.sizes == result.network.sizes
    assert area(trained(carried, 0)) < 1.3 * result.area_error
    assert area(trained(carried, 60)) < 0.5 * result.area_error


def test_a_staircase_too_large_for_levenberg_marquardt_still_improves():
    document = approximating.with_pieces(START, 48)
    carried = made_trainable(document)
    data = carried.data
    before, after = (
        np.mean((network.predict(data.x) - data.y) ** 2)
        for network in (approximation_of(document).network, trained(carried, 200))
    )
    assert carried.sheet.network.optimizer == "adam"
    assert after < 0.6 * before


def test_the_users_points_are_kept_whatever_their_units_and_targets():
    x = np.linspace(2000, 2020, 40)
    data = from_arrays(x, np.column_stack([x, 1e6 * np.sin(x / 3)]))[0]
    document = edits.with_axes(edits.with_data(START, data), "target", 1)
    document = document.set("approximation.target", "points").set("approximation.method", "ramps")
    carried = made_trainable(document)
    assert carried.data is data
    assert trained(carried, 0).predict(x)[:, 1] == pytest.approx(approximation_of(document).predict(x)[:, 0])
