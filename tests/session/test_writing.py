"""Typed cells against a plain list of rows."""

import random

import numpy as np
import pytest

from playground.core.errors import InputError
from playground.data.listing import Listing, without_rows
from playground.files import cells, project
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


def typed(document, row, name, text):
    block = cells.typed(document.data, cells.names(document.data).index(name), text)
    return cells.written(document, np.array([row]), block)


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
