import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from playground.labs.network.portraits import matrix_picture
from playground.labs.network.unit_names import Unit, Weight
from playground.lessons.actions import perform
from playground.network.model import Network
from playground.network.training.run import Progress, Run
from playground.scene.theme import LIGHT
from playground.session import edits
from tests.ui.pixels import Shot


def drawn(plot, layer):
    return plot.layers.get(layer, (0, []))[1]


def aim(ui, target):
    return ui.lab.diagram, ui.lab.diagram.plan.place(target)


def stop_at(ui, epoch):
    if "Start and stop" not in ui.ctx.pointer.folds:
        ui.click("Start and stop")
    ui.type("Stop at", str(epoch))


def play_to_the_end(ui):
    ui.click("Play")
    ui.until(lambda: ui.session.run.progress.status != "ready")
    ui.settle()


def test_one_press_of_play_fits_the_first_screen(ui):
    first = ui.now.train_loss
    assert drawn(ui.board, "fit")
    ui.train(400)
    assert ui.now.train_loss < first / 30
    (curve,) = drawn(ui.board, "fit")
    np.testing.assert_allclose(curve.y, ui.now.network.predict(curve.x)[:, 0])
    assert float({row[0]: row[2] for row in ui.lab.figures.rows}["R²"]) > 0.95
    assert ui.ctx.resting and not ui.session.run.training


def test_a_drawn_curve_is_learnt(ui):
    ui.click("Clear points")
    ui.click("Freehand")
    ui.draw((-4, -2), (0, 3), (4, -2))
    first = ui.now.train_loss
    ui.train(300)
    assert ui.now.train_loss < first / 20
    assert ui.now.network.predict([0.0])[0, 0] > 2


@pytest.mark.parametrize("pace", ["End", "Left"])
def test_the_window_replays_the_headless_run_at_any_pace(ui, pace):
    stop_at(ui, 6)
    ui.press(pace, ui.find("Pace"))
    run = Run(ui.data, ui.document.sheet.network)
    run.advance(10)
    for _ in range(2):
        play_to_the_end(ui)
        np.testing.assert_array_equal(ui.now.network.flat(), run.progress().checkpoint.network.flat())
        ui.click("Reset")
        assert ui.now.epoch == 0
    start = ui.now.network.flat()
    ui.click("New seed")
    assert not np.array_equal(ui.now.network.flat(), start)


def test_live_changes_keep_the_function_and_are_marked(ui):
    ui.train(50)
    x, epoch = np.linspace(-5, 5, 9), ui.now.epoch
    before = ui.now.network.predict(x)
    ui.draw((5, 3.5))
    ui.choose("Optimiser", "Momentum")
    ui.type("Rate value", "0.004")
    assert ui.now.epoch == epoch and ui.document.sheet.network.learning_rate == 0.004
    np.testing.assert_allclose(ui.now.network.predict(x), before, atol=1e-9)
    assert [text for _, text in ui.session.run.progress.history.marks] == [
        "points",
        "Momentum, rate 0.02",
        "rate 0.004",
    ]


def test_steps_are_one_epoch_or_one_ringed_batch(ui):
    ui.click("Step one epoch")
    assert (ui.now.epoch, ui.now.position) == (1, 0)
    ui.press("Shift+S")
    assert (ui.now.epoch, ui.now.position) == (1, 16)
    assert len(drawn(ui.board, "batch")[0].x) == 16
    ui.press("S")
    assert (ui.now.epoch, ui.now.position) == (2, 0)


def test_divergence_pauses_on_finite_weights_and_says_what_to_try(ui):
    ui.choose("Activation", "Identity")
    ui.choose("Optimiser", "SGD")
    ui.type("Rate value", "50")
    play_to_the_end(ui)
    assert not ui.session.run.playing and np.isfinite(ui.now.network.flat()).all()
    assert "rate" in ui.status


def test_bad_numbers_are_refused_in_words(ui):
    before = ui.document
    for text in ("fast", "-1"):
        ui.type("Rate value", text)
        assert ui.document is before and ui.ctx.message_is_error
        assert ui.find("Rate value").hasFocus() and ui.find("Rate value").text() == text
    ui.press("Esc")
    assert ui.find("Rate value").text() == "0.01"


def test_undoing_a_new_unit_brings_the_trained_network_back(ui):
    ui.train(30)
    trained, epoch = ui.now.network.flat(), ui.now.epoch
    ui.hover(ui.lab.diagram, ui.lab.diagram.plan.columns[2].box.center())
    ui.click("Add a unit to hidden layer 2")
    ui.press("Right", ui.find("Layers"))
    assert ui.now.network.sizes == (1, 6, 5, 5, 1) and ui.now.epoch == 0
    ui.press("Ctrl+Z")
    ui.press("Ctrl+Z")
    assert ui.now.epoch == epoch
    np.testing.assert_array_equal(ui.now.network.flat(), trained)


def test_each_layer_has_its_own_activation_and_features_can_be_added(ui):
    ui.click("Each layer")
    ui.choose("Hidden layer 2 activation", "ReLU")
    ui.click("Inputs and output")
    ui.click("x²")
    ui.choose("Output", "Tanh")
    assert ui.now.network.activations == ("tanh", "relu", "tanh")
    assert ui.now.network.sizes[0] == 2


def test_a_hovered_unit_shows_on_the_canvas_and_a_click_switches_it_off(ui):
    ui.train(20)
    before = ui.now.network.predict([1.0])
    ui.hover(*aim(ui, Unit(2, 1)))
    assert drawn(ui.board, "unit") and not drawn(ui.board, "fit")
    ui.click(*aim(ui, Unit(2, 1)))
    assert ui.now.network.off == ((1, 1),) and ui.now.network.predict([1.0]) != before
    ui.click(*aim(ui, Unit(2, 1)))
    assert ui.now.network.predict([1.0]) == before


def test_weights_and_the_output_bias_are_edited_by_wheel_and_click(ui):
    ui.train(5)
    before, epoch = ui.now.network.weights[0][0, 0], ui.now.epoch
    ui.wheel(*aim(ui, Weight(0, 0, 0)), 1)
    assert ui.now.network.weights[0][0, 0] > before
    ui.click(*aim(ui, Weight(2, 0, None)))
    ui.type(ui.lab.diagram.editor, "2.5")
    assert ui.now.network.biases[2][0] == 2.5 and ui.now.epoch == epoch


def test_the_largest_network_is_shown_as_matrices_and_refuses_lm(ui):
    ui.type("Units value", "256")
    ui.type("Layers value", "12")
    assert all(ui.lab.diagram.plan.matrix(layer) for layer in range(13))
    box = ui.find("Optimiser")
    item = box.model().item(box.count() - 1)
    assert not item.isEnabled() and item.toolTip()
    ui.click("Step one epoch")
    assert ui.now.epoch == 1


def test_lm_rests_when_converged_and_follows_a_dragged_point(ui):
    ui.click("Eight points")
    ui.type("Units value", "16")
    ui.choose("Optimiser", "Levenberg–Marquardt")
    assert not ui.find("Rate").isEnabled() and ui.find("L2 penalty value").text() != "0"
    play_to_the_end(ui)
    ui.until(lambda: ui.ctx.resting)
    assert ui.session.run.playing and "follows" in ui.status
    ui.draw((3, 2), (3, 3), (3, 5))
    ui.until(lambda: ui.ctx.resting)
    assert ui.now.network.predict([3.0])[0, 0] == pytest.approx(5, abs=0.2)


def test_the_timeline_goes_back_and_forth_and_training_goes_on(ui):
    stop_at(ui, 200)
    ui.press("End", ui.find("Pace"))
    play_to_the_end(ui)
    final, loss = ui.now.network.flat(), ui.lab.loss

    def at(epoch):
        return QPointF(loss.plot.pixel(epoch, 1).x(), 8)

    ui.drag(loss.timeline, at(150), at(32))
    assert ui.now.epoch == 32 and ui.lab.diagram.shown.network is ui.now.network
    ui.drag(loss.timeline, at(200))
    assert ui.now.epoch == 200
    ui.drag(loss.timeline, at(64))
    play_to_the_end(ui)
    np.testing.assert_array_equal(ui.now.network.flat(), final)
    ui.click("Go to the lowest held-out loss")
    assert ui.now.test_loss == pytest.approx(np.min(ui.session.run.progress.history.test))
    assert "validation" in ui.status


def test_the_loss_chart_reads_out_and_switches_scale(ui):
    ui.train(20)
    plot = ui.lab.loss.plot
    ui.hover(plot, QPointF(plot.area.left() + 0.01, plot.area.center().y()))
    assert drawn(plot, "hover")[-1].text.startswith("epoch 0\ntrain")
    assert plot.y_axis.log
    ui.click("log")
    assert not plot.y_axis.log and plot.y_axis.span[0] == 0


def test_a_pinned_result_is_a_ghost_and_can_be_restored(ui):
    ui.train(40)
    trained = ui.now.network.flat()
    ui.click("Compare")
    ui.click("Pin this result")
    ui.choose("Activation", "ReLU")
    assert drawn(ui.board, "ghosts") and drawn(ui.lab.loss.plot, "ghosts")
    ui.click("Restore 1: network 6-4")
    np.testing.assert_array_equal(ui.now.network.flat(), trained)
    ui.click("Remove 1: network 6-4")
    assert not drawn(ui.board, "ghosts")


def test_classes_get_a_confusion_matrix_rings_and_a_probe(ui):
    ui.click("Classes")
    ui.click("Step one epoch")
    wrong = ui.now.network.predict(ui.data.x).argmax(axis=1) != ui.data.labels
    tables = ui.lab.inspector.pages["score"].confusion.tables
    assert sum(np.sum(table) - np.trace(table) for table in tables.values()) == wrong.sum() > 0
    assert len(drawn(ui.board, "mistakes")[0].x) == wrong.sum()
    ui.hover(ui.board, ui.board.pixel(0, 0))
    shares = [float(line.split("%")[0]) for line in drawn(ui.board, "probe")[0].text.splitlines()]
    assert shares == pytest.approx(100 * ui.now.network.predict([[0, 0]])[0], abs=0.1)
    ui.pick(ui.lab.canvas.show_menu, "Hard class regions")
    assert len(np.unique(drawn(ui.board, "field")[0].pixels)) == 2


def test_gradients_and_hidden_space_follow_the_run(ui):
    ui.train(20)
    ui.click("Gradients")
    assert len(drawn(ui.lab.inspector.pages["gradients"].plot, "gradients")) == 2 * 3
    ui.click("Hidden")
    ui.choose("Upwards", "unit 3")
    dots = drawn(ui.lab.inspector.pages["hidden"].plot, "warp")[1]
    np.testing.assert_allclose(dots.y, ui.now.network.layer_outputs(ui.data.training.x)[1][2][2])


def test_units_that_a_penalty_has_silenced_are_pale_and_passed_over(launch):
    weights = [[[1e-6], [1], [-1]], [[1e-6, 1, 1]]]
    start = Progress.of(Network.from_weights(weights, [[1e-6, 0, 0], [90]], ["relu", "identity"]))
    document = edits.with_every_layer(edits.with_depth(edits.first_document(), 1), units=3, activation="relu")
    ui = launch(document.set("network.scaling", False).restarted(start).set("view.tab", "hidden"))
    shot, plan = Shot(ui.lab.diagram), ui.lab.diagram.plan
    corners = [plan.tile(Unit(1, j)).bottomRight() - QPointF(3, 2) for j in (0, 1)]
    assert shot.has(corners[0], LIGHT.card, reach=0) and shot.has(corners[1], LIGHT.positive, 0.36)
    assert [ui.find(name).currentText() for name in ("Across", "Upwards")] == ["unit 2", "unit 3"]


def test_a_large_bias_does_not_blank_the_picture_of_the_weights():
    pixels = matrix_picture(np.array([[0.01, -0.01]]), np.array([5.0]), LIGHT, (50, 50))
    inks = [f"#{pixel & 0xFFFFFF:06x}" for pixel in pixels[0]]
    assert inks == [LIGHT.positive, LIGHT.negative, LIGHT.positive]


def test_no_curve_runs_through_the_name_of_a_pinned_loss(ui):
    stop_at(ui, 30)
    play_to_the_end(ui)
    ui.click("Compare")
    ui.click("Pin this result")
    assert Shot(ui.lab.loss.pin_key).find("pin 1: network 6-4", 11.5, steady=False)


def test_saturated_units_are_flagged(ui):
    ui.click(*aim(ui, Weight(0, 2, None)))
    ui.type(ui.lab.diagram.editor, "40")
    assert ui.lab.diagram.shown.ailments[1].tolist() == ["", "", "saturated", "", "", ""]


def test_the_diagram_works_by_keyboard(ui):
    diagram = ui.lab.diagram
    diagram.setFocus()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(diagram, key)
    ui.settle()
    assert ui.now.network.off == ((0, 1),)


def test_deleting_every_point_in_mid_run_waits_for_more(ui):
    ui.click("Play")
    ui.click("Clear points")
    ui.until(lambda: ui.ctx.resting)
    assert "point" in ui.status
    ui.draw((1, 2))
    ui.until(lambda: ui.now.train_loss is not None and ui.now.train_loss < 1e-3)
    assert ui.now.network.predict([1.0])[0, 0] == pytest.approx(2, abs=0.1)


def test_the_gradients_reach_the_epoch_of_a_pause(launch):
    ui = launch(perform(edits.first_document(), {"train": 73, "view.tab": "gradients"}))
    history = ui.session.run.progress.history
    dots = drawn(ui.lab.inspector.pages["gradients"].plot, "gradients")[1::2]
    assert history.gradient_epochs[-1] < 73 and [mark.x[0] for mark in dots] == [73] * 3
    anew = Run(ui.data, ui.document.sheet.network, Progress.of(ui.now.network)).progress().history
    assert [mark.y[0] for mark in dots] == pytest.approx(anew.gradients[0])


def test_within_an_epoch_the_loss_curve_reaches_its_dot(ui):
    for key in ("S", "S", "Shift+S"):
        ui.press(key, ui.window)
    _, curve, dot = ui.lab.loss.plot.marks("curves")
    assert (curve.x[-1], curve.y[-1]) == (dot.x, dot.y) == (2 + 16 / 60, ui.now.train_loss)
