import dataclasses
from itertools import islice

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from playground.core.errors import InputError
from playground.data import presets
from playground.labs.network.landscape import caption, path_losses, path_marks, survey
from playground.network.explain.landscape import Slice, chosen_pair
from playground.network.explain.race import RACERS, race, steps
from playground.network.settings import Layer, NetworkSettings
from playground.network.training.run import Progress, Run
from playground.scene.marks import Dots, Line, Segments
from playground.scene.relief import Relief
from playground.scene.terrain import log_terrain, trail_marks
from playground.scene.theme import LIGHT

PAIR = (0, 1, 0), (1, 0, None)


def trained(preset="wave", epochs=40, count=None, **changes):
    recipe = presets.PRESETS[preset].recipe
    data = presets.generate(replace(recipe, count=count or recipe.count))
    run = Run(data, NetworkSettings(**{"layers": (Layer(4), Layer(3)), "epochs": epochs} | changes))
    while run.status == "ready":
        run.advance(1)
    return run.progress(), data


def maps(progress, data, pair=None, moving=False):
    return list(filter(None, survey(progress, data, pair, LIGHT, 1.5, 1, moving)))


def loss(network, data):
    y, d = network.predict(data.training.x), data.training.d
    return np.mean(np.sum(-d * np.log(y) if data.classes else (y - d) ** 2 / 2, axis=1))


@pytest.mark.parametrize("preset", ["wave", "xor"])
def test_the_map_holds_the_loss_with_those_two_weights_changed(preset):
    progress, data = trained(preset, off=((0, 2),))
    found = maps(progress, data, PAIR)[-1]
    a, b = (np.linspace(*span, len(found.losses)) for span in found.terrain[:2])
    for row, column in ((0, 0), (5, 100), (127, 31)):
        changed = progress.checkpoint.network.with_weight(*PAIR[0], a[column]).with_weight(*PAIR[1], b[row])
        assert found.losses[row, column] == approx(loss(changed, data))


def test_the_runs_plane_is_that_of_its_two_leading_singular_vectors():
    progress, data = trained()
    plane, now = Slice(progress, data), progress.checkpoint
    away = np.array([moment.network.flat() for moment in progress.history.moments]) - now.network.flat()
    _, sizes, axes = np.linalg.svd(away)
    assert abs(plane.axes @ axes[:2].T) == approx(np.eye(2), abs=1e-8)
    assert plane.share == approx(np.sum(sizes[:2] ** 2) / np.sum(sizes**2))
    assert plane.slope(plane.here[None])[0][0] == approx(now.train_loss)
    assert Slice(progress, data, PAIR).share < plane.share


def test_two_parameters_are_the_whole_landscape():
    found = maps(*trained("line", layers=()))[0]
    assert found.plane.share == approx(1) and "whole landscape" in caption(found.plane, False)
    assert found.shadow == approx([moment.train_loss for moment in found.plane.moments])


@pytest.mark.parametrize("init", ["auto", "zeros"])
def test_a_run_that_has_not_moved_still_has_a_plane(init):
    plane = Slice(*trained(epochs=0, init=init))
    assert plane.share is None and plane.axes @ plane.axes.T == approx(np.eye(2))


@pytest.mark.parametrize("pair", [None, PAIR])
def test_the_slope_is_that_of_the_map(pair):
    plane, place = Slice(*trained("xor"), pair), np.array([0.3, -0.4])
    above, below = (plane.slope(place + h * np.eye(2))[0] for h in (1e-6, -1e-6))
    assert plane.slope(place[None])[1][0] == approx((above - below) / 2e-6, rel=1e-5)


@pytest.mark.parametrize("name", RACERS)
def test_on_a_whole_landscape_a_racer_goes_where_training_does(name):
    rate = {"adagrad": 0.06, "rmsprop": 0.003, "adam": 0.015}.get(name, 0.03)
    settings = {"layers": (), "optimizer": name, "learning_rate": rate, "batch_size": 1000}
    plane = Slice(*trained("line", 0, **settings), ())
    end = trained("line", 25, **settings)[0].checkpoint
    trail = list(race(plane.slope, plane.here, 0.03, RACERS, 25, steepness=1))[-1][name]
    assert trail[-1] == approx([*end.network.flat(), end.train_loss])


def test_a_racer_that_diverges_leaves_the_others_alone():
    plane = Slice(*trained("line", layers=()), ())
    trails = list(race(plane.slope, (3, 3), 5, RACERS, 300, steepness=1))[-1]
    assert len(trails["sgd"]) < 20 and all(np.isfinite(trail).all() for trail in trails.values())
    alone = [now[0] for now in islice(steps(plane.slope, (3, 3), 5, ["adam"]), 301)]
    assert trails["adam"] == approx(np.array(alone))


def test_a_large_problem_sharpens_on_a_sample_and_says_so():
    found = list(islice(filter(None, survey(*trained(epochs=1, count=4000), None, LIGHT, 1, 1, False)), 3))
    assert [len(each.losses) for each in found] == [16, 32, 64]
    assert "2,000 of the 3,000 training points, without penalties" in caption(found[0].plane, True)


def test_picks_that_the_network_lacks_give_way_to_others():
    network = trained(epochs=0)[0].checkpoint.network
    assert chosen_pair(network, [(7, 0, 0), (0, 0, 0)]) == ((0, 0, 0), (1, 0, 0))
    assert chosen_pair(network, [(0, 4, 0), (1, 0, 4)]) == ((0, 0, 0), (1, 0, 0))


def test_diverged_weights_are_refused():
    progress, data = trained(epochs=0)
    with pytest.raises(InputError, match="diverged"):
        Slice(Progress.of(progress.checkpoint.network.with_weight(0, 0, 0, 1e200)), data)


@pytest.mark.parametrize("values", [[0, 0], [3, 3], [0, 1], [1e-200, 1e307], [2, np.inf], [np.nan, np.nan]])
def test_any_losses_make_a_terrain(values):
    terrain = log_terrain(np.tile(np.array(values, float), (4, 2)), (0, 1), (0, 1), LIGHT)
    assert ((terrain.heights >= 0) & (terrain.heights <= 1)).all() and len(terrain.levels) < 30


def test_contours_lie_where_the_loss_is_as_named():
    a, b = np.meshgrid(*[np.linspace(-2, 2, 128)] * 2)
    terrain = log_terrain(0.5 + a**2 + b**2, (-2, 2), (-2, 2), LIGHT)
    named = np.array([float(text) for _, text in terrain.levels])
    drawn = 0.5 + np.sum(terrain.contours[0].ends[:, :2] ** 2, axis=1)
    assert len(named) > 5 and abs(drawn[:, None] / named - 1).min(axis=1).max() < 1e-3


@pytest.mark.parametrize("turn", [0, 20, 90, 200])
def test_the_surface_gives_back_the_place_in_sight_and_hides_the_far_side_of_a_hill(turn):
    a, b = np.meshgrid(*[np.linspace(-2, 2, 64)] * 2)
    hill = log_terrain(10 ** np.exp(-2 * (a**2 + b**2)), (-2, 2), (-2, 2), LIGHT)
    relief = Relief(hill, ("a", "b"), LIGHT, turn, 25, (500, 400))
    away = np.array([np.sin(np.radians(turn)), np.cos(np.radians(turn))])
    x, y, seen = relief.project(*-away)
    assert seen and relief.place(x, y) == approx(-away, abs=0.03)
    assert not relief.project(*away)[2] and relief.place(1.49, 0) is None


@pytest.mark.parametrize("unit", [1e-3, 1, 3000])
@pytest.mark.parametrize("start", [(-200, -1), (120, 0.001)])
def test_adaptive_racers_cross_a_narrow_valley_in_any_units(unit, start):
    rows = np.c_[np.ones(30), np.linspace(40, 200, 30)]

    def slope(places):
        errors = (places - (0, unit)) @ rows.T
        return (errors**2).mean(axis=1) / 2, errors @ rows / 30

    trails = list(race(slope, np.multiply(start, unit), 6e-5, RACERS, 3000))[-1]
    assert trails.rates["sgd"] == 6e-5
    for name in ("adagrad", "rmsprop", "adam"):
        assert abs(trails[name][-1, 0]) < abs(trails["sgd"][-1, 0]) * 0.8
    assert trails["adam"][-1, 2] < trails["sgd"][-1, 2] / 10


def test_a_racer_that_keeps_leaping_is_dotted():
    wild = np.random.default_rng(0).random((300, 3))
    marks = trail_marks({"sgd": wild.cumsum(axis=0) / 300, "rmsprop": wild}, LIGHT, np.ones(2))
    dots, strokes, calm = marks[:3]
    assert (type(dots), type(strokes), type(calm)) == (Dots, Segments, Line)
    assert len(strokes.ends) < 15 and len(strokes.ends) + len(dots.x) == len(calm.x) - 1 == 299


def test_no_path_is_claimed_between_moments_that_are_far_apart():
    whole, data = trained(epochs=200)
    past = whole.history
    ends = dataclasses.replace(whole, history=dataclasses.replace(past, moments=past.moments[:1]))
    for progress, known in ((whole, True), (ends, False)):
        found = next(filter(None, survey(progress, data, None, LIGHT, 1, 1, True)))
        lines = [mark for mark in path_marks(found.plane, LIGHT) if isinstance(mark, Line)]
        assert any(np.isfinite(np.diff(line.x)).any() for line in lines) == known
        assert ("lies in this plane" in caption(found.plane, False)) == known
        own = path_losses(found, LIGHT)[0]
        assert np.interp(64, own.x, own.y) == past.train[past.epochs == 64].item()


def test_a_racer_shows_round_one_that_lies_on_it():
    trail = np.column_stack([np.linspace(0, 1, 50)] * 3)
    marks = trail_marks({"sgd": -trail, "momentum": trail, "nesterov": trail + 1e-3}, LIGHT, np.ones(2))
    under, over, apart = (mark.width for mark in marks if isinstance(mark, Line))
    assert under > over + 2 and over == apart
    under, over, apart = (mark.size for mark in marks if isinstance(mark, Dots) and mark.look == "solid")
    assert under > 1.5 * over and over == apart
