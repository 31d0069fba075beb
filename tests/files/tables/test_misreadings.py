"""Tables that would give a wrong fit without a word, if they were taken at face value."""

from datetime import timedelta

import numpy as np
import openpyxl
import pytest

from playground.core.errors import InputError
from playground.files.tables import (
    Ambiguous,
    ReadOptions,
    read_table,
    read_text,
    select,
    suggest,
)
from playground.files.tables.draft import with_all_inputs
from playground.files.tables.selection import Roles, model_inputs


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
        "a,1,2 | b,2,5 | Mean,1.5,3.5 | SD,0.71,2.12 | c,4,1 | d,5,3 | Mean,4.5,2 | SD,0.71,1.41",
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
    def inputs(text, name):
        return model_inputs(read(text), select(read(f"{name},y | 5,6")).data, [])

    assert inputs(text, "mass [kg]")[0] == inputs("mass | 1", "mass (kg)")
    with pytest.raises(InputError, match="Convert"):
        inputs(text, "mass (g)")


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


@pytest.mark.parametrize("name", ["Id", "plot id", "PassengerId", "ID_code", "Sample no.", "Run number", "#"])
def test_an_identifier_is_never_ticked_for_the_user(name):
    table = read(f"a,{name},b,label | 1,7,2,u | 2,8,3,v | 3,9,5,u | 5,10,1,v")
    assert suggest(table) == ((1, 3), (4,), True)
    assert with_all_inputs(table, Roles((1,), (4,), True)).x == (1, 3)


@pytest.mark.parametrize(
    "text",
    [
        "acid,a,b | 1,2,3 | 2,5,4",
        "Atomic number,a,b | 1,2,3 | 2,5,4",
        "NO,a,b | 4,2,3 | 9,5,4",
        "ID (mm),a,b | 1.5,2,3 | 2,5,4",
        "id,a | 1,2 | 2,5",
    ],
)
def test_a_quantity_is_not_taken_for_an_identifier(text):
    assert suggest(read(text)) == ((1,), (2,), False)


PUPILS = np.random.default_rng(3).uniform(10, 90, (9, 2)).round(1)
STATISTICS = {
    "Average": PUPILS.mean(0),
    "St. dev.": PUPILS.std(0, ddof=1),
    "StDevP": PUPILS.std(0),
    "Variance": PUPILS.var(0, ddof=1),
    "SEM": PUPILS.std(0, ddof=1) / 3,
    "Max": PUPILS.max(0),
    "Min": PUPILS.min(0),
    "n": (9, 9),
    "Media": PUPILS.mean(0),
    "Desviación": PUPILS.std(0, ddof=1),
    "England": PUPILS.sum(0),
}


def pupils(labels, at=9, names="ABCDEFGHI"):
    rows = [f"{name},{x},{y}" for name, (x, y) in zip(names, PUPILS, strict=True)]
    rows[at:at] = ["{},{:.2f},{:.2f}".format(label, *STATISTICS[label]) for label in labels]
    return points(" | ".join(["name,x,y", *rows]))


@pytest.mark.parametrize("label", [*STATISTICS][1:])
def test_statistics_at_the_foot(label):
    assert pupils(["Average", label]) == pupils([label, "Average"]) == PUPILS.tolist()


@pytest.mark.parametrize("labels", [["Max"], ["Min", "Max", "n"], ["St. dev."], ["Media", "Desviación"]])
def test_statistics_without_an_average(labels):
    assert pupils(labels) == PUPILS.tolist()


@pytest.mark.parametrize("at", [0, 4, 9])
def test_a_total_under_any_name(at):
    assert pupils(["England"], at) == PUPILS.tolist()


@pytest.mark.parametrize("name", ["Sd", "Max", "Min", "N", "Count"])
def test_a_pupil_named_like_a_statistic(name):
    assert pupils([], names=[*"ABCDEFGH", name]) == PUPILS.tolist()
    assert pupils(["Average"], names=[*"ABCDEFGH", name]) == PUPILS.tolist()
    assert len(points(f"who,x,y | a,0,20 | b,1,22 | c,2,24 | {name},3,25 | e,4,28")) == 5
    assert len(points("who,x,y | a,0,1 | b,1,0 | c,2,2 | d,2,1 | Max,0,0")) == 5


def values(*cells, **options):
    return select(column(*cells, **options), [1], [2]).data.x[:, 0].tolist()


def test_thousands_and_millions_are_one_scale():
    assert values("970", "1.06k", "1.5k", "2M") == [970, 1060, 1500, 2e6]
    assert values("970", "980", "990", "1.06k") == [970, 980, 990, 1060]
    assert values("270 K", "280 K") == [270, 280]


@pytest.mark.parametrize(
    ("cells", "way", "expected"),
    [
        (("800", "1 kg", "2 kg"), "missing", [1, 2]),
        (("3", "1 kg", "2 kg"), "alike", [3, 1, 2]),
        (("0.3", "0.1M", "0.2M"), "alike", [0.3, 0.1, 0.2]),
        (("20%", "25", "30%"), "alike", [0.2, 0.25, 0.3]),
        (("0.2", "0.25", "30%"), "plain", [0.2, 0.25, 0.3]),
    ],
)
def test_a_bare_number_among_suffixes_is_asked_about(cells, way, expected):
    with pytest.raises(Ambiguous, match="lacks the") as doubt:
        values(*cells)
    assert way in doubt.value.choices and values(*cells, bare_numbers=way) == expected


def test_zero_and_a_unit_in_the_heading_need_no_question():
    assert values("0", "20%", "30%") == [0, 0.2, 0.3]
    assert values("3", "1 kg", "2 kg", name="m (kg)") == [3, 1, 2]
    assert values("800", "900", "1 kg", name="m (g)") == [800, 900]


@pytest.mark.parametrize(
    ("cells", "options", "seconds"),
    [
        (("24:10", "50:05", "1:01:20"), {}, [1450, 3005, 3680]),
        (("00:30.0", "01:00.5"), {}, [30, 60.5]),
        (("0:24:10", "1:01:20"), {}, [1450, 3680]),
        (("5:00:00", "36:00:00"), {}, [18000, 129600]),
        (("5:30", "6:10"), {"name": "lap (mm:ss)"}, [330, 370]),
        (("24:10", "39:30"), {"times": "minutes"}, [1450, 2370]),
        (("2:10", "3:30"), {"times": "hours"}, [7800, 12600]),
        (("9:00", "9:00:30"), {"times": "clock"}, [0, 30]),
    ],
)
def test_durations_keep_their_zero(cells, options, seconds):
    assert np.multiply(values(*cells, **options), 86400) == pytest.approx(seconds)


@pytest.mark.parametrize("cells", [("24:10", "39:30"), ("10:05", "20:30", "1:01:20")])
def test_a_duration_without_units_is_asked_about(cells):
    with pytest.raises(Ambiguous, match="minutes and seconds"):
        values(*cells)


def test_a_workbooks_durations(tmp_path):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [1, timedelta(hours=6)], [2, timedelta(hours=12)]):
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    assert select(read_table(tmp_path / "book.xlsx")).data.y[:, 0].tolist() == [0.25, 0.5]


def test_weeks_are_dates_and_unknown_forms_are_no_category():
    assert values("2020-W52", "2020-W53", "2021-W01-3") == [0, 7, 16]
    with pytest.raises(InputError, match="needs numbers or dates"):
        values(*(f"2023 wk/{k}" for k in range(6)))


@pytest.mark.parametrize(
    "second", ["Run 2 | t (ms),v (m/s)", "t,v | ms,m/s", "t (ms),v (m/s),note", " | age,speed"]
)
def test_a_changed_header_is_asked_about(second):
    text = f"t (s),v (m/s) | 1,2 | 2,4 | 3,5 | {second} | 1000,3 | 2000,6"
    with pytest.raises(Ambiguous, match="a new header"):
        points(text)
    assert points(text, part=1) == [[1, 2], [2, 4], [3, 5]]
    assert points(text, part=2) == [[1000, 3], [2000, 6]]
    assert read(text, part=2).names[0] in ("t (ms)", "age") and len(points(text, part=0)) == 5


@pytest.mark.parametrize("rest", ["b,a | 6,3", "a,b | 3,6", "A,B | 3,6", "sensor,off | 3,6"])
def test_columns_follow_their_names(rest):
    assert points(f"a,b | 1,2 | 2,4 | {rest}") == [[1, 2], [2, 4], [3, 6]]


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("TOA5,CR1,7,Std,T1 | TIME,RECORD,Air | TS,RN,Deg C | ,,Avg", ("TIME", "RECORD", "Air (Deg C)")),
        ("# Gauge | day,site,flow | 20d,15s,14n", ("day", "site", "flow")),
    ],
)
def test_a_loggers_names(head, names):
    assert read(f"{head} | 2023-01-01,0,2.5 | 2023-01-02,1,3.5 | 2023-01-03,2,4").names == names


def test_a_header_after_a_hash_with_an_empty_column():
    assert read("Title | #,t,T,Event | 1,5,2, | 2,6,3,").names == ("#", "t", "T", "Event")


def test_the_exact_case_settles_a_name():
    assert points("T (K),t (s) | 1,2 | 3,4", ["t"], ["T"]) == [[2, 1], [4, 3]]


def test_the_base_level_is_first_in_the_alphabet():
    data = select(column("Low", "control", "high", "Low"), [1], [2]).data
    assert data.categories[0].levels == ("control", "high", "Low")


def test_a_replicates_number_is_no_input_and_the_last_label_is_the_class():
    assert suggest(read("Replicate,dose,alive | 1,0,99 | 2,0,97 | 1,5,40 | 2,5,44")) == ((2,), (3,), False)
    table = read("a,b,faculty,grade | 1,2,law,u | 2,3,law,v | 3,5,art,u | 5,1,art,v")
    assert suggest(table) == ((1, 2), (4,), True)
