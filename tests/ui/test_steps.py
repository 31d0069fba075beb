import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication, QPainter

from playground.core.working import Algebra, Matrix
from playground.data.arrays import from_arrays
from playground.data.dataset import Dataset
from playground.labs.network.unit_names import Unit, Weight
from playground.network.model import Network
from playground.network.settings import Layer, NetworkSettings
from playground.network.training.run import Progress
from playground.session import edits

STEPS = "Step through backpropagation"


def text_of(worked):
    def words(part):
        if isinstance(part, Matrix):
            return "[" + "; ".join(map(" ".join, part.cells)) + "]"
        return part.latex if isinstance(part, Algebra) else part if isinstance(part, str) else part.text

    return "\n".join(" ".join(map(words, line)) for line in worked.maths.lines)


def working(ui):
    return text_of(ui.lab.steps.card.working)


def closeup(ui):
    return text_of(ui.lab.steps.closeup.working)


def click_on(ui, target):
    ui.click(ui.lab.diagram, ui.lab.diagram.plan.place(target))


def one_point(network, x, d, **settings):
    document = edits.cleared(edits.first_document())
    document = document.set("data", document.data.added(np.array([[x]]), np.array([[d]])))
    document = document.restarted(Progress.of(network), network=NetworkSettings(scaling=False, **settings))
    return document.set("view.mode", "steps").set("walk.digits", 10)


def test_the_worked_example_shows_its_values_step_by_step(ui):
    ui.click(STEPS)
    ui.click("Worked example")
    ui.click("Matrix")
    ui.pick(ui.lab.steps.card.digits_menu, "10 digits")
    for expected in (
        "[1 2]",
        "[0.5 −0.25; 1 0.5] [1; 2] + [0; −1] = [0; 1]",
        "[0; 0.761594156]",
        "[−0.761594156; 0.880797078; 0.07119561697]",
        "[0.1181022807; 0.6102948913; 0.2716028279]",
        "= 2.136204244",
        "[−0.8818977193; 0.6102948913; 0.2716028279]",
        "[−1.119144458; 0.5840781757]",
        "[0 0.761594156] = [0 −0.67164814",
        "[−1.119144458 −2.238288916; 0.5840781757 1.168156351]",
        "no dropout or penalty",
    ):
        assert expected in working(ui)
        ui.press("Right")
    ui.press("Left")
    assert ui.lab.steps.card.title.value == "Gradients of layer 2  (10/11)"
    ui.click("Why?")
    assert "only through the one sum" in working(ui)
    for entry, start in (("As Markdown", "# Back"), ("As LaTeX", r"\begingroup")):
        ui.pick(ui.lab.steps.card.copy_menu, entry)
        assert QGuiApplication.clipboard().text().startswith(start)
        assert "2.136204244" in QGuiApplication.clipboard().text()


def test_undo_brings_back_the_work_that_the_example_replaced(ui):
    ui.click("Classes")
    ui.train(2)
    data, weights = ui.data, ui.now.network.flat()
    ui.click(STEPS)
    ui.click("Worked example")
    ui.press("Ctrl+Z")
    assert ui.data is data
    np.testing.assert_array_equal(ui.now.network.flat(), weights)


def test_a_tanh_output_has_its_slope_in_the_delta(launch):
    ui = launch(one_point(Network.from_weights([[[1]]], [[0]], ["tanh"]), 1, 0.5, layers=(), output="tanh"))
    track = ui.lab.steps.card.track
    ui.click(track, track.segments()[4].center())
    assert "(0.761594156 − 0.5)·0.4199743416 = 0.1098628334" in working(ui)


def test_entering_pauses_and_a_click_picks_a_point_without_editing(ui):
    ui.click("Play")
    ui.click(STEPS)
    assert not ui.session.run.playing
    data, frame = ui.data, ui.document.sheet.frame
    ui.draw((data.x[30, 0], data.y[30, 0]))
    assert ui.document.walk.point == 30
    ui.draw((-1.5, 3.5), (-1.0, 3.5))
    ui.press(">")
    assert "Point 32:" in working(ui)
    ui.press("Right")
    assert (ui.data, ui.document.sheet.frame, ui.document.walk.stage) == (data, frame, "sum")
    ui.type("Point to follow", "999")
    assert "no point 999" in ui.status
    ui.press("Esc")
    assert (ui.find("Point to follow").text(), ui.document.view.mode) == ("32", "steps")
    ui.press("Esc")
    ui.draw((-1.5, 3.5))
    assert len(ui.data) == len(data) + 1
    assert not ui.board.layers["followed"][1]


def test_clicks_on_the_diagram_inspect_and_change_nothing(ui):
    ui.click(STEPS)
    ui.click("Worked example")
    steps = len(ui.session.done)
    click_on(ui, Unit(1, 1))
    assert "f = 0.7616, f′ = 0.42" in closeup(ui)
    click_on(ui, Weight(0, 0, 1))
    assert closeup(ui).count("= −2.23829") == 2
    ui.wheel(ui.lab.diagram, ui.lab.diagram.plan.place(Weight(0, 0, 1)), 1)
    assert len(ui.session.done) == steps
    assert not ui.lab.diagram.editor.isVisible()
    ui.click("Leave the step-through")
    click_on(ui, Unit(1, 1))
    assert ui.document.sheet.network.off == ((0, 1),)


def test_a_kink_is_flagged(launch):
    network = Network.from_weights([[[1]], [[1]]], [[-1], [0]], ["relu", "identity"])
    ui = launch(one_point(network, 1, 2, layers=(Layer(1, "relu"),)))
    click_on(ui, Weight(0, 0, 0))
    assert "kink" in closeup(ui)


def test_applying_the_update_is_one_plain_step_that_undo_takes_back(ui):
    ui.click(STEPS)
    ui.click("Worked example")
    ui.ctx.set("network.l2", 0.5)
    ui.press("End")
    ui.type("Rate of this update", "0.5")
    assert ui.board.layers["update"][1]
    before = ui.now.network.weights[0]
    ui.click("Apply update")
    gradient = np.array([[-1.1191444580, -2.2382889159], [0.5840781757, 1.1681563515]])
    np.testing.assert_allclose(ui.now.network.weights[0], before - 0.5 * gradient, atol=1e-9)
    assert "from 2.1362 to 0." in ui.status
    ui.press("Ctrl+Z")
    np.testing.assert_array_equal(ui.now.network.weights[0], before)


def test_with_no_points_it_says_so_and_a_click_places_one(ui):
    ui.click(STEPS)
    ui.click("Clear points")
    for key in ("Right", "Down", ">", "End"):
        ui.press(key)
    assert "no point to follow" in working(ui)
    ui.draw((1, 1))
    assert "SGD" in working(ui)


def test_it_follows_a_change_of_shape_data_and_theme(ui):
    ui.click(STEPS)
    click_on(ui, Unit(2, 3))
    ui.press("Left", ui.find("Layers"))
    assert "layer 3" in ui.lab.steps.card.title.value
    ui.click("Classes")
    ui.press("Ctrl+D")
    ui.press("Right")
    assert ui.document.walk.stage == "activate"


@pytest.mark.parametrize("form", ["unit", "matrix"])
def test_the_largest_network_fits_the_card(launch, form):
    document = edits.with_layers(edits.first_document(), [Layer(256)] * 12)
    ui = launch(document.set("view.mode", "steps").set("walk.form", form).set("walk.stage", "sum"))
    ui.click(ui.lab.diagram, ui.lab.diagram.plan.place(Unit(6, 100)))
    assert (ui.document.walk.layer, ui.document.walk.unit) == (6, 100)
    worked = ui.lab.steps.card.working
    assert worked.maths.minimumWidth() <= worked.width()
    assert working(ui).count("·") == 256 if form == "unit" else "⋱" in working(ui)


def test_the_boxes_of_inputs_and_outputs_keep_off_the_matrices(launch, monkeypatch):
    rng = np.random.default_rng(0)
    names = ("CO₂", "T", "light", "C₃ wheat", "C₄ maize", "other plants")
    data = Dataset(rng.normal(0.3, 1, (20, 6)), rng.normal(size=(20, 1)), np.zeros(20, bool), names, ("A",))
    document = edits.with_data(edits.first_document(), data).with_sheet(automatic="")
    ui = launch(edits.with_layers(document, [Layer(32, "gelu")] * 2).set("lab", "network"))
    ui.click(STEPS)
    diagram, boxes = ui.lab.diagram, []
    for key in ("Home", "End"):
        ui.press(key)
        with monkeypatch.context() as patch:
            patch.setattr(QPainter, "drawRoundedRect", lambda _, box, *radii: boxes.append(box))
            diagram.grab()
    plan = diagram.plan
    assert max(box.width() for box in boxes) > plan.columns[0].side + 5
    for layer in (0, 2):
        assert plan.matrix(layer) and not [*filter(plan.gap(layer).adjusted(1, 0, -1, 0).intersects, boxes)]


def test_a_tables_pass_names_its_classes_and_says_while_its_network_may_change(launch):
    x = np.random.default_rng(0).normal(size=(40, 2))
    data = from_arrays(x, np.where(x[:, 0] > 0, "cat", "dog"), classify=True)[0]
    ui = launch(edits.with_data(edits.first_document(), data).set("view.mode", "steps"))
    ui.press("End", ui.window)
    assert ui.find("Network diagram").written_names().outputs == [("cat",), ("dog",)]
    note = ui.lab.steps.card.unsettled
    assert not note.isVisible()
    ui.ctx.set("network.seed", 1)
    ui.until(note.isVisible)
    ui.until(lambda: ui.ctx.resting)
    assert not note.isVisible()
