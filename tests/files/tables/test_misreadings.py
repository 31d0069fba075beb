"""Tables that would give a wrong fit without a word, if they were taken at face value."""

import numpy as np
import openpyxl
import pytest

from playground.core.errors import InputError
from playground.files.tables import (
    Ambiguous,
    ReadOptions,
    read_inputs,
    read_table,
    read_text,
    select,
    suggest,
)


def read(text, **options):
    return read_text(text.replace(" | ", "\n"), ReadOptions(**options))


def points(text, x=(), y=(), **options):
    data = select(read(text, **options), x, y).data
    return np.hstack([data.x, data.y]).tolist()


def column(*cells, name="t", **options):
    return read("\n".join([f"{name};y", *(f"{cell};{i}" for i, cell in enumerate(cells))]), **options)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("land,code,2020,1990 | A,a,1.5,2 | B,b,3,4 | C,c,5,6", ("land", "code", "2020", "1990")),
        ("Source,Bank |  | land,1990,2020 | A,1,2 | B,3,4 | C,5,6", ("land", "1990", "2020")),
        ("Revised,2020-05-06, |  | land,1990,2020, | A,,, | B,3,4, | C,5,6,", ("land", "1990", "2020")),
        ("land,2020 | A,1 | B,3 | C,5", ("land", "2020")),
        ("town,2019,2020 | A,1500,2300 | B,2010,2500 | C,900,1200", ("town", "2019", "2020")),
        ("2010,2020 | 1.5,2 | 3,4 | 5,6", ("2010", "2020")),
        (",0,1 | 0,0.3,-1.2 | 1,1.1,0.4 | 2,-0.7,2.2", ("column 1", "0", "1")),
        ("0,1 | 10.1,5.4 | 10.3,5.3 | 10.2,5.1", ("0", "1")),
        ("dye,400,450,500 | a,.1,.2,.3 | b,.2,.4,.1 | c,.3,.1,.2", ("dye", "400", "450", "500")),
        ("land,2020-01-01,2020-02-01 | A,1,2 | B,3,4 | C,5,6", ("land", "2020-01-01", "2020-02-01")),
        ("land,Births, | ,2019,2020 | A,1,2 | B,3,4 | C,5,6", ("land", "2019", "2020")),
        ("name,born | Ann,1950 | Bo,1250 | Cy,1290", ("name", "born")),
        ("Ann,1950,2010 | Bo,1940,2001 | Cy,1930,1999", ("column 1", "column 2", "column 3")),
        ("0,1 | 0.1,1.1 | 0.2,1.2", ("column 1", "column 2")),
        ("t,mass | s,kg | 1,2 | 3,4 | 5,6", ("t (s)", "mass (kg)")),
        (
            "t,Inside,,Outside, | ,T,RH,T,RH | 1,2,3,4,5 | 2,3,4,5,6 | 3,4,5,6,7",
            ("t", "Inside T", "Inside RH", "Outside T", "Outside RH"),
        ),
        (
            "Run A,,Run B, | x,y,x,y | 1,2,3,4 | 2,3,4,5 | 3,4,5,6",
            ("Run A x", "Run A y", "Run B x", "Run B y"),
        ),
        ("Day,Rain,Rain | ,north,south | 1,2,3 | 2,3,4 | 3,4,5", ("Day", "north", "south")),
        ("# of legs,speed | 1,2 | 3,4 | 5,6", ("# of legs", "speed")),
        ("#,load,sag | 1,2,3 | 2,4,5 | 3,6,7", ("#", "load", "sag")),
        ("# time drop | # s m | # ---- | 1 2 | 3 4 | 5 6", ("time (s)", "drop (m)")),
        ("t=0 s,v=1.5 m/s | t=1 s,v=2.5 m/s | t=2 s,v=3 m/s", ("t (s)", "v (m/s)")),
    ],
)
def test_names(text, names):
    table = read(text)
    assert (table.names, len(table)) == (names, 3)


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("# (-99.99 missing data)", "-99.99"),
        ("Values of 9999 were not recorded", "9999"),
        ("# NODATA_value -32768", "-32768"),
        ("# _FillValue=1e20", "1e20"),
        ("# We wrote -999 whenever the pen ran dry.", "-999.0"),
        ("# 3 gaps are coded as 0", "0"),
        ("# Missing: -9.99 or -1", "-1"),
        ("Fehlwert:-777", "-777"),
    ],
)
def test_declared_codes(words, code):
    assert points(f"{words} | x,y | 1,3 | 2,{code} | 4,5") == [[1, 3], [4, 5]]


def test_an_undeclared_code_is_pointed_out():
    text = "x,y | 1,3 | 2,-200 | 3,4 | 4,-200 | 5,7"
    assert "--missing=-200" in select(read(text)).notes[-1]
    assert points(text, missing=[-200]) == [[1, 3], [3, 4], [5, 7]]
    assert not select(read(text.replace("-200", "9"))).notes


@pytest.mark.parametrize(
    "labels",
    [("K", "Na"), ("Mild", "None"), ("AA", "Aa", "aa"), ("AaBb", "aabb"), ("1st", "2nd"), ("10mg", "20mg")],
)
def test_classes(labels):
    assert select(column(*labels * 2), ["y"], ["t"], classify=True).data.classes == labels


def test_na_among_initials_is_asked_about():
    with pytest.raises(Ambiguous, match="NA could be"):
        select(column("EU", "NA", "SA"), ["y"], ["t"], classify=True)
    assert select(column("EU", "NA", "", missing=[""]), ["y"], ["t"], classify=True).data.classes == (
        "EU",
        "NA",
    )


@pytest.mark.parametrize(
    "rows",
    [
        "a,1,2 | b,2,5 | Total,3,7 | c,4,1 | d,5,3 | Total,9,4",
        "a,1,2 | b,2,5 | North total,3,7 | c,4,1 | d,5,3 | South total,9,4 | Grand Total,12,11",
        "Total A,3,7 | a,1,2 | b,2,5 | Total B,9,4 | c,4,1 | d,5,3",
        "a,1,2 | b,2,5 | Mean,1.5,3.5 | c,4,1 | d,5,3 | Mean,4.5,2",
        "a,1,2 | b,2,5 | ,3,7 | c,4,1 | d,5,3 | ,9,4",
        "Total,12,11 | a,1,2 | b,2,5 | c,4,1 | d,5,3",
        "Total Recall,1,2 | Max,2,5 | Mean Girls,4,1 | d,5,3",
    ],
)
def test_subtotals(rows):
    assert points(f"item,x,y | {rows}") == [[1, 2], [2, 5], [4, 1], [5, 3]]


@pytest.mark.parametrize(
    "text",
    [
        "1 10 | 2 12 | 3 14 | 4 16 7 | 5 18 8",
        "1 10 | 2 12 | 3 14 6 | 4 16 7 | 5 18 8",
        "x,y | 1,10.0 | 2,12.0 | 3,14.0 | 4,16.0,7 | 5,18.0,8",
        "x,y | 1,10 | 2,12,door opened | 3,14 | 4,16 | 5,18",
        "1   10   1.5   2.5 | 2   12************ | 3   14   1.5****** | 4   16   1.5   2.5"
        " | 5   18   1.5   2.5",
        "1   10   1.5   2.5 | 2   12         2.5 | 3   14   1.5   2.5 | 4   16   1.5   2.5"
        " | 5   18   1.5   2.5",
        "x,y | 1,10 p | 2,12 | 3,14* | 4,16 (e) | 5,18 bp",
        "x,y | 1 s,10°C | 2 s,12°C | 3 s,14°C | 4 s,16°C | 5 s,18°C",
        "x: 1\ty: 10 | x: 2\ty: 12 | x: 3\ty: 14 | x: 4\ty: 16 | x: 5\ty: 18",
        "x:1 y:10 | x:2 y:12 | x:3 y:14 | x:4 y:16 | x:5 y:18",
        "My run | x (s);1;2;3;4;5 | y (m);10;12;14;16;18",
        "x 1 2 3 4 5 | y 10 12 14 16 18",
    ],
)
def test_the_good_cells_are_read(text):
    assert points(text, [1], [2]) == [[x, 8 + 2 * x] for x in range(1, 6)]


def test_split_thousands_and_other_units_are_not_taken_for_values():
    assert points("x,y | 1,700 | 2,800 | 3,900 | 4,1,000 | 5,1,100")[-1] == [3, 900]
    assert points("x,y | 1,700 g | 2,800 g | 3,1 kg") == [[1, 700], [2, 800]]
    with pytest.raises(Ambiguous, match="1200"):
        points("x,y | 1,950 | 2,1.200")


def test_a_rare_status_letter():
    assert column(*["1.5"] * 501, "2.5 p", *["1.5"] * 500).columns[0].values[501] == 2.5


def test_tickets_are_not_quantities():
    assert column("113803", "PC 17599", "373450", "A/5 21171", "330877", "17463").columns[0].kind == "text"


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (("9:0:0", "12:0:0", "15:00:0"), [0, 0.125, 0.25]),
        (("18.00.00", "21.00.00", "00.00.00"), [0, 0.125, 0.25]),
        (("2020-01-01 6.00", "2020-01-01 18.00.00"), [0, 0.5]),
        (("6:00 PM", "9:00 PM", "3:00 AM"), [0, 0.125, 0.375]),
        (("Nov-21", "Dec-21", "Jan-22"), [0, 30, 61]),
        (("Jan-98", "Jan-99"), [0, 365]),
        (("11/2021", "1/2022"), [0, 61]),
        (("11/21", "12/21", "01/22"), [0, 30, 61]),
        (("2021M11", "2022 Jan"), [0, 61]),
        (("Dec 30", "Dec 31", "Jan 2"), [0, 1, 3]),
        (("28-Feb", "29-Feb", "1-Mar"), [0, 1, 2]),
        (("03-30", "03-31", "04-01"), [0, 1, 2]),
        (("2021Q4", "2022-Q1", "Q2 2022", "3Q22"), [0, 92, 182, 273]),
        (("22.30", "23.15", "00.00", "00.45"), [0, 1 / 32, 2 / 32, 3 / 32]),
        (("3/14", "3/16"), [0, 2]),
        (("31.03.", "02.04."), [0, 2]),
        (("20310331", "20310401"), [0, 1]),
        (("203103311200", "203104010000"), [0, 0.5]),
    ],
)
def test_times_and_dates(cells, days):
    assert select(column(*cells), [1], [2]).data.x[:, 0].tolist() == days


def test_what_the_name_or_the_whole_column_tells():
    assert select(column("44269", "44275.5", name="Date")).data.x[:, 0].tolist() == [0, 6.5]
    assert select(column("9:0", "12:0", name="time")).data.x[:, 0].tolist() == [0, 0.125]
    assert select(column("2010-11", "2011-12", "2012-13")).data.x[:, 0].tolist() == [2010, 2011, 2012]


@pytest.mark.parametrize("rows", ["A,1,2 | B,3,14 | C,7,6", "ab,4.5,9.1 | c,5.5,11.2 | D,4.1,8.3"])
def test_a_first_row_that_may_be_names_is_asked_about(rows):
    with pytest.raises(Ambiguous, match="names or a point"):
        points(f"dose,5,10 | {rows}")


def test_a_sheet_that_runs_across(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Trial"], ["load", 1, 2, 3], ["sag", 4, 5, 7]):
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx", wanted=["load", "sag"])
    assert select(table).data.y[:, 0].tolist() == [4, 5, 7]


def test_a_table_of_words():
    assert read("sky,go | sun,yes | rain,no").preview() == [("sun", "yes"), ("rain", "no")]


@pytest.mark.parametrize("text", ["mass (kg),n | 1,2", "mass,n | kg,s | 1,2", "mass,n | 1 kg,2 | 2 kg,3"])
def test_a_model_keeps_its_unit(text):
    assert read_inputs(read(text), ["mass [kg]"], {})[0] == read_inputs(read("mass | 1"), ["mass (kg)"], {})
    with pytest.raises(InputError, match="Convert"):
        read_inputs(read(text), ["mass (g)"], {})


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("label,a,b,c | 0,1,2,3 | 1,2,3,4 | 0,3,4,5", ((2, 3, 4), (1,), True)),
        ("a,b,Target | 1,2,0.5 | 2,3,1.5 | 3,5,0.5", ((1, 2), (3,), False)),
        ("label,a,b | u,1,2 | v,2,3 | w,3,5", ((2,), (3,), False)),
    ],
)
def test_a_target_is_preselected_by_its_name(text, roles):
    assert suggest(read(text)) == roles
