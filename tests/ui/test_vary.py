import csv

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QApplication

import playground
from playground.data.arrays import from_arrays
from playground.files import datasets, project
from playground.files.tables import read_text, select
from playground.labs.network.sweep_fits import run_inks
from playground.network.training.run import Run
from playground.regression.solve import solve
from playground.scene.marks import Band, Label, Line
from playground.scene.theme import LIGHT
from playground.session import edits, variation
from playground.session.pace import FULL_PACE
from playground.session.session import ALL_AGAIN
from playground.session.sweeps import Plan, Varied
from playground.ui.files.figures.captions import legend
from playground.ui.files.recording import Recording
from playground.ui.labs.network.loss import LossCard
from playground.ui.widgets.vary import VaryButton
from tests.ui.pixels import Shot, near


def fans(ui):
    return [each.accessibleName() for each in ui.window.findChildren(VaryButton) if each.isVisible()]


def fan_out(ui, title):
    """Point at a setting's row and click its fan. The runs are then paused, and back at their start."""
    row = ui.find(title).parentWidget()
    QApplication.sendEvent(row, QEnterEvent(QPointF(), QPointF(), QPointF()))
    ui.click(f"Vary {title.lower()}")
    QApplication.sendEvent(row, QEvent(QEvent.Type.Leave))
    ui.click("Reset")
    return ui.lab.sweep


def train_to(ui, epoch):
    ui.ctx.set("network.epochs", epoch)
    ui.press("End", ui.find("Pace"))
    ui.click("Play")
    ui.until(lambda: ui.ctx.resting)
    assert ui.session.runs.epoch == epoch
    return ui.session.runs


def alone(data, settings):
    run = Run(data, settings)
    run.advance(np.inf)
    return run.progress().checkpoint


def export(ui, title, path, monkeypatch):
    files = ui.window.files
    monkeypatch.setattr(files.dialogs, "ask_to_save", lambda title, stem, kinds, chosen: chosen(path))
    files.exporting.fill(files.export_menu)
    ui.pick(files.export_menu, title)
    if path.suffix == ".gif":
        ui.click("Record…")
    ui.until(path.exists)


def test_the_fan_shows_only_on_a_row_in_use_and_sets_the_runs_going(ui):
    assert not fans(ui)
    ui.find("Rate").setFocus()
    assert fans(ui) == ["Vary rate"]
    ui.press("Tab")
    ui.press("Tab")
    assert QApplication.focusWidget().accessibleName() == "Vary rate"
    ui.press("Return")
    ui.until(lambda: ui.session.runs and ui.session.runs.epoch)
    assert ui.session.run.playing and not ui.lab.canvas.isVisible() and not ui.find("Rate").isEnabled()
    ui.click("Stop varying")
    assert ui.lab.canvas.isVisible() and not ui.session.run.playing and ui.now.epoch == 0


def test_the_wall_paints_each_fit_under_its_name(ui):
    wall = fan_out(ui, "Rate").wall
    ui.type("First values", "0.03 0.001")
    runs, frame, shot = train_to(ui, 30), ui.document.sheet.frame, Shot(wall)
    inks = LIGHT.classes[2], LIGHT.classes[1]
    for box, rate, ink in zip(wall.boxes, (0.001, 0.03), inks, strict=True):
        network = alone(ui.data, ui.document.set("network.learning_rate", rate).sheet.network).network
        for share in (0.2, 0.5, 0.7):
            y = network.predict([frame.x[0] + share * np.ptp(frame.x)])[0, 0]
            at = QPointF(
                box.left() + share * box.width(),
                box.bottom() - (y - frame.y[0]) / np.ptp(frame.y) * box.height(),
            )
            assert shot.inked(at, ink, 2)
        assert near(shot.find(f"rate {rate}", 12, bold=True, steady=False), box.topLeft(), 50)
    assert len(runs.each) == 2


def test_a_click_goes_on_with_a_run_and_undo_brings_the_wall_back(ui):
    wall = fan_out(ui, "Units").wall
    runs = train_to(ui, 6)
    ui.hover(wall, wall.boxes[2].center())
    assert ui.status.startswith("3 units (2 layers of 3 units, 22 parameters)")
    ui.click(wall, wall.boxes[2].center())
    assert not wall.isVisible() and ui.now.epoch == 6 and ui.session.repeatable
    ui.ctx.set("network.epochs", 9)
    for _ in range(3):
        ui.click("Step one epoch")
    np.testing.assert_allclose(
        ui.now.network.flat(), alone(ui.data, ui.document.sheet.network).network.flat(), 1e-8
    )
    ui.press("Ctrl+Z")
    ui.press("Ctrl+Z")
    assert wall.isVisible() and ui.session.runs.epoch == 6
    np.testing.assert_array_equal(
        *(each.each[5].checkpoint.network.flat() for each in (runs, ui.session.runs))
    )


def test_keys_choose_a_run(ui):
    wall = fan_out(ui, "Batch").wall
    for key in ("Right", "Right", "Return"):
        ui.press(key, wall)
    assert ui.document.sheet.sweep is None and ui.document.sheet.network.batch_size == 4


def test_a_change_begins_the_runs_again_and_can_be_undone(ui):
    fan_out(ui, "Batch")
    ui.click("Step one epoch")
    ui.click("Step one epoch")
    assert ui.window.page.bar.epoch.value == "2"
    for change in (
        lambda: ui.type("Rate value", "0.1"),
        lambda: ui.click("Reset"),
        lambda: ui.click("Classes"),
    ):
        change()
        assert not ui.session.runs or ui.session.runs.epoch == 0
        ui.press("Ctrl+Z")
        assert ui.session.runs.epoch == 2
    ui.click("Surface")
    ui.click("Curve")
    assert ui.session.runs.epoch == 2


def test_the_best_is_pythons_and_test_points_have_no_say(ui):
    fan_out(ui, "Rate")
    ui.type("First values", "0.0001, 0.03, 10")
    train_to(ui, 20)
    rows, found = ui.data.training, ui.session.ranking
    options = {"hidden": [6, 4], "epochs": 20, "batch_size": 16, "test_share": 0}
    python = playground.sweep(rows.x, rows.y, vary={"learning_rate": [0.0001, 0.03, 10]}, **options)
    assert [each.score for each in found.each] == pytest.approx(python.validation_scores)
    assert found.best == python.runs.index(python.best) == 1 and "rate 0.03" in ui.status
    wall = ui.lab.sweep.wall
    assert Shot(wall).has(wall.boxes[1].bottomLeft() + QPointF(20, 0), LIGHT.success)


def test_two_settings_give_a_heat_map_in_which_some_runs_blow_up(ui):
    ui.choose("Optimiser", "SGD")
    stage = fan_out(ui, "Rate")
    ui.type("First values", "0.0001, 0.1, 100")
    ui.choose("Second setting", "Units")
    ui.type("Second values", "4, 8")
    runs, heat = train_to(ui, 30), stage.inspector.pages["heat"]
    assert heat.losses[:2].ravel() == pytest.approx([alone(*each).train_loss for each in runs.members[:4]])
    shot, corner = Shot(heat), QPointF(4, 4)
    assert shot.has(heat.boxes[4].topLeft() + corner, LIGHT.danger, 0.3) and "2 diverged" in ui.status
    assert shot.has(heat.boxes[heat.losses.argmin()].topLeft() + corner * 2, LIGHT.accent)
    ui.click(heat, heat.boxes[3].center())
    assert (ui.document.sheet.network.learning_rate, ui.document.sheet.network.shape) == (0.1, "8-8")


def test_seeds_give_a_median_and_a_band_and_fits_can_be_overlaid(ui):
    stage = fan_out(ui, "Layers")
    ui.type("First values", "1, 3")
    ui.choose("Seeds", "3 seeds")
    ui.click("Equal size")
    runs = train_to(ui, 5)
    assert [(each.shape, each.seed) for _, each in runs.members[2:4]] == [("15", 2), ("4-4-4", 0)]
    band, line = stage.losses.plot.layers["curves"][1][:2]
    low, middle, high = np.quantile([alone(*each).train_loss for each in runs.members[:3]], [0.25, 0.5, 0.75])
    assert isinstance(band, Band) and (band.low[-1], line.y[-1], band.high[-1]) == pytest.approx(
        (low, middle, high)
    )
    ui.click("Overlay")
    lines = [mark for mark in stage.canvas.board.layers["runs"][1] if isinstance(mark, Line)]
    for line, each in zip(lines, runs.each, strict=True):
        np.testing.assert_allclose(line.y, each.checkpoint.network.predict(line.x)[:, 0], 1e-9)


def test_refusals_appear_beside_their_cause(ui):
    stage = fan_out(ui, "Units")
    ui.type("First values", "1..300")
    assert stage.bar.error.isVisible() and "300 runs; the limit is 256" in stage.bar.error.text()
    ui.type("First values", "1..3")
    assert not stage.bar.error.isVisible() and len(stage.wall.boxes) == 3
    ui.type("Layers value", "0")
    assert "no hidden layer" in stage.wall.notice and not stage.wall.boxes
    ui.press("Ctrl+Z")
    assert len(stage.wall.boxes) == 3


def test_compare_starts_a_sweep_lists_its_runs_and_pins_one(ui):
    ui.click("Compare")
    ui.choose("Vary", "Optimiser")
    ui.click("Reset")
    train_to(ui, 3)
    ui.click("Pin SGD, rate 0.05")
    assert [pin.label for pin in ui.document.sheet.shown_pins] == ["1: SGD, rate 0.05"]
    figures = ui.lab.sweep.inspector.pages["compare"]._figures
    assert [each.value for each in figures[1]] == [
        each.value for each in figures[0]
    ] and ui.session.runs.epoch == 3
    ui.click("Go on with Momentum, rate 0.02")
    assert ui.document.sheet.network.optimizer == "momentum" and ui.board.layers["ghosts"][1]


def test_a_sweep_is_saved_and_exported(ui, launch, tmp_path, monkeypatch):
    fan_out(ui, "Batch")
    ui.type("First values", "8, 32")
    runs = train_to(ui, 4)
    again = launch(project.decode(project.encode(ui.session.recorded())))
    assert again.session.runs.epoch == 4 and len(again.lab.sweep.wall.boxes) == 2
    export(ui, "Runs as CSV…", tmp_path / "runs.csv", monkeypatch)
    rows = list(csv.DictReader((tmp_path / "runs.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["batch"], float(row["test loss"])) for row in rows] == [
        (str(each[1].batch_size), pytest.approx(alone(*each).test_loss)) for each in runs.members
    ]
    export(ui, "Loss history as CSV…", tmp_path / "losses.csv", monkeypatch)
    assert (tmp_path / "losses.csv").read_text(encoding="utf-8").splitlines()[-1].startswith("32,0,4,")
    export(ui, "Run as animated GIF…", tmp_path / "runs.gif", monkeypatch)
    with Image.open(tmp_path / "runs.gif") as film:
        assert film.n_frames == 5


def test_on_a_table_the_runs_wait_for_the_chosen_restraint(launch):
    document = datasets.opened(edits.first_document(), "iris")
    ui = launch(document.with_sheet(automatic="restraint"))
    fan_out(ui, "Batch")
    chosen = ui.document.sheet.network
    assert chosen.epochs and {(each.l2, each.epochs) for _, each in ui.session.runs.members} == {
        (chosen.l2, chosen.epochs)
    }


def test_compare_scores_a_pinned_formula_by_its_own_curve(launch):
    document = (
        edits.first_document().set("regression.formula", "A*cos(k*x + p)").set("regression.model", "formula")
    )
    fit, rows = solve(document.data, document.sheet.regression), document.data.training
    ui = launch(edits.fit_pinned(document, fit).set("view.tab", "compare"))
    expected = 1 - np.mean((fit.predict(rows.x) - rows.y[:, 0]) ** 2) / rows.y.var()
    assert float(ui.lab.inspector.pages["compare"]._figures[1][0].value) == pytest.approx(expected, abs=1e-3)
    assert expected > 0.9


def test_a_new_point_says_that_the_runs_start_again(ui):
    board = fan_out(ui, "Batch").canvas.board
    ui.click("Overlay")
    train_to(ui, 2)
    ui.click(board, board.area.topLeft() + QPointF(40, 30))
    assert ui.session.runs.epoch == 0 and ui.status == ALL_AGAIN
    ui.press("Ctrl+Z")
    assert ui.session.runs.epoch == 2 and ui.status != ALL_AGAIN


def test_runs_that_tie_are_said_to_and_the_quicker_is_flagged(launch):
    ui = launch(edits.with_preset(edits.first_document(), "blobs"))
    fan_out(ui, "Rate")
    ui.type("First values", "0.01, 0.1")
    train_to(ui, 60)
    assert (
        ui.status
        == "2 runs tie on validation points, with accuracy 100.0%. The first to get there was rate 0.1."
    )


def test_the_tiles_and_the_heat_map_show_one_moment(ui):
    stage = fan_out(ui, "Batch")
    heat, moments = stage.inspector.pages["heat"], []
    stage.wall.moved.connect(lambda: moments.append((stage.wall.fits.runs.epoch, heat.runs.epoch)))
    ui.click("Play")
    ui.until(lambda: len(set(moments)) > 8)
    assert stage.wall.figures and all(wall == map_ for wall, map_ in moments)


def test_equal_sizes_say_which_number_is_which(ui):
    wall = fan_out(ui, "Layers").wall
    ui.type("First values", "1, 4")
    ui.click("Equal size")
    names = [text for _, text, *_ in wall.headings]
    assert names == ["1 layer of 15 units, 46 parameters", "4 layers of 3 units, 46 parameters"]


def test_a_pin_is_told_from_the_runs_and_named_clear_of_their_curves(ui):
    losses = fan_out(ui, "Rate").losses
    train_to(ui, 3)
    ui.click("Compare")
    ui.click("Pin rate 0.01")
    assert losses.pin_key.isVisible()
    assert [entry.text for entry in losses.pin_key.entries] == ["pin 1: rate 0.01"]
    ghosts = losses.plot.layers["ghosts"][1]
    assert ghosts and not any(isinstance(mark, Label) for mark in ghosts)


def test_the_run_menu_varies_a_setting_or_says_why_not(ui):
    menu = ui.window.menus.vary
    ui.choose("Optimiser", "Levenberg–Marquardt")
    ui.pick(menu, "Units")
    ui.click("Reset")
    assert ui.document.sheet.sweep.settings == ["units"]
    rate = next(each for each in menu.actions() if each.text() == "Rate")
    assert not rate.isEnabled() and "does not use" in rate.toolTip()
    ui.pick(menu, "Units")
    assert ui.document.sheet.sweep is None


def test_class_points_on_the_tiles_are_no_specks_in_a_presentation(launch):
    document = edits.with_preset(edits.first_document(), "spirals")
    ui = launch(variation.toggled(edits.with_overlay(document, "fit", False), "network.optimizer"))
    ui.press("F5")
    wall, frame, rows = ui.lab.sweep.wall, ui.document.sheet.frame, ui.data.training
    box, shot = wall.boxes[0], Shot(wall)
    shares = (rows.x[rows.labels == 0] - (frame.x[0], frame.y[0])) / np.ptp([frame.x, frame.y], axis=1)
    beside = [box.bottomLeft() + QPointF(x * box.width() + 2, -y * box.height()) for x, y in shares]
    assert np.mean([shot.inked(at, LIGHT.classes[0], 0) for at in beside]) > 0.6


def test_the_rate_stands_aside_while_each_optimiser_brings_its_own(ui):
    rate, value = ui.find("Rate"), ui.find("Rate value")
    before = value.text()
    fan_out(ui, "Optimiser")
    assert not rate.isEnabled() and not value.isEnabled() and value.text() == "by run"
    assert "vary Rate too" in rate.parentWidget().toolTip()
    ui.click("Vary optimiser")
    assert rate.isEnabled() and value.text() == before


def test_runs_on_pictures_are_named_with_the_rates_that_they_use(ui):
    ui.click("Images")
    fan_out(ui, "Optimiser")
    runs = ui.session.runs
    named = [float(variation.run_name(runs, k).split()[-1]) for k in range(len(runs.members))]
    assert named == [settings.learning_rate for _, settings in runs.members]


def test_a_chosen_run_goes_back_along_its_timeline(ui):
    wall = fan_out(ui, "Seed").wall
    data, settings = train_to(ui, 100).members[2]
    ui.click(wall, wall.boxes[2].center())
    timeline = ui.find("Timeline")
    ui.click(timeline, QPointF(float(ui.find("Loss against epoch").x_axis.pixels(48)), 5))
    then = alone(data, replace(settings, epochs=48))
    assert ui.now.epoch == 48
    np.testing.assert_allclose(ui.now.network.flat(), then.network.flat(), 1e-6)


def test_pins_take_no_colour_of_a_run_and_all_are_named(launch):
    ui = launch(size=(1366, 768))
    for title in ("Nesterov", "Adagrad", "Levenberg–Marquardt"):
        ui.choose("Optimiser", title)
        ui.click("Reset")
        ui.train(3)
        ui.click("Compare")
        ui.click("Pin this result")
    card = ui.window.findChild(LossCard)
    names = [entry.text for line in card.pin_key.lines() for entry in line]
    assert names == ["pin 1: Nesterov, +3 more", "pin 2: Adagrad, +3 more", "pin 3: LM, L2 0.0003"]
    assert not any(isinstance(mark, Label) for mark in card.plot.marks(*card.plot.layers))
    assert not ui.find("Batch").isEnabled()
    losses = fan_out(ui, "Optimiser").losses
    runs = train_to(ui, 5)
    assert ui.find("Batch").isEnabled() and ui.find("L2 penalty value").text() == "by run"
    key = [entry for line in losses.pin_key.lines() for entry in line]
    assert [entry.text[:5] for entry in key] == ["pin 1", "pin 2", "pin 3"]
    inks = {each.colour for each in (*key, *losses.plot.marks("ghosts"))}
    assert inks.isdisjoint(run_inks(runs.plan, ui.ctx.theme))
    assert [mark.text for mark in losses.plot.marks("numbers")] == ["1", "2", "3"]
    assert ui.ctx.edit("vary", variation.toggled, "network.batch_size")


def test_a_gif_says_when_its_losses_are_from_a_sample(ui, tmp_path, monkeypatch):
    said, frame = [], Recording._frame
    monkeypatch.setattr(Recording, "_frame", lambda self, words: said.append(words[1]) or frame(self, words))
    for count in (80, 20_000):
        ui.ctx.edit("points", edits.with_recipe, "count", count)
        ui.ctx.set("network.batch_size", 4096)
        ui.click("Reset")
        ui.train(2)
        said.clear()
        export(ui, "Run as animated GIF…", tmp_path / f"{count}.gif", monkeypatch)
        assert said[0].endswith("(on a sample)") == (count > 80)


def test_a_key_to_losses_leaves_out_a_pin_that_has_none(ui):
    ui.ctx.edit("pin", edits.fit_pinned, solve(ui.data, ui.document.sheet.regression))
    ui.train(3)
    card = ui.window.findChild(LossCard)
    assert ui.document.sheet.shown_pins and not card.plot.marks("ghosts")
    assert [entry.text for entry in legend(card)] == ["train", "test", "lowest test loss"]


def test_points_cover_little_of_a_surfaces_tile(ui):
    ui.click("Surface")
    wall = fan_out(ui, "Seed").wall
    tile = wall.boxes[0].toRect().adjusted(3, 3, -3, -3)
    ui.ctx.edit("", edits.with_overlay, "fit", False)
    ui.settle()
    shot = wall.grab(tile).toImage()
    pixels = np.frombuffer(shot.constBits(), np.uint32)
    assert wall.thinned and 0.01 < np.mean(pixels != np.median(pixels)) < 0.2


def test_the_heat_map_tells_large_losses_apart(ui, monkeypatch):
    x = np.linspace(-1, 1, 20)
    ui.ctx.edit("open", edits.with_data, from_arrays(x, 5e4 * x**2)[0])
    heat, written = fan_out(ui, "Rate").inspector.pages["heat"], []
    train_to(ui, 5)
    monkeypatch.setattr(heat, "write", lambda painter, box, text, *_: written.append(text))
    heat.grab()
    assert [*map(float, written[: heat.losses.size])] == pytest.approx(heat.losses.ravel(), rel=0.05)


def test_a_paused_sweep_rests_with_all_its_runs_at_one_epoch(ui):
    fan_out(ui, "Activation")
    for _ in range(8):
        epoch = ui.session.runs.epoch
        ui.ctx.command(ui.session.play)
        ui.until(lambda epoch=epoch: ui.session.runs.epoch > epoch)
        ui.ctx.set("view.pace", FULL_PACE)
        ui.ctx.command(ui.session.pause)
        ui.until(lambda: ui.ctx.resting)
        assert {each.checkpoint.epoch for each in ui.session.runs.each} == {ui.session.runs.epoch}


def test_every_group_has_its_curve_on_the_wall(launch):
    text = "t,group,y\n" + "".join(f"{k},{'abc'[k % 3]},{k + 9 * (k % 3)}\n" for k in range(12))
    ui = launch(
        edits.with_data(edits.first_document(), select(read_text(text), ["t", "group"], ["y"], False).data)
    )
    found = fan_out(ui, "Units").wall.fits
    network, x = found.runs.each[0].checkpoint.network, np.linspace(*found.frame.x, found.each.shape[-1])
    for k, (curve, group) in enumerate(zip(found.each[0], ([0, 0], [1, 0], [0, 1]), strict=True)):
        own, y = (k <= x) & (x <= 9 + k), network.predict(np.c_[x, np.tile(group, (len(x), 1))]).ravel()
        assert curve[own] == pytest.approx(y[own]) and np.isnan(curve[(x < k - 0.5) | (x > 9.5 + k)]).all()
    ui.click("Overlay")
    assert (
        sum(
            isinstance(mark, Band)
            for mark in ui.lab.sweep.canvas.board.marks(*ui.lab.sweep.canvas.board.layers)
        )
        == 3
    )


def test_a_narrow_wall_names_every_activation(launch):
    names = tuple(variation.SETTINGS["activation"].values)
    plan = Plan((Varied("activation", names), Varied("network.learning_rate", (0.01, 0.1))))
    ui = launch(edits.first_document().with_sheet(sweep=plan))
    wall = ui.lab.sweep.wall
    wall.setFixedWidth(480)
    ui.settle()
    boxes = [box for box, *_ in wall.headings[:-2]]
    assert len(boxes) == len(names) and len({box.top() for box in boxes}) > 1


def test_the_wall_and_the_overlay_follow_a_logarithmic_axis(launch):
    x = np.geomspace(0.1, 1000, 9)
    document = edits.with_data(edits.first_document(), from_arrays(x, x / (3 + x))[0]).with_sheet(
        automatic=""
    )
    ui = launch(document.set("frame", replace(document.sheet.frame, x_log=True).around(document.data)))
    stage = fan_out(ui, "Layers")
    ui.type("First values", "1, 2")
    runs, frame = train_to(ui, 5), ui.document.sheet.frame
    (curve,), network = stage.wall.fits.each[0], runs.each[0].checkpoint.network
    np.testing.assert_allclose(curve, network.predict(np.geomspace(*frame.x, len(curve)))[:, 0], 1e-9)
    # The second point, which a linear axis would press against the edge.
    box, shot = stage.wall.boxes[0], stage.wall.grab().toImage()
    across, up = frame.shares("x", x[1]), frame.shares("y", x[1] / (3 + x[1]))
    at = QPointF(box.left() + across * box.width(), box.bottom() - up * box.height()).toPoint()
    assert across > 0.15 and shot.pixelColor(at).lightness() < 170
    ui.click("Overlay")
    for line in (mark for mark in stage.canvas.board.marks("runs") if isinstance(mark, Line)):
        assert np.diff(frame.shares("x", line.x)).max() < 0.01
