"""Nothing covers, repeats or misnames something else, and nothing empty takes room."""

from itertools import chain, combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF

from playground.core.numbers import short
from playground.data.arrays import from_arrays
from playground.labs.network.unit_names import Unit
from playground.lessons.actions import perform
from playground.scene.theme import LIGHT as INK
from playground.session import edits
from tests.ui.pixels import Shot, near, rgb

PENGUINS = {"dataset": "penguins", "target": "body mass (g)", "lab": "regression"}


@pytest.fixture
def show(launch):
    return lambda setup, **options: launch(perform(edits.first_document(), setup), theme="light", **options)


def lesson(ui, title, step):
    ui.click("Lessons")
    ui.click(title)
    for _ in range(step):
        ui.press("PgDown")


def says(widget, text):
    return Shot(widget).find(text, 11.5, steady=False)


@pytest.mark.parametrize(("layers", "size"), [([2], (1366, 768)), ([3], (1366, 768)), ([2, 3], (1920, 1080))])
def test_each_weight_is_written_whole_on_its_own_edge(show, layers, size):
    ui = show({"preset": "xor", "layers": layers, "train": 40}, size=size)
    shot, plan, boxes = Shot(ui.lab.diagram), ui.lab.diagram.plan, []
    whole = shot.pixels
    for layer, weights in enumerate(ui.now.network.weights):
        for (j, i), weight in np.ndenumerate(weights):
            start, end = plan.tile(Unit(layer, i)), plan.tile(Unit(layer + 1, j))
            # A like number elsewhere must not be taken for it.
            shot.pixels = np.full_like(whole, 255)
            low, high = sorted(int(tile.center().y()) for tile in (start, end))
            part = np.s_[low - 10 : high + 10, int(start.right()) : int(end.left())]
            shot.pixels[part] = whole[part]
            at = next(filter(None, (shot.find(short(weight, 3), size) for size in (11, 10, 9))))
            share = (at.x() - start.right()) / (end.left() - start.right())
            assert at.y() == pytest.approx((1 - share) * start.center().y() + share * end.center().y(), abs=4)
            ui.hover(ui.lab.diagram, at)
            assert ui.lab.diagram.target == (layer, j, i)
            boxes.append(QRectF(at.x() - 20, at.y() - 7, 40, 14))
    assert not any(a.intersects(b) for a, b in combinations(chain(boxes, *plan.tiles), 2))


def test_the_units_of_a_wide_layer_are_parted_and_have_their_curves(show):
    rising, falling = [[0.5, 3]] * 12, [[-0.5, -3]] * 12
    setup = {"layers": [24], "network.scaling": False, "weights": [rising + falling, [[0] * 25]]}
    diagram = show(setup).lab.diagram
    shot, first, last = Shot(diagram), diagram.plan.tile(Unit(1, 0)), diagram.plan.tile(Unit(1, 23))
    assert shot.inked(first.center() + QPointF(2, 3), INK.positive, least=0.3)
    assert shot.inked(last.center() - QPointF(-2, 3), INK.negative, least=0.3)
    assert shot.has(QPointF(first.center().x(), first.bottom()), INK.card, reach=0, within=4)
    above, below = (first.center() + QPointF(3, way * 0.3 * first.height()) for way in (-1, 1))
    assert shot.around(above).mean(axis=1).min() < 140 < shot.around(below).mean(axis=1).min()
    assert shot.find("24×1", 10.5, steady=False)


def test_ghosts_names_stand_clear_of_the_points(show):
    setup = {
        "lab": "regression",
        "pin": True,
        "then": {"regression.degree": 3, "pin": True, "show": ["truth"]},
    }
    ui = show(setup)
    shot = Shot(ui.board)
    points = [ui.board.pixel(x, y) for x, y in zip(ui.data.x[:, 0], ui.data.y[:, 0], strict=True)]
    for name in ("true function", *(pin.label for pin in ui.document.sheet.pins)):
        at = shot.find(name, 12, bold=True)
        assert not any(map(QRectF(at.x() - 42, at.y() - 11, 84, 22).contains, points))


def test_rings_and_names_leave_the_middle_of_every_point_as_it_is(show):
    setup = {"preset": "xor", "test_share": 0, "layers": [], "train": 3, "pin": True}
    ui, bare = show(setup), show({**setup, "hide": ["mistakes", "pins"]})
    shot, plain = Shot(ui.board), Shot(bare.board)
    assert abs(shot.pixels - plain.pixels).max() > 50
    for at in (ui.board.pixel(*x) for x in ui.data.x):
        assert abs(shot.around(at) - plain.around(at)).max() < 12


def test_a_point_that_lies_on_the_surface_stands_out_from_it(launch):
    x = np.array([[-4, -4], [4, -4], [-4, 4], [4, 4], [3, 2.0]])
    document = edits.with_data(edits.first_document(), from_arrays(x, x.sum(axis=1))[0])
    ui = launch(perform(document, {"lab": "regression"}), theme="light")
    shot, at = Shot(ui.board), ui.board.pixel(3, 2)
    assert not shot.has(at + QPointF(14, 0), INK.card, within=30)
    assert shot.has(at + QPointF(7, 0), INK.card, within=8)
    assert shot.around(at, 6).sum(axis=1).min() < rgb(INK.muted).sum()


def test_score_shows_a_curves_residuals(show):
    ui = show({"preset": "eight_points", "layers": [], "network.scaling": False, "weights": [[[0.5, 1]]]})
    plot = ui.lab.inspector.pages["score"].plot
    shot = Shot(plot)
    for x, y in zip(range(1, 9), (1, 3, 2, 3, 4, 3, 5, 6), strict=True):
        assert shot.has(plot.pixel(x, y - (0.5 * x + 1)), INK.point)


def test_n_changes_the_seed_that_is_on_show(ui):
    points = ui.data
    ui.press("N")
    assert (ui.find("Seed").text(), ui.find("Sample").text()) == ("1", "0") and ui.data is points


def test_one_layer_is_resized_where_it_is_pointed_at(ui):
    diagram = ui.lab.diagram

    def offered():
        return [more.isVisible() for _, _, more in diagram.steppers]

    assert offered() == [False, False] and ui.find("Units value").text() == "4–6"
    ui.hover(diagram, diagram.plan.columns[1].box.center())
    assert offered() == [True, False]
    assert diagram.childAt(diagram.steppers[0][1].geometry().center()) is None
    ui.click("Remove a unit from hidden layer 1")
    ui.press("Right", diagram)
    ui.press("-", diagram)
    assert ui.now.network.sizes == (1, 4, 4, 1) and ui.find("Units value").text() == "4"


@pytest.mark.parametrize("setup", [{}, {"preset": "xor"}, {"kind": "images"}, {"lab": "regression"}])
def test_with_no_test_points_there_is_no_test_column(show, setup):
    ui = show({**setup, "test_share": 0})
    assert all(len(row) == 2 and row[1] not in ("test", "–") for row in ui.lab.figures.rows)
    assert not Shot(ui.lab.figures).find("test", 11.5)


def test_held_out_points_have_one_name_everywhere(show):
    ui = show({"train": 3, "pin": True, "view.tab": "compare", "show": ["validation"]})
    for widget in (ui.lab.canvas.legend, ui.lab.loss, ui.lab.inspector):
        assert says(widget, "validation") or Shot(widget).find("validation", 12, steady=False)
        assert not says(widget, "test")


def test_the_legend_speaks_of_extrapolation_only_beyond_the_margin(ui):
    assert says(ui.lab.canvas.legend, "training") and not says(ui.lab.canvas.legend, "extrapolated")
    ui.wheel(ui.board, ui.board.area.center(), -3)
    assert says(ui.lab.canvas.legend, "extrapolated")


def test_result_follows_the_controls_with_no_empty_strip(show):
    ui = show({}, size=(1920, 1080))
    last = ui.find("Start and stop")
    gap = ui.lab.figures.mapTo(ui.window, QPoint()).y() - last.mapTo(ui.window, last.rect().bottomLeft()).y()
    assert 0 < gap < 16
    lesson(ui, "Planes", 1)
    assert ui.lab.figures.mapTo(ui.lab.side, QPoint()).y() < 8


def test_a_side_with_nothing_in_it_is_gone_until_it_has_something(ui):
    lesson(ui, "Seeds and sweeps", 1)
    assert not ui.lab.side.isVisible()
    ui.press("PgUp")
    assert ui.lab.side.isVisible() and ui.find("Seed")


def test_a_colour_bar_has_a_knob_only_where_points_can_be_drawn(show):
    ui = show({"kind": "surface", "lab": "regression"})

    def knob():
        return (Shot(ui.lab.canvas.value).pixels[:, 60:260].sum(axis=2) < 150).any()

    assert knob()
    lesson(ui, "Planes", 1)
    assert not knob() and ui.find("Show").x() > ui.lab.canvas.width() - 160


def test_a_table_has_its_leave_one_out_score_under_result_and_in_compare(show):
    ui = show({**PENGUINS, "pin": True, "view.tab": "compare"})
    design, y = np.c_[np.ones(len(ui.data)), ui.data.x], ui.data.y[:, 0]
    rests = ~np.eye(len(y), dtype=bool)
    misses = [y[k] - design[k] @ np.linalg.lstsq(design[rest], y[rest])[0] for k, rest in enumerate(rests)]
    score, shot = 1 - np.mean(np.square(misses)) / y.var(), Shot(ui.lab.figures)
    heading = shot.find("validation", 11.5)
    assert shot.find("train", 11.5).x() < heading.x()
    assert near(shot.find(f"{score:.4f}", 13, bold=True), heading + QPointF(0, 44), 8)
    assert ui.lab.inspector.pages["compare"]._figures[1][1].value == f"{score:.3f}"


def test_only_a_formula_that_gives_a_network_can_be_made_trainable(show):
    ui = show({"lab": "approximation"})
    button = ui.find("Make it trainable")
    for formula in ("x^^2", "1/(x - 0.5)", "", "2x"):
        ui.type("Target formula", formula)
        assert button.isEnabled() == (formula == "2x") != ("no network" in button.toolTip())
