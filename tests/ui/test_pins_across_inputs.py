"""A pin keeps its own inputs, so a fit can be compared with and without a column."""

import json

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from pytest import approx
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from playground.core.errors import InputError
from playground.files import cells, project
from playground.files.tables import read_text, select
from playground.labs.comparison import Repeats, input_words, scored
from playground.labs.regression import edits as fitting
from playground.network.training.restraint import compared, estimated, finished
from playground.network.training.run import Run
from playground.scene.pictures import pin_colour
from playground.scene.theme import LIGHT
from playground.session import columns, edits
from playground.ui.widgets.vary import vary

RANDOM = np.random.default_rng(3)
FLATS = pd.DataFrame({"area": RANDOM.uniform(20, 120, 60), "age": RANDOM.uniform(0, 80, 60)})
FLATS["side"] = RANDOM.choice(["north", "south", "west"], 60)
FLATS["rent"] = 9 * FLATS.area - 4 * FLATS.age + 150 * (FLATS.side == "south") + RANDOM.normal(0, 60, 60)
FLATS.loc[[4, 17], "age"] = np.nan
FULL = FLATS.dropna()


def flats(*inputs):
    data = select(read_text(FLATS.to_csv(index=False)), inputs, ["rent"], False).data
    return edits.with_data(edits.first_document(), data).set("lab", "regression")


def pinned(document):
    return fitting.with_fit_pinned(document, fitting.fit_of(document))


def oracle(*inputs):
    """R² of the fit to all of its own rows, and of leaving one out, both on the rows with no gap."""
    own = FLATS.dropna(subset=list(inputs))
    x, full = (pd.get_dummies(each[list(inputs)], drop_first=True) for each in (own, FULL))
    left_out = cross_val_predict(LinearRegression(), full, FULL.rent, cv=LeaveOneOut())
    return [LinearRegression().fit(x, own.rent).score(full, FULL.rent), r2_score(FULL.rent, left_out)]


def figures(document):
    fit = fitting.fit_of(document)
    *_, last = scored(document.sheet.pins, None, None, document.data, 0, False, fit, Repeats())
    return last


def test_weighted_fits_are_compared_by_chi_squared_too(launch):
    def ratio(*inputs):
        own = FLATS.dropna(subset=list(inputs))
        x, sigma = own[list(inputs)], np.sqrt(own.area)
        line = LinearRegression().fit(x, own.rent, sample_weight=sigma**-2)
        return (((line.predict(x) - own.rent) / sigma) ** 2).sum() / (len(own) - len(inputs) - 1)

    document = flats("area").set("regression.sigma", "sqrt(area)")
    ui = launch(pinned(document))
    ui.click("Compare")
    found, note = on_show(ui)
    assert [found[1][-1], found[None][-1]] == approx([ratio("area")] * 2, 1e-3) and "χ²/ν" in note
    tick(ui, "age")
    assert on_show(ui)[0][None][-1] == approx(ratio("area", "age"), 1e-3)
    assert "χ²/ν" not in figures(pinned(flats("area")))[1]


def test_too_few_rows_to_validate_are_said_to_be_so():
    document = flats("area")
    few = document.set("data", document.data.rows(np.arange(60) < 24))
    assert "needs 30 training points" in figures(pinned(few))[1]
    assert "needs" not in figures(pinned(document))[1]


def on_show(ui):
    page = ui.lab.inspector.pages["compare"]
    return {key: [float(each.value) for each in row] for key, row in page._figures.items()}, page._hint.text()


def tick(ui, name):
    grid = ui.find("Inputs")
    ui.drag(grid.viewport(), grid.visualRect(grid.model().index(grid.rows.names.index(name), 1)).center())


def test_fits_with_and_without_a_column_are_scored_on_the_same_rows(launch):
    ui = launch(pinned(flats("area")))
    ui.click("Compare")
    tick(ui, "age")
    assert "Pins keep their own inputs" in ui.status and "went" not in ui.status
    ui.click("Pin this result")
    tick(ui, "side")
    tick(ui, "age")
    found, note = on_show(ui)
    assert (
        note == "Scores are R² on the same 58 points, without 2 with a gap in a pin's inputs. All have area."
    )
    for key, inputs in {1: ["area"], 2: ["area", "age"], None: ["area", "side"]}.items():
        assert found[key] == approx(oracle(*inputs), abs=6e-4)
    assert not ui.document.sheet.shown_pins

    ui.click("Restore 1: linear")
    assert (ui.document.kind, ui.document.data.x_names) == ("curve", ("area",))
    assert [pin.number for pin in ui.document.sheet.shown_pins] == [1]
    assert on_show(ui)[0][None] == approx(oracle("area"), abs=6e-4)


def test_a_pinned_network_comes_back_with_its_inputs_and_its_weights(launch):
    ui = launch(flats("area", "side").set("lab", "network"))
    ui.ctx.command(ui.session.step)
    ui.until(lambda: ui.now.epoch > 0 and ui.ctx.resting)
    weights, x = ui.now.network.flat(), ui.document.data.x
    expected = r2_score(FLATS.rent, ui.now.network.predict(x))
    ui.click("Compare")
    ui.click("Pin this result")
    tick(ui, "side")
    shown = ui.lab.inspector.pages["compare"]._figures[1][0].value
    assert float(shown.replace("−", "-")) == approx(expected, abs=6e-3)
    ui.click(f"Restore {ui.document.sheet.pins[0].label}")
    np.testing.assert_array_equal(ui.document.data.x, x)
    np.testing.assert_array_equal(ui.now.network.flat(), weights)


def reopened(document, tmp_path, change=lambda stored: None):
    stored = json.loads(project.encode(document))
    change(stored)
    (tmp_path / "flats.playground").write_text(json.dumps(stored), encoding="utf-8")
    return project.load(tmp_path / "flats.playground")


def test_such_pins_outlast_saving_renaming_and_a_new_column(tmp_path):
    document = columns.with_inputs(pinned(flats("area", "side", "age")), ["area"])
    before = figures(document)
    assert figures(reopened(columns.with_column(document, "area^2"), tmp_path)) == before
    for old, new in (("side", "facing"), ("age", "years"), ("area", "size")):
        document = cells.renamed(document, cells.names(document.data).index(old), new)
    document = reopened(document, tmp_path)
    assert figures(document)[0] == before[0] and "changed" not in figures(document)[1]
    assert columns.restored(document, *document.sheet.pins).data.x_names[-1] == "years"


def test_a_pin_goes_with_its_column_its_formula_or_its_target():
    document = pinned(columns.with_inputs(columns.with_column(flats("area"), "u = area^2"), ["u", "age"]))
    document = pinned(columns.with_inputs(document, ["area"]))
    for changed, left in (
        (columns.without_column(document, "age"), [2]),
        (columns.without_column(document, "side"), [1, 2]),
        (columns.with_column(document, "u = area^3"), [2]),
        (edits.cleared(document), [2]),
        (columns.with_target(document, "age"), []),
    ):
        assert [pin.number for pin in changed.sheet.pins] == left


def test_validation_follows_an_edit_of_a_column_that_only_a_pin_reads():
    document = columns.with_inputs(pinned(flats("area", "age")), ["area"])
    found, note = figures(edits.with_cell(document, "age", 0, 500))
    x = FULL[["area", "age"]].to_numpy().copy()
    x[0, 1] = 500
    left_out = cross_val_predict(LinearRegression(), x, FULL.rent, cv=LeaveOneOut())
    assert float(found[1][1].replace("−", "-")) == approx(r2_score(FULL.rent, left_out), abs=6e-4)
    assert "The points have changed since pin 1." in note


def test_networks_with_and_without_a_column_that_has_gaps_are_validated_on_the_shared_rows(launch):
    ui = launch(flats("area", "age").set("lab", "network"))
    ui.click("Compare")
    ui.train(10**6)
    ui.click("Pin this result")
    tick(ui, "age")
    ui.train(10**6)
    (pin,), sheet = ui.document.sheet.pins, ui.document.sheet
    shared = sheet.data.rows(FLATS.age.notna().to_numpy())
    found, _ = on_show(ui)
    assert found[1][1] == approx(pin.validation, abs=6e-4)
    own = r2_score(FULL.rent, ui.now.network.predict(shared.x))
    assert found[None] == approx(
        [own, finished(estimated(shared, sheet.network, ui.now.epoch)).score], abs=6e-4
    )
    assert found[None][1] != approx(ui.session.validation_score, abs=1e-3)

    ui.click(f"Restore {pin.label}")
    assert ui.find("Restrain by validation").isChecked() and ui.now.epoch == pin.progress.checkpoint.epoch
    assert project.decode(project.encode(ui.document)).sheet.pins[0].automatic == "network"


def test_a_network_that_is_pinned_with_no_score_gets_one_unless_it_was_changed_on_its_way():
    document = flats("area", "age").with_sheet(automatic="")
    run = Run(document.data, settings := document.sheet.network)
    run.advance(np.inf, 20 * run.batches_per_epoch)
    document = edits.pinned(document, settings, run.progress())
    run.update(document.data, settings, "rate 0.1")
    found, _ = figures(edits.pinned(document, settings, run.progress()))
    expected = finished(estimated(document.data, settings, 20)).score
    assert (float(found[1][1]), found[2][1]) == (approx(expected, abs=6e-4), "–")


def test_rows_that_come_back_among_the_last_are_held_out_too():
    document = edits.with_test_share(flats("area", "age"), 0.8, last=True)
    data = columns.with_inputs(document, ["area"]).data
    assert (data.test == (np.arange(60) > 12)).all()


def test_a_file_whose_pin_reads_a_missing_column_is_refused(tmp_path):
    document = columns.with_inputs(pinned(flats("area", "age")), ["area"])
    with pytest.raises(InputError, match="A pin reads a column that is not there"):
        reopened(document, tmp_path, lambda s: s["curve"]["pins"][0]["inputs"].update(x_names=["area", "z"]))


def test_a_formula_is_named_and_validated_by_the_columns_that_it_uses():
    data = select(
        read_text(FULL.round({"rent": -1}).to_csv(index=False)), ["area", "side"], ["rent"], False
    ).data
    document = pinned(fitting.with_formula(edits.with_data(flats("area"), data), "a*area^b"))
    document = columns.with_inputs(document, ["area"])
    found, _ = figures(document)
    assert found[1] == found[None]
    assert input_words(document.sheet.pins, document.data, document.sheet.regression) == (["", ""], "")


def test_a_varied_run_keeps_its_validation_score_when_it_goes_on_alone():
    sheet = flats("area", "age").sheet
    members = [replace(sheet.network, seed=seed) for seed in (0, 5)]
    together = finished(compared(sheet.data, members, [20, 20]))
    alone = [finished(estimated(sheet.data, each, 20)).score for each in members]
    assert [each.score for each in together] == approx(alone)


def test_beside_varied_runs_only_a_pin_with_gaps_goes_unscored(launch):
    document = pinned(columns.with_inputs(pinned(flats("area", "age")), ["area", "side"]))
    ui = launch(document.with_sheet(automatic="").set("lab", "network"))
    vary(ui.ctx, "network.seed")
    ui.ctx.command(ui.session.pause)
    ui.settle()
    ui.click("Compare")
    page = ui.lab.sweep.inspector.pages["compare"]
    assert [each.value for each in page._figures[1]] == ["–", "–"] and float(page._figures[2][1].value) > 0.5
    assert "the same 60 points" in page._hint.text() and "a gap in the inputs of pin 1" in page._hint.text()


def test_a_selection_ends_when_its_row_holds_another_point(launch):
    ui = launch(flats("area", "side", "age"))
    for row, left in ((2, [2]), (30, [])):
        ui.ctx.point(selection=np.array([row]))
        tick(ui, "age")
        assert ui.ctx.selected().tolist() == left
        ui.press("Ctrl+Z", ui.window)


def test_uncertainties_that_go_with_a_target_are_named(launch):
    ui = launch(fitting.with_sigma(flats("area"), "5%"))
    ui.choose("Target", "age")
    assert "discarded the uncertainties. Undo" in ui.status


def test_a_formula_begins_with_the_letters_of_the_line():
    line = flats("area")
    assert fitting.fit_of(fitting.with_model(line, "formula")).values == approx(fitting.fit_of(line).values)


def test_no_pin_has_the_colour_of_a_group():
    document = flats("area", "side")
    for _ in range(edits.MOST_PINS):
        document = pinned(document)
    inks = {pin_colour(pin, document, LIGHT) for pin in document.sheet.pins}
    assert document.sheet.frame.colour == "side" and len(inks) == 6 and inks.isdisjoint(LIGHT.classes[:3])


def test_inputs_that_share_no_row_give_no_scores():
    apart = FLATS.assign(side=FLATS.side.where(FLATS.index < 30), age=FLATS.age.where(FLATS.index >= 30))
    data = select(read_text(apart.to_csv(index=False)), ["area", "side"], ["rent"], False).data
    found, note = figures(columns.with_inputs(pinned(edits.with_data(flats("area"), data)), ["area", "age"]))
    assert found == {1: ["–", "–"], None: ["–", "–"]} and "the same 0 points" in note
