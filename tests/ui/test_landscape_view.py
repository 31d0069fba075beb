import numpy as np
import pytest
from PySide6.QtCore import QPointF
from pytest import approx

from playground.labs.network.unit_names import Weight
from playground.network.explain.race import RACERS
from playground.scene.terrain import log_terrain, racer_look
from playground.scene.theme import LIGHT
from playground.session import edits
from tests.ui.pixels import Shot


@pytest.fixture
def land(launch):
    ui = launch(edits.first_document().set("lab", "network").set("network.epochs", 60))
    ui.train(60)
    ui.click("Loss landscape")
    return ui


def whole(ui, view):
    view.finish()
    ui.ctx.wake()
    ui.settle()
    return view.trails


def test_the_map_sharpens_and_shows_the_path(land):
    mode = land.lab.landscape
    plane, plot = mode.survey.plane, mode.view.map
    assert mode.survey.losses.shape == (128, 128) and not land.lab.loss.isVisible()
    assert f"{plane.share:.0%} of the run's path" in mode.caption.text()
    shot = Shot(plot)
    assert shot.has(plot.pixel(0, 0), LIGHT.ink) and shot.has(plot.pixel(*plane.path[3]), LIGHT.accent)
    width = np.ptp(plot.x_axis.span)
    land.click("Zoom out")
    assert np.ptp(plot.x_axis.span) == approx(2 * width, rel=0.1)


@pytest.mark.parametrize("ends, text", [((1.5e8, 4e8), "2e8"), ((1234.56701, 1234.56729), "1234.56702")])
def test_the_colour_bar_names_its_levels_at_any_size(land, ends, text):
    scale = land.lab.landscape.view.scale
    levels = log_terrain(np.array([ends, ends]), (0, 1), (0, 1), LIGHT).levels
    scale.put([(0.5, own) for _, own in levels if own == text])
    assert Shot(scale).find(text, 11.5)


def test_clicks_in_the_diagram_pick_the_axes_until_the_mode_is_left(land):
    diagram, network, mode = land.lab.diagram, land.now.network, land.lab.landscape
    for weight in (Weight(0, 0, 0), Weight(1, 2, None)):
        land.click(diagram, diagram.plan.place(weight))
    assert mode.survey.plane.here == approx((network.weights[0][0, 0], network.biases[1][2]))
    assert "Only w₁₁⁽²⁾ and b₃⁽³⁾ change, with 43 other parameters" in mode.caption.text()
    assert not diagram.editor.isVisible()
    land.click("Leave the landscape")
    land.click(diagram, diagram.plan.place(Weight(0, 0, 0)))
    assert diagram.editor.isVisible() and mode.survey is None and land.lab.loss.isVisible()


def test_hovering_puts_that_networks_fit_on_the_canvas(land):
    mode, own = land.lab.landscape, land.now.network
    land.hover(mode.view.map, mode.view.map.pixel(-1, -1))
    there = own.with_flat(own.flat() - mode.survey.plane.axes.sum(axis=0))
    fit = land.board.layers["fit"][1][0]
    assert fit.y == approx(there.predict(fit.x)[:, 0])
    land.hover(mode.view.map, QPointF(1, 1))
    fit = land.board.layers["fit"][1][0]
    assert fit.y == approx(own.predict(fit.x)[:, 0])


def test_a_click_starts_the_race_and_the_rate_redraws_it(land):
    view, before = land.lab.landscape.view, land.now.network
    land.click(view.map, view.map.pixel(-1, 1))
    land.until(lambda: view.step >= 2)
    assert [*view.trails] == [*RACERS]
    assert all(trail[0, :2] == approx((-1, 1)) for trail in view.trails.values())
    first = whole(land, view)["sgd"][1, :2] - (-1, 1)
    land.type(land.find("Rate value", land.lab.landscape.race_card), "0.002")
    assert view.shown["sgd"][1, :2] - (-1, 1) == approx(first / 50)
    for name in ("sgd", "momentum"):
        assert Shot(view.map).has(
            view.map.pixel(*view.trails[name][-1, :2]), racer_look(name, LIGHT)[0], reach=4
        )
    low, high = land.lab.landscape.chart.y_axis.span
    assert all(low < trail[k, 2] < high for trail in view.trails.values() for k in (0, -1))
    land.click("Clear the race")
    assert not view.trails and np.array_equal(land.now.network.flat(), before.flat())


def test_a_start_that_the_map_has_left_behind_gives_way_to_the_runs_own(land):
    mode = land.lab.landscape
    land.click("Zoom out")
    land.click("Zoom out")
    land.click(mode.view.map, mode.view.map.area.topLeft() + QPointF(9, 9))
    assert mode.view.trails
    land.click("Zoom in")
    assert not mode.view.trails
    land.click("Race")
    assert mode.view.trails["sgd"][0, :2] == approx(mode.survey.plane.path[0])


def test_the_surface_turns_by_a_drag_and_takes_a_click(land):
    view, before = land.lab.landscape.view, land.document.walk
    land.click("Surface")
    picture = Shot(view.map).pixels
    land.drag(view.map, QPointF(100, 100), QPointF(160, 120))
    walk = land.document.walk
    assert (walk.bearing, walk.pitch, walk.launch) == (before.bearing + 30, before.pitch + 10, None)
    assert abs(Shot(view.map).pixels - picture).mean() > 3
    x, y, seen = view.map.relief.project(-1, 0.5)
    land.click(view.map, view.map.pixel(x, y))
    assert seen and whole(land, view)["adam"][0, :2] == approx((-1, 0.5), abs=0.06)


def test_the_map_follows_training_new_shapes_and_no_points(land):
    mode = land.lab.landscape
    land.click("Race")
    land.train(30)
    assert mode.survey.plane.network is land.now.network
    land.press("Left", land.find("Layers"))
    assert mode.survey.plane.network.sizes == (1, 6, 1) and "Press Play" in mode.caption.text()
    land.click("Clear points")
    assert mode.survey is None and not mode.view.trails
    land.press("Ctrl+Z")
    assert mode.survey is not None


def test_the_step_through_and_the_landscape_hand_over_the_diagram(land):
    diagram, weight = land.lab.diagram, Weight(1, 2, None)
    land.click("Step through backpropagation")
    land.click(diagram, diagram.plan.place(weight))
    assert (land.document.walk.inspect, land.document.walk.pair) == ("weight", ())
    land.click("Loss landscape")
    land.click(diagram, diagram.plan.place(weight))
    assert land.lab.landscape.survey.plane.pair[1] == weight


def test_the_map_of_f_has_the_race_and_the_surface(launch):
    ui = launch(edits.first_document().set("lab", "regression"))
    for name in ("Map of F", "Fit a straight line", "Race the optimisers", "Descend"):
        ui.click(name)
    page = ui.lab.inspector.pages["descent"]
    trails = whole(ui, page.view)
    assert [*trails] == [*RACERS]
    assert trails["adam"][1, :2] - trails["adam"][0, :2] == approx((trails.rates["adam"],) * 2)
    key = [entry.text for entry in page._legend.entries]
    assert (key[0], key[-1]) == (f"SGD {trails.rates['sgd']:.2g}", f"Adam {trails.rates['adam']:.2g}")
    assert page._legend.needed(page._legend.entries) <= page._legend.width()
    assert trails["momentum"][-1, :2] == approx(ui.lab.fit.coefficients, abs=0.01)
    ui.click(ui.find("Surface", page))
    x, y, _ = page.map.relief.project(*page.valley.land.optimum)
    ui.hover(page.map, page.map.pixel(x, y))
    assert page.view.place == approx(ui.lab.fit.coefficients, abs=0.2)
