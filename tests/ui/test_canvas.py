import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt

from playground.data.arrays import from_arrays
from playground.lessons.actions import perform
from playground.session.edits import first_document, with_axes, with_data
from tests.ui.driver import LEFT


def test_a_click_places_a_point_and_undo_takes_it_back(ui):
    before = ui.data
    ui.draw((-1.5, 3.0))
    assert len(ui.data) == len(before) + 1
    assert (ui.data.x[-1, 0], ui.data.y[-1, 0]) == pytest.approx((-1.5, 3.0), abs=0.03)
    assert not ui.data.test[-1]
    np.testing.assert_array_equal(ui.data.test[:-1], before.test)
    ui.press("Ctrl+Z")
    assert ui.data is before
    ui.press("Ctrl+Y")
    assert len(ui.data) == len(before) + 1


@pytest.mark.parametrize("tool", ["Brush", "Freehand"])
def test_a_stroke_of_many_points_is_one_undo_step(ui, tool):
    before = ui.data
    ui.click(tool)
    ui.draw((-4, -3), (-2, 0), (0, 1), (3, 3))
    assert len(ui.data) > len(before) + 20
    ui.press("Ctrl+Z")
    assert ui.data is before


def test_dragging_moves_one_point_and_erasing_removes_it(ui):
    ui.click("Eight points")
    ui.draw((3, 2), (3, 4), (3.5, 5.5))
    assert len(ui.data) == 8
    assert (ui.data.x[2, 0], ui.data.y[2, 0]) == pytest.approx((3.5, 5.5), abs=0.03)
    ui.press("E")
    ui.draw((3.5, 5.5))
    assert ui.data.x[:, 0].tolist() == [1, 2, 4, 5, 6, 7, 8]


def test_snapped_test_points_are_round_and_held_out(ui):
    ui.click("Clear points")
    ui.click("Snap to grid")
    ui.click("Draw test points")
    ui.draw((2.1, -0.9))
    assert (ui.data.x.tolist(), ui.data.y.tolist(), ui.data.test.tolist()) == ([[2]], [[-1]], [True])


def test_pan_and_zoom_are_not_undo_steps_and_clear_reaches_off_screen(ui):
    home, centre = ui.document.sheet.frame, ui.board.area.center()
    ui.wheel(ui.board, centre, 10)
    ui.drag(ui.board, centre, centre + QPointF(80, 0), button=Qt.MouseButton.RightButton)
    frame = ui.document.sheet.frame
    assert np.ptp(frame.x) < np.ptp(home.x) / 2 and sum(frame.x) < sum(home.x)
    assert not ui.session.done
    ui.press("F")
    assert ui.document.sheet.frame == home
    ui.wheel(ui.board, centre, 10)
    ui.click("Clear points")
    assert len(ui.data) == 0 and "point" in ui.status


def test_any_axis_range_can_be_typed(ui):
    ui.lab.canvas.axes_menu.popup(ui.window.pos())
    ui.settle()
    ui.type("Left", "1e200")
    ui.type("Right", "3e200")
    ui.lab.canvas.axes_menu.hide()
    ui.draw((2e200, 0))
    assert ui.data.x[-1, 0] == pytest.approx(2e200, rel=0.01)


def test_a_box_selects_points_and_delete_removes_them(ui):
    ui.click("Eight points")
    ui.click("Select and move")
    ui.draw((4.5, 2.5), (6.5, 4.5))
    ui.press("Delete", ui.board)
    assert ui.data.x[:, 0].tolist() == [1, 2, 3, 4, 7, 8]


def test_classes_are_added_and_drawn(ui):
    ui.click("Classes")
    ui.click("Add a class")
    ui.click("Brush")
    ui.draw((0, 0), (1, 1))
    assert ui.data.classes == ("A", "B", "C") and ui.data.labels[-1] == 2
    assert ui.now.network.sizes[-1] == 3


def test_the_value_brush_paints_the_chosen_value(ui):
    ui.click("Surface")
    scale = ui.find("Value to paint")
    ui.click(scale, QPointF(1, 10))
    ui.click("Brush")
    ui.draw((0, 0), (1, 1))
    assert ui.data.y[-1, 0] == pytest.approx(ui.document.sheet.frame.colours[0], rel=1e-3)


def test_switching_kind_and_back_loses_nothing(ui):
    ui.draw((0, 3))
    ui.train(20)
    data, weights = ui.data, ui.now.network.flat()
    ui.click("Classes")
    ui.train(3)
    ui.click("Curve")
    assert ui.data is data
    np.testing.assert_array_equal(ui.now.network.flat(), weights)


def opened(launch, x, y, lab="network"):
    return launch(
        with_data(first_document().set("lab", lab), from_arrays(x, y)[0]).set(
            "approximation.target", "points"
        )
    )


@pytest.mark.parametrize("snaps", [False, True])
@pytest.mark.parametrize("axis", [0, 1])
def test_a_drag_along_one_axis_changes_nothing_else(launch, axis, snaps):
    x = np.random.default_rng(0).normal(size=(5, 3))
    ui = opened(launch, x, x.sum(axis=1))
    ui.ctx.point(snaps=snaps)
    # Pressed off the point's middle, and with a slip sideways.
    start, way = ui.board.pixel(*x[0, :2]) + QPointF(3, 2), [QPointF(40, 2), QPointF(2, 40)][axis]
    ui.drag(ui.board, start, start + way / 2, start + way)
    assert np.argwhere(ui.data.x != x).tolist() == [[0, axis]]
    np.testing.assert_array_equal(ui.data.y[:, 0], x.sum(axis=1))


@pytest.mark.parametrize("lab", ["regression", "network", "approximation"])
def test_a_table_gains_a_point_by_a_double_click_alone(launch, lab):
    x = np.array([1.23456789, 2.3456789, 3.456789, 9.87654321])
    ui = opened(launch, x, x, lab)
    before, at = ui.data, ui.board.pixel(6.5, 6.5)
    for tool in ("brush", "curve", "point"):
        ui.ctx.point(tool=tool)
        ui.click(ui.board, at)
        assert ui.data is before and "Double-click" in ui.status
    ui.send(ui.board, QEvent.Type.MouseButtonDblClick, at, LEFT, LEFT)
    ui.send(ui.board, QEvent.Type.MouseButtonRelease, at, LEFT)
    ui.settle()
    assert ui.data.drawn.tolist() == [False] * 4 + [True]
    ui.draw((x[1], x[1]), (x[1], 4), (x[1], 5))
    assert ui.data.x[1, 0] == x[1] and ui.data.y[1, 0] == pytest.approx(5, abs=0.05)


@pytest.mark.parametrize("lab", ["network", "approximation"])
def test_a_drag_ends_when_the_page_is_built_again(launch, lab):
    ui = opened(launch, [1, 2, 3, 9], [1, 3, 2, 5], lab)
    before, at = ui.data, ui.board.pixel(2, 3)
    ui.send(ui.board, QEvent.Type.MouseButtonPress, at, LEFT, LEFT)
    ui.send(ui.board, QEvent.Type.MouseMove, at + QPointF(0, 30), held=LEFT)
    assert ui.ctx.pointer.dragging
    ui.press("F5")
    assert not ui.ctx.pointer.dragging and ui.data.y[1, 0] < 3
    ui.press("Ctrl+Z")
    assert ui.data is before


def test_a_pin_is_drawn_only_for_its_own_target(launch):
    document = with_data(first_document(), from_arrays([1, 2, 3], [[1, 9], [2, 7], [3, 8]])[0])
    ui = launch(perform(document, {"lab": "regression", "pin": True}))
    assert ui.board.layers["ghosts"][1]
    ui.ctx.edit("", with_axes, "target", 1)
    ui.settle()
    assert not ui.board.layers["ghosts"][1]
