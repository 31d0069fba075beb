"""Typed cells against a plain list of rows."""

import random

import numpy as np
import pytest

from playground.core.errors import InputError
from playground.data.listing import Listing, without_rows
from playground.files import cells, project
from playground.files.cells import typed
from playground.files.pasting import pasted
from playground.files.tables import read_text, select
from playground.session import columns, edits

ROWS = [
    ["1", "a", "2", "u"],
    ["2", "b", "", "v"],
    ["3", "c", "1", ""],
    ["", "d", "2", "u"],
    ["5", "a", "3", "v"],
]
NAMES = ["t", "group", "n", "kind"]
TEXTS = {"t": ["", "0.5", "7", "-2"], "group": ["", *"abcde"], "n": ["", *"1234"], "kind": ["", *"uvw"]}


def opened(inputs, target, classify):
    text = "\n".join(map(",".join, [NAMES, *ROWS]))
    return edits.with_data(edits.first_document(), select(read_text(text), inputs, [target], classify).data)


def shown(data):
    listing, order = Listing(data), [cells.names(data).index(name) for name in NAMES]
    lines = cells.copied(listing, np.arange(len(listing)), range(4)).splitlines() if len(listing) else []
    return [[line.split("\t")[j] for j in order] for line in lines]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "roles",
    [(["t"], "n", False), (["t", "group"], "n", False), (["t"], "n", True), (["t", "group"], "kind", True)],
)
def test_any_typing_leaves_the_table_that_was_typed(roles, seed):
    rng, document, rows = random.Random(seed), opened(*roles), [[*row] for row in ROWS]
    used = [NAMES.index(name) for name in (*roles[0], roles[1])]
    for _ in range(60):
        row, name = rng.randrange(len(rows) + 1), rng.choice(NAMES)
        if rng.random() < 0.1 and row < len(rows) and any(rows[row - 1]) and len(rows) > 4:
            document = document.set("data", without_rows(document.data, np.array([row])))
            del rows[row]
        else:
            try:
                document = typed(document, row, name, text := rng.choice(TEXTS[name]))
            except InputError as error:
                assert "needs 2 to 100" in str(error)
                continue
            rows += [[""] * 4] * (row == len(rows))
            rows[row][NAMES.index(name)] = text
            while not any(rows[-1]):
                rows.pop()
        if rng.random() < 0.2:
            document = project.decode(project.encode(document))
        assert shown(document.data) == rows
        assert document.data.values("t").tolist() == [float(r[0]) for r in rows if all(r[j] for j in used)]


def test_numbers_that_were_typed_as_classes_are_numbers_again():
    document = typed(opened(["t"], "n", True), 1, "n", "4.0")
    assert document.data.classes == ("1", "2", "3", "4")
    assert columns.with_classes(document, False).data.y[:, 0].tolist() == [2, 4, 1, 3]


def test_an_edit_shares_the_columns_and_points_that_it_leaves_alone():
    before = opened(["t"], "n", False)
    after = typed(before, 1, "kind", "u")
    assert after.data.table.named["group"] is before.data.table.named["group"]
    assert after.data.x is before.data.x and typed(after, 0, "t", "1") is after


def test_a_generated_point_that_was_set_aside_is_not_made_again():
    document = typed(edits.first_document(), 3, "y", "")
    for name, value in (("noise", 0.3), ("test_share", 0.5), ("count", 90)):
        listing = Listing((document := edits.with_recipe(document, name, value)).data)
        assert len(set(listing.ids.tolist())) == len(listing) and listing.aside.sum() == 1


def test_a_typed_row_loses_what_was_calculated_from_an_emptied_cell():
    document = columns.with_inputs(columns.with_column(opened(["t"], "n", False), "s = t^2"), ["s"])
    document = typed(typed(document, 5, "t", "6"), 5, "n", "1")
    assert document.data.x[:, 0].tolist() == [1, 9, 25, 36]
    assert typed(document, 5, "t", "").data.x[:, 0].tolist() == [1, 9, 25]


def lab_book():
    text = "c (mM),Abs,strain\n1,0.1,wt\n2,0.2,mut\n3,0.3,wt\n"
    return edits.with_data(edits.first_document(), select(read_text(text), ["c (mM)"], ["Abs"]).data)


def sheet_of(data):
    listing, names = Listing(data), cells.names(data)
    lines = cells.copied(listing, np.arange(len(listing)), range(len(names))).splitlines()
    return dict(
        zip(names, map(" ".join, zip(*(line.split("\t") for line in lines), strict=True)), strict=True)
    )


@pytest.mark.parametrize(
    ("row", "column", "text", "changed"),
    [
        (3, 0, "abs\tc\n0.4\t4\n", {"c (mM)": "1 2 3 4", "Abs": "0.1 0.2 0.3 0.4", "strain": "wt mut wt "}),
        (0, 0, "Abs\tc (uM)\n0.5\t1000\n", {"Abs": "0.5 0.2 0.3", "c (uM)": "1000  "}),
        (1, 1, "Temp\tsite\n25\tn\n26\ts\n", {"Temp": "25 26 ", "site": "n s "}),
        (3, 0, "pH\n7\n\n8\n", {"pH": "7  8"}),
        (0, 2, "pH\n7\n7.5\n", {"pH": "7 7.5 "}),
        (0, 2, "Genotype\nAA\nAa\naa\n", {"Genotype": "AA Aa aa"}),
        (0, 0, "Strain\nmut\nmut\n", {"strain": "mut mut wt"}),
        (0, 2, "new\nmut\nwt\n", {"strain": "new mut wt"}),
    ],
)
def test_no_heading_is_passed_over(row, column, text, changed):
    before = lab_book()
    after, news = pasted(before, row, column, text)
    assert sheet_of(after.data) == sheet_of(before.data) | changed
    assert all((f"'{name}'" in news) == (name not in before.data.names) for name in changed)


def test_rows_with_headings_go_on_below_columns_that_have_no_names_of_their_own():
    after = pasted(edits.first_document(), 80, 0, "t\tv\n1\t2\n")[0].data
    assert after.names == ("x", "y") and (after.x[80, 0], after.y[80, 0]) == (1, 2)


@pytest.mark.parametrize("text", ["45357", "05/03/2024", "45357\n45358"])
def test_a_date_column_takes_no_number(text):
    document = edits.with_data(
        edits.first_document(), select(read_text("d,y\n2024-03-01,1\n2024-03-02,2\n")).data
    )
    with pytest.raises(InputError, match="is not a date"):
        pasted(document, 0, 0, text) if "\n" in text else typed(document, 0, "d", text)


def test_a_misspelt_class_goes_when_it_is_put_right():
    slip = typed(opened(["t"], "kind", True), 0, "kind", "uu")
    assert slip.data.classes == ("u", "v", "uu")
    assert typed(slip, 0, "kind", "u").data.classes == ("u", "v")


def with_table(text, inputs, target):
    return edits.with_data(edits.first_document(), select(read_text(text), inputs, [target]).data)


def entered(way, document, name, text):
    if way == "typed":
        return typed(document, 0, name, text)
    return pasted(document, 0, 1, f"{text}\n{text}\n")[0]


@pytest.mark.parametrize("way", ["typed", "pasted"])
@pytest.mark.parametrize(
    ("name", "held", "meant"),
    [("alive (%)", "92", 44.1), ("alive", "0.92", 0.441), ("alive", "92", None), ("alive (%)", "0.9", None)],
)
def test_a_percentage_is_in_its_columns_own_unit_or_is_refused(way, name, held, meant):
    document = with_table(f"dose,{name}\n1,{held}\n2,{held}\n3,0.5", ["dose"], name)
    if meant:
        assert entered(way, document, name, "44.1%").data.y[0, 0] == meant
    else:
        with pytest.raises(InputError, match=r"could be 44\.1 or 0\.441"):
            entered(way, document, name, "44.1%")


def test_a_new_group_keeps_the_questions_about_x():
    document = typed(opened(["t", "group"], "n", False).set("regression.x_for", (2.0,)), 0, "group", "z")
    assert "z" in document.data.levels("group") and document.sheet.regression.x_for == (2.0,)


@pytest.mark.parametrize(("degree", "model"), [(7, "linear"), (2, "polynomial")])
def test_typed_points_get_the_model_that_a_file_would_unless_one_was_chosen(degree, model):
    empty = edits.cleared(edits.first_document().set("regression.degree", degree))
    assert typed(typed(empty, 0, "x", "1"), 0, "y", "2").sheet.regression.model == model


@pytest.mark.parametrize("way", ["typed", "pasted"])
@pytest.mark.parametrize(
    ("held", "text", "meant"),
    [
        ("12000 45500.5 90000", "36.000", "36000 or 36"),
        ("15 45500 90000", "36.000", "36000 or 36"),
        ("850 1200 990", "1.234", "1234 or 1.2340"),
        ("850 1200 990", "1.2340", 1.234),
        ("0.5 500 5000", "1.234", 1.234),
        ("2 3 9", "1.234", 1.234),
        ("12000 45500 90000", "36.5", 36.5),
    ],
)
def test_a_point_that_may_stand_between_thousands_is_asked_about(way, held, text, meant):
    document = with_table("n,km\n" + "".join(f"1,{each}\n" for each in held.split()), ["n"], "km")
    if isinstance(meant, str):
        with pytest.raises(InputError, match=f"could be {meant}"):
            entered(way, document, "km", text)
    else:
        assert entered(way, document, "km", text).data.y[0, 0] == meant


def test_a_quantity_follows_its_coefficients_or_goes():
    rows = "".join(f"{k},{k * k % 7},{'NS'[k % 2]},{k % 3},{k}\n" for k in range(12))
    document = with_table("u,v,side,w,y\n" + rows, ["u", "v", "side"], "y")
    document = document.set("regression.derive", ("gap = 2a3 - a0", "slope = a1", "named = v"))
    assert document.data.x_names == ("u", "v", "side = S")
    fewer = columns.with_inputs(document, ["v", "side", "w"])
    assert fewer.sheet.regression.derive == ("gap = 2a2 - a0", "named = v")
    rebased = typed(document, 0, "side", "E")
    assert rebased.data.levels("side")[0] == "E"
    assert rebased.sheet.regression.derive == ("slope = a1", "named = v")
