import numpy as np
import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QScrollBar,
    QWidget,
)

from playground.data.arrays import from_arrays
from playground.scene.theme import DARK
from playground.session import edits
from playground.session.edits import first_document
from playground.ui.app import errors_shown
from playground.ui.files.drafts import data_folder

LABS = ["Regression", "Network", "Approximation"]


def on_show(ui, kinds):
    return [each for each in ui.window.findChildren(QWidget) if isinstance(each, kinds) and each.isVisible()]


@pytest.mark.parametrize("lab", LABS)
def test_every_control_has_a_name_and_takes_the_keyboard(ui, lab):
    ui.click(lab)
    ui.ctx.point(folds=frozenset(each.text() for each in on_show(ui, QAbstractButton)))
    ui.settle()
    controls = [
        c
        for c in on_show(ui, (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit))
        if not isinstance(c, QScrollBar)
    ]
    assert len(controls) > 25
    assert [
        c for c in controls if not c.accessibleName() or not c.focusPolicy() & Qt.FocusPolicy.TabFocus
    ] == []


@pytest.mark.parametrize("lab", LABS)
def test_the_dark_theme_reaches_the_whole_lab_and_keeps_the_work(ui, lab):
    ui.draw((0, 3))
    ui.click(lab)
    document = ui.document
    ui.press("Ctrl+D")
    picture = ui.window.grab().toImage()
    lightness = [picture.pixelColor(x, y).lightness() for x in range(0, 1366, 9) for y in range(0, 768, 9)]
    assert ui.document is document and ui.ctx.theme == DARK
    assert np.mean(np.array(lightness) > 200) < 0.03


def test_presentation_mode_is_larger_and_keeps_only_the_essentials(ui):
    ui.press("F5")
    assert ui.window.isFullScreen() and ui.ctx.theme.zoom > 1.1
    names = {each.accessibleName() for each in on_show(ui, QWidget)}
    assert {"Play", "Rate", "Activation"} <= names and not {"Batch", "Noise"} & names
    ui.press("H")
    assert not ui.board.layers["fit"][1]
    ui.press("H")
    assert ui.board.layers["fit"][1]
    ui.press("Esc")
    assert not ui.window.isFullScreen() and ui.ctx.theme.zoom == 1


def test_a_panel_fills_the_stage_and_hidden_views_ask_nothing(ui):
    width, shown = ui.board.width(), ui.lab.diagram.shown
    ui.click("Maximise Canvas")
    ui.train(3)
    assert ui.board.width() > 1.7 * width and ui.lab.diagram.shown is shown
    ui.press("Esc")
    assert ui.lab.diagram.shown.network is ui.now.network


def test_classes_in_the_regression_lab_get_a_reason_and_a_way_on(ui):
    ui.click("Classes")
    ui.click("Regression")
    assert "no hidden layer" in ui.window.page.labs.reason.text()
    ui.click(ui.window.page.labs.way_on)
    assert ui.document.lab == "network" and ui.now.network.sizes == (2, 2)


def test_the_sheet_lists_the_shortcuts(ui):
    ui.press("F1")
    texts = [each.text().strip() for each in ui.window.findChild(QDialog).findChildren(QLabel)]
    assert texts[texts.index("Play or pause") + 1] == "Space" and "Ctrl+S" in texts


def test_a_regression_is_not_greeted_as_a_network(launch, tmp_path):
    settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
    ui = launch(first_document().set("kind", "curve").set("lab", "regression"), settings=settings)
    assert ui.status == ui.lab.sentence()[0] and "Play" not in ui.status


def test_the_hint_shows_once_and_choices_are_remembered(launch, tmp_path):
    settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
    first = launch(settings=settings)
    assert first.status.startswith("New here?")
    first.click("Line")
    assert not first.status.startswith("New here?")
    first.click("Each layer")
    first.press("Ctrl+D")
    first.press("Ctrl+=")
    first.window.shut_down(keep=False)
    second = launch(settings=settings)
    assert not second.status.startswith("New here?") and "Each layer" in second.ctx.pointer.folds
    assert (second.ctx.theme.name, second.ctx.theme.zoom) == ("dark", 1.15)


def test_an_unexpected_error_is_named_and_logged_and_the_work_stays(ui):
    ui.draw((0, 3))
    data = ui.data
    with errors_shown(ui.window):
        ui.ctx.query(print).ask(divmod, 1, 0)
        ui.ctx.wake()
        ui.settle()
    assert "your work is kept" in ui.status and ui.data is data
    assert "ZeroDivisionError" in (data_folder() / "errors.log").read_text(encoding="utf-8")
    ui.train(2)
    assert ui.now.epoch >= 2


def test_real_data_and_a_typed_formula_are_one_choice_away(ui):
    ui.choose("Real", next(t for t in map(ui.find("Real").itemText, range(9)) if "enguin" in t))
    ui.train(150)
    assert np.mean(ui.now.network.predict(ui.data.x).argmax(axis=1) == ui.data.labels) >= 0.94
    ui.click("Curve")
    ui.type("Generate points from", "3x+1")
    assert np.polyfit(ui.data.x[:, 0], ui.data.y[:, 0], 1) == pytest.approx([3, 1], abs=0.3)
    assert ui.board.layers["ghost labels"][1][0].text == "true function"


def test_a_table_with_many_inputs_and_targets_shows_a_chosen_slice(ui):
    x = np.random.default_rng(0).normal(size=(80, 4))
    ui.ctx.edit("open", edits.with_data, from_arrays(x, np.column_stack([x.sum(axis=1), x[:, 3]]))[0])
    ui.settle()
    ui.train(100)
    menu = ui.lab.canvas.axes_menu
    menu.popup(ui.window.pos())
    ui.settle()
    ui.choose(ui.find("Across", menu), "x₄")
    ui.choose(ui.find("Target", menu), "y₂")
    ui.choose(ui.find("Upwards", menu), "y₂ (the target)")
    menu.hide()
    (curve,) = ui.board.layers["fit"][1]
    assert np.polyfit(curve.x, curve.y, 1)[0] == pytest.approx(1, abs=0.15)
    assert ui.lab.inspector.pages["score"].plot.layers["points"][1]
