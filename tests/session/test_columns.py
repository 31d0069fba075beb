import csv
import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import playground
from playground.cli import main
from playground.core.errors import InputError
from playground.data.listing import whole
from playground.files import cells, datasets, project
from playground.files.model import open_model
from playground.files.scripts import numpy_script
from playground.files.tables import read_text, select
from playground.labs.regression.edits import fit_of, with_neuron
from playground.network.initial import initial_network
from playground.session import columns, edits

TEXT = "T,L,err,place\n1,0.3,0.1,b\n2,1.1,,a\n3,2.2,0.2,b\n4,,0.2,c\n5,6.3,0.3,a\n6,8.8,0.1,\n"


def opened(text=TEXT, x=("T",), y=("L",), classify=False):
    return edits.with_data(edits.first_document(), select(read_text(text), x, y, classify).data)


def typed(document, row, name, text):
    return cells.typed(document, row, name, text)


def by_least_squares(frame):
    frame = frame.dropna(subset="bill depth (mm)")
    groups = pd.get_dummies(frame["species"], drop_first=True, dtype=float)
    design = np.c_[np.ones(len(frame)), frame["bill length (mm)"], groups]
    return design, np.linalg.lstsq(design, frame["bill depth (mm)"])[0]


@pytest.fixture
def penguins():
    return pd.read_csv(datasets.path("penguins"))


def test_the_penguins_slope_turns_round_with_species(penguins):
    document = datasets.opened(edits.first_document(), "penguin-bills")
    assert fit_of(document).coefficients[1] == approx(-0.085, abs=5e-4)
    found = fit_of(columns.with_input_toggled(document, "species")).coefficients
    assert found == approx(by_least_squares(penguins)[1]) and found[1] == approx(0.2, abs=5e-4)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_python_takes_text_as_a_category(penguins, dtype):
    x = penguins[["bill length (mm)", "species"]].astype({"species": dtype})
    fit = playground.fit(x, penguins["bill depth (mm)"])
    design, expected = by_least_squares(penguins)
    assert fit.coefficients == approx(expected) and fit.rows_skipped == 2
    assert fit.predict(x.tail(3)) == approx(design[-3:] @ expected)
    with pytest.raises(InputError, match="'Emperor' is not among"):
        fit.predict({"bill length (mm)": [40], "species": ["Emperor"]})


def test_numbers_marked_as_categorical_are_a_category():
    fit = playground.fit(pd.DataFrame({"n": pd.Categorical([10, 2, 2, 10, None])}), [5, 1, 3, 7, 0])
    assert fit.coefficients == approx((2, 4)) and fit.predict({"n": [10]}) == approx([6])


def test_a_network_has_a_unit_for_every_level_and_exports_it():
    document = opened(x=("T", "place"))
    network = initial_network(document.sheet.network, document.data)
    fed = network.input_scaling.restore(network.scaled_features(document.data.x))
    assert fed == approx(np.array([[1, 0, 1], [2, 1, 0], [3, 0, 1], [5, 1, 0]]))
    script = {}
    exec(numpy_script(open_model(document)), script)
    assert script["predict"](document.data.x) == approx(network.predict(document.data.x))


def test_a_regression_with_a_category_becomes_a_neuron():
    document = opened(x=("T", "place"))
    fit = fit_of(document)
    back = project.decode(project.encode(with_neuron(document, fit)))
    assert open_model(back).predict(back.data.x)[:, 0] == approx(fit.predict(back.data.x))


def test_rows_come_and_go_with_the_chosen_columns_and_keep_their_edits():
    document = typed(opened(), 1, "L", "1.5")
    document = document.set("data", document.data.rows(np.arange(1, 5)))
    document = columns.with_input_toggled(document, "err")
    assert document.data.values("T").tolist() == [3, 5, 6]
    document = columns.with_input_toggled(project.decode(project.encode(document)), "err")
    assert document.data.y[:, 0].tolist() == [1.5, 2.2, 6.3, 8.8]
    assert columns.with_target(document, "err").data.values("T").tolist() == [3, 4, 5, 6]


def test_a_project_keeps_the_whole_table():
    document = columns.with_column(opened(x=("T", "place")), "T2 = T^2")
    before, after = whole(document.data), whole(project.decode(project.encode(document)).data)
    assert after.ids.tolist() == before.ids.tolist() and after.aside.tolist() == [0, 0, 0, 1, 0, 1]
    for old, new in zip(before.columns, after.columns, strict=True):
        assert (old.name, old.levels, old.formula) == (new.name, new.levels, new.formula)
        assert np.array_equal(old.values, new.values, equal_nan=True)


@pytest.mark.parametrize("field, value", [("levels", ["a"]), ("formula", "nothing"), ("values", [1])])
def test_a_damaged_column_is_refused(field, value):
    stored = json.loads(project.encode(opened()))
    stored["curve"]["points"]["table"]["columns"][3][field] = value
    with pytest.raises(InputError, match="damaged"):
        project.decode(json.dumps(stored).encode())


def test_numbers_are_classes_and_numbers_again():
    document = opened("a,n\n1,10\n2,2\n3,10\n", ("a",), ("n",), True)
    assert document.data.classes == ("2", "10")
    assert columns.with_classes(document, False).data.y[:, 0].tolist() == [10, 2, 10]


def test_calculated_columns_follow_edits():
    document = columns.with_column(columns.with_column(opened(), "S = T^2"), "R = 1/S")
    document = typed(columns.with_inputs(document, ["R"]), 0, "T", "10")
    assert (document.data.values("S")[0], document.data.x[0, 0]) == (100, 0.01)
    assert typed(document, 0, "T", "0").data.values("T").tolist() == [2, 3, 5, 6]
    with pytest.raises(InputError, match="is calculated"):
        typed(document, 0, "S", "3")
    assert columns.with_column(document, "S = 2*T").data.x[0, 0] == 0.05
    with pytest.raises(InputError, match="calculated from"):
        columns.without_column(document, "S")


def test_a_curve_moves_an_input_that_is_calculated_from_its_axis():
    document = columns.with_input_toggled(columns.with_column(opened(), "T^2"), "T^2")
    frame = document.sheet.frame
    assert frame.up is None and frame.inputs_at(document.data, np.array([3.0])).tolist() == [[3, 9]]


def test_a_cell_of_a_new_column_stays_with_its_point():
    document = edits.with_cell(edits.first_document(), "err", 2, 0.5, fill=0.1)
    assert document.data.rows(np.array([2, 0])).numbers()["err"].tolist() == [0.5, 0.1]
    assert project.decode(project.encode(document)).data.numbers()["err"][2] == 0.5


def test_the_last_points_are_the_latest_by_date():
    days = (3, 9, 1, 7, 5)
    text = "day,v\n" + "".join(f"2020-01-0{day},{day}\n" for day in days)
    document = edits.with_last_tested(opened(text, ("day",), ("v",)), True)
    assert document.data.held_out.y[:, 0].tolist() == [9]
    assert edits.with_test_share(document, 0.4).data.held_out.y[:, 0].tolist() == [9, 7]


def test_the_command_line_calculates_and_predicts_from_the_same_columns(tmp_path, capsys):
    table, saved, new = (str(tmp_path / name) for name in ("t.csv", "t.playground", "new.csv"))
    rows = [(t, 3 + 2 * t * t + 5 * (place == "b"), place) for t, place in enumerate("abbaab")]
    pd.DataFrame(rows, columns=["T", "L", "place"]).to_csv(table, index=False)
    options = ["--column", "S=T^2", "--x", "S", "place", "--y", "L", "--json", "--save", saved]
    assert not main(["fit", table, *options])
    assert json.loads(capsys.readouterr().out)["coefficients"] == approx([3, 2, 5])
    pd.DataFrame({"place": ["b", "b"], "T": [10, 1]}).to_csv(new, index=False)
    assert not main(["predict", saved, new])
    found = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    assert [(row["place"], float(row["predicted L"])) for row in found] == [
        ("b", approx(208)),
        ("b", approx(10)),
    ]


@pytest.mark.parametrize("sigma", ["err", "2*err"])
def test_uncertainties_go_with_their_column(sigma):
    document = opened().set("regression.sigma", sigma)
    assert columns.without_column(document, "place").sheet.regression.sigma == sigma
    assert not columns.without_column(document, "err").sheet.regression.sigma
    assert not edits.cleared(document).sheet.regression.sigma


def test_every_number_leaves_out_an_identifier():
    document = opened("Id,T,err,L\n4,1,0.1,3\n9,2,0.2,5\n11,3,0.1,8\n")
    assert columns.with_every_number(document).data.x_names == ("T", "err")
