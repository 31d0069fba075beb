from datetime import datetime

import numpy as np
import pytest

from playground.core.errors import InputError
from playground.data.origins import date_origins
from playground.files.tables import read_text, select, suggest
from playground.files.tables.selection import model_inputs

BIRDS = read_text("kind,Wing (cm),mass,eggs\ntern,1,2,3\nGull,4,5,1\ngull ,7,NA,3\ntern,2,2,1\nNA,3,3,1\n")


def test_columns_by_name_or_position():
    data = select(BIRDS, [" WING", "4"], [3]).data
    assert (data.x_names, data.y_names) == (("Wing (cm)", "eggs"), ("mass",))
    assert data.x[0].tolist() == [1, 3]


def test_defaults():
    assert select(read_text("n,Y,X\n1,2,3\n")).data.x_names == ("X",)
    assert select(read_text("name,a,b\nu,2,3\n")).data.y_names == ("b",)
    assert select(BIRDS, y=["mass"], every_input=True).data.x_names == ("Wing (cm)", "eggs")


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ((), (), "--x and --y.*'eggs'"),
        ((), ["mass"], "--x and --y"),
        (["beak"], ["mass"], "no column 'beak'"),
        (["0"], ["mass"], "no column '0'"),
        (["mass"], ["kind"], "--classify"),
    ],
)
def test_messages(x, y, message):
    with pytest.raises(InputError, match=message):
        select(BIRDS, x, y)


def test_a_repeated_name_needs_a_position():
    with pytest.raises(InputError, match="Several columns"):
        select(read_text("a,a,b,c\n1,2,3,4\n"), ["a"], ["b"])


def test_text_and_numeric_classes():
    chosen = select(BIRDS, ["wing"], ["kind"], classify=True)
    assert (chosen.data.classes, chosen.data.labels.tolist()) == (("Gull", "tern"), [1, 0, 0, 1])
    assert chosen.rows_skipped == 1 and "'gull' is read as 'Gull'" in chosen.notes[0]
    assert select(BIRDS, ["wing"], ["eggs"], classify=True).data.classes == ("1", "3")


@pytest.mark.parametrize("labels", [("+", "-"), ("1", "2", "3+")])
def test_odd_labels_are_classes(labels):
    table = read_text("x,c\n" + "".join(f"{i},{label}\n" for i, label in enumerate(labels * 2)))
    chosen = select(table, ["x"], ["c"], classify=True)
    assert (chosen.data.classes, chosen.rows_skipped) == (labels, 0)


def test_too_many_classes():
    with pytest.raises(InputError, match="limit of 10"):
        select(read_text("".join(f"{i},name{i}\n" for i in range(1500))), [1], [2], classify=True)


def test_another_table_counts_from_the_same_day():
    chosen = select(read_text("day,y\n2020-01-03,1\n2020-01-01 06:00,2\n"))
    assert date_origins(chosen.data) == {"day": datetime(2020, 1, 1, 6)}
    assert "since 2020-01-01 06:00" in chosen.notes[0]
    later = read_text("y,Day\n1,2020-01-11\n2,NA\n3,2020-01-01\n")
    assert np.array_equal(model_inputs(later, chosen.data, []), [[9.75], [np.nan], [-0.25]], equal_nan=True)
    assert model_inputs(later, select(read_text("Day,y\n2020-01-02,1\n")).data, [])[0] == 9
    with pytest.raises(InputError, match="holds dates"):
        model_inputs(later, select(read_text("day,y\n1,2\n")).data, [])


def test_inputs_without_a_header_go_by_order():
    data = select(read_text("a,b,y\n5,6,7\n"), ["a", "b"], ["y"]).data
    assert model_inputs(read_text("1,2\n3,4\n"), data, []).tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("table", "roles"),
    [
        (BIRDS, ((2, 3), (1,), True)),
        (read_text("y,x\n1,2\n"), ((2,), (1,), False)),
        (read_text("x,y,z\n1,2,3\n"), ((1, 2), (3,), False)),
        (read_text("a,day\n1,2020-01-01\n"), ((2,), (1,), False)),
        (read_text("a\n1\n"), ((1,), (), False)),
    ],
)
def test_suggestions(table, roles):
    assert suggest(table) == roles
