import csv
import io
import random

import numpy as np
import pytest

from playground.core import limits
from playground.core.errors import InputError
from playground.files.tables import Ambiguous, ReadOptions, read_table, read_text, select, suggest

CLEAN = "x,y\n-1,0.5\n2,1200.25\n3.5,7\n"
POINTS = [[-1, 0.5], [2, 1200.25], [3.5, 7]]


def points(table, x=(), y=()):
    data = select(table, x, y).data
    return np.hstack([data.x, data.y]).tolist()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        CLEAN.replace(",", " , "),
        "x,y\n-1.,.5\n+2,+1.20025E+03\n03.5,7\n",
        CLEAN.replace("\n", ",\n") + ",,\n",
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace(",", " ").replace(".", ","),
        "sep=;\nx;y\n−1;0,5\n2;1.200,25\n3,5;7\n",
        '"x","y"\n"-1","0.5"\n"2","1,200.25"\n"3.5","7"\n',
        'Run 7, May 2020\n\nGain,2\nAuthor,Ann\n# a "comment\n' + CLEAN,
        CLEAN.replace("x,y\n", "x,y\n(s),(m)\n"),
        CLEAN.replace("x,y\n", "x,y\ns,-\n"),
        CLEAN.replace("\n2,", "\n# 5,5\n2,"),
        "# x y\n-1 0.5\n2 1200.25\n3.5 7\n",
        "   x        y\n  -1      0.5\n   2  1200.25\n 3.5        7\n",
        "     x        y\n0   -1      0.5\n1    2  1200.25\n2  3.5        7\n",
        '"x" "y"\n"1" -1 0.5\n"2" 2 1200.25\n"3" 3.5 7\n',
        ",x,y\n0,-1,0.5\n1,2,1200.25\n2,3.5,7\n",
        "town        x    y\nNew York    -1   0.5\nRome        2    1200.25\nSan Marino  3.5  7\n",
        'x,y,note\n-1,0.5,"two\nlines, here"\n2,1200.25,5" disc\n3.5,7\n',
        "```\n| x | y |\n|---|---|\n| -1 | 0.5 |\n| 2 | 1200.25 |\n| 3.5 | 7 |\n```",
    ],
)
def test_reads_like_the_clean_file(text):
    table = read_text(text)
    assert points(table, ["x"], ["y"]) == points(table) == POINTS
    assert select(table).rows_skipped == 0
    assert {"x", "y"} <= {name.split(" (")[0] for name in table.names}


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2\n3,4\n", ("column 1", "column 2"), 2),
        ("x,y\n1,2", ("x", "y"), 1),
        ("My data\n1;2\n3;4\n", ("column 1", "column 2"), 2),
        ("1,about 2\n3,4\n5,6\n", ("column 1", "column 2"), 3),
        ("name,size\nAnn,about 2\nBo,4\nCy,6\n", ("name", "size"), 3),
        ("land,2019,2020\nPeru,1,2\nChad,3,4\n", ("land", "2019", "2020"), 2),
        ("t,1,2\n0,5,6\n1,7,8\n", ("t", "1", "2"), 2),
        ("Time (s) Speed (m/s)\n1 2\n3 4\n", ("Time (s)", "Speed (m/s)"), 2),
        ("Fall time  Height\n1  2\n3  4\n", ("Fall time", "Height"), 2),
        ("Inside,,Outside,\nt1,h1,t2,h2\n1,2,3,4\n5,6,7,8\n", ("t1", "h1", "t2", "h2"), 2),
        ("x\n1,5\n2,5\n", ("x",), 2),
        ("x,y\nNA,NA\n1,2\n3,4\n", ("x", "y"), 3),
        ("t,s\n1,2\n3,4\n", ("t", "s"), 2),
        ("rank,y\n#1,2\n#2,4\n", ("rank", "y"), 2),
        ("1,2\n2,4\nlost,gone\n3,5\n4,6\n5,7\n", ("column 1", "column 2"), 6),
    ],
)
def test_finds_the_header(text, names, rows):
    table = read_text(text)
    assert (table.names, len(table)) == (names, rows)


def test_the_header_can_be_given():
    assert read_text("1,2\n3,4\n", ReadOptions(header_row=1)).names == ("1", "2")
    assert read_text("t,1\n3,4\n", ReadOptions(header_row=0)).preview() == [("t", "1"), ("3", "4")]


@pytest.mark.parametrize(
    "row", ["NA,1", "4,", "#DIV/0!,1", "4,inf", "4,about 5", "x,y", "4,1,500", "Total,1207.75", "4.5,1207.75"]
)
def test_a_row_left_out_is_counted_and_named(row):
    text = CLEAN + "0,0\n" + row
    chosen = select(read_text(text))
    assert (len(chosen.data), chosen.rows_skipped) == (4, 1)
    assert "row 6" in chosen.notes[-1]


def test_a_class_called_average_is_kept():
    table = read_text("x,grade\n1,average\n2,good\n3,good\n4,average\n")
    assert len(select(table, ["x"], ["grade"], classify=True).data) == 4


def test_a_point_that_happens_to_be_a_sum_is_kept():
    assert len(select(read_text("0,0\n1,2\n2,4\n3,6\n6,12\n")).data) == 5


def test_a_declared_gap():
    assert points(read_text("Missing: -999\n" + CLEAN + "4,-999\n")) == POINTS


@pytest.mark.parametrize(
    ("cells", "field", "readings"),
    [
        (["1,234", "2,500"], "decimal", {"point": [1234, 2500], "comma": [1.234, 2.5]}),
        (["950", "1.200"], "decimal", {"point": [950, 1.2], "comma": [950, 1200]}),
        (["03/04/2020", "03/05/2020"], "date_order", {"dmy": [0, 30], "mdy": [0, 1]}),
    ],
)
def test_ambiguity_is_raised_only_for_a_column_in_use(cells, field, readings):
    text = "a\tb\tc\n" + "".join(f"{cell}\t1\t2\n" for cell in cells)
    assert len(select(read_text(text), ["b"], ["c"]).data) == 2
    with pytest.raises(Ambiguous, match=r"'a', row \d") as caught:
        select(read_text(text), ["a"], ["c"])
    assert (caught.value.field, list(caught.value.choices)) == (field, list(readings))
    for choice, values in readings.items():
        assert (
            select(read_text(text, ReadOptions(**{field: choice})), ["a"], ["c"]).data.x[:, 0].tolist()
            == values
        )


def test_a_far_cell_settles_the_decimal_mark():
    table = read_text("x;y\n" + "1;1,234\n" * 40_000 + "2;1,234.5\n")
    assert table.columns[1].values[[0, -1]].tolist() == [1234, 1234.5]


@pytest.mark.parametrize(
    "cells",
    [
        ("2020-02-28", "2020-03-01 12:00"),
        ("2020-02-28T01:00:00+01:00", "2020-03-01T12:00:00Z"),
        ("28/02/2020", "1/3/2020 12:00:00,0"),
        ("2/28/20 12:00 AM", "3/1/20 12:00 PM"),
        ("01.02.2020", "03.02.2020 12:00"),
        ("28-Feb-20", "March 1st, 2020 12:00"),
        ("0:00:00", "60:00:00"),
    ],
)
def test_dates_count_days(cells):
    assert points(read_text("t;y\n{};1\n{};2\n".format(*cells))) == [[0, 1], [2.5, 2]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings_and_a_text_file_named_xls(tmp_path, encoding):
    path = tmp_path / "export.xls"
    path.write_bytes(CLEAN.replace("x,y", "Höhe,Länge").encode(encoding))
    assert points(read_table(path), ["HÖHE "], ["länge"]) == POINTS


def test_an_accent_late_in_the_file(tmp_path):
    path = tmp_path / "late.csv"
    path.write_bytes(("x,kind\n" + "1,gull\n" * 20_000 + "2,Adélie\n").encode())
    assert read_table(path).columns[1].labels == ("gull", "Adélie")


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("odd", ["", "NA", '"7"', "seven", " 7 "])
def test_many_chunks_keep_their_rows_in_step(separator, odd):
    rows = [f"{i}{separator}{odd if i % 9001 == 5 else i / 4}" for i in range(30_000)]
    table = read_text("\n".join([f"x{separator}y", *rows]))
    x, y = (column.values for column in table.columns)
    expected = np.where(x % 9001 == 5, 7 if "7" in odd else np.nan, x / 4)
    assert np.array_equal(x, np.arange(30_000)) and np.array_equal(table.lines, x + 2)
    assert np.array_equal(y, expected, equal_nan=True)


def test_progress_rises_and_can_cancel(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("x,y\n" + "1,2\n" * 400_000)
    shares = []
    read_table(path, progress=shares.append)
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        read_table(path, progress=lambda share: share / 0)


@pytest.mark.parametrize(
    ("content", "message"),
    {
        b"": "empty",
        b"x,y\n": "no rows",
        b"\x89PNG\r\n\x1a\n" + bytes(100): "not a table",
        b"PK\x03\x04 and no more": "damaged",
        b"x,y\n1,2,5\n2,3,5\n": "2 names",
        b'x,y,note\n1,2,"open\n3,4,b\n5,6,c\n': "Row 2 has a quote",
        b"1," * limits.COLUMNS + b"1\n": f"limit is {limits.COLUMNS:,}",
        b"1,2\n" * (limits.ROWS + 1): "limit of 1,000,000",
        b"1" * 3_000_000: "line is longer",
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(tmp_path, content, message):
    path = tmp_path / "bad.csv"
    path.write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.csv.*{message}"):
        read_table(path)


def test_a_missing_or_huge_file(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        read_table(tmp_path / "none.csv")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="200,000,000"):
        read_table(file.name)


def test_fuzzing_gives_only_tables_or_messages(tmp_path):
    rng = random.Random(0)
    pieces = [
        *'\n\n\n,,;\t |"#.-:/e%0129x²٣\0\r\f',
        "NA",
        "null",
        "1e308",
        "Total",
        "1,234",
        "1/2/03",
        "2020-01-31",
    ]
    path, read = tmp_path / "fuzz.csv", 0
    for _ in range(1200):
        parts = list(rng.choice(["", CLEAN, "a;b;c\n1,5;2020-01-01;u\n2;2020-01-02;v\n", "a b\n1 2\n3 4\n"]))
        for _ in range(rng.randint(1, 12)):
            parts.insert(rng.randint(0, len(parts)), rng.choice(pieces))
        path.write_bytes("".join(parts).encode(rng.choice(["utf-8", "utf-8", "cp1252"]), "replace"))
        try:
            table = read_table(path, ReadOptions(header_row=rng.choice([None, None, None, 0, 2])))
            assert len(table.preview()) == len(table) == len(table.columns[-1].values)
            chosen = select(table, *suggest(table))
        except InputError:
            continue
        assert np.isfinite(chosen.data.x).all() and len(chosen.data) + chosen.rows_skipped == len(table)
        read += 1
    assert read > 100


TAKEN_FOR_BIG5 = pytest.mark.xfail(strict=True, reason="chardet takes a few accents among digits for Big5")
LEGACY_HEADERS = [
    ("Größe;Gewicht", "cp1252"),
    ("Höhe;Größe", "cp1252"),
    ("Año;Tamaño", "cp1252"),
    ("Długość;Wysokość", "cp1250"),
    ("цена;y", "cp1251"),
]


def sizes(tmp_path, header, encoding):
    path = tmp_path / "sizes.csv"
    path.write_bytes((header + "\r\n" + "".join(f"{i},5;{i * i}\r\n" for i in range(200))).encode(encoding))
    return path


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        *(pytest.param(*case, marks=TAKEN_FOR_BIG5) for case in LEGACY_HEADERS),
        ("時間;温度", "cp932"),
        ("Größe;Maß", "utf-16-be"),
    ],
)
def test_a_short_header_is_not_drowned_by_its_numbers(tmp_path, header, encoding):
    assert read_table(sizes(tmp_path, header, encoding)).names == tuple(header.split(";"))


@pytest.mark.parametrize(("header", "encoding"), LEGACY_HEADERS)
def test_a_mistaken_code_page_spares_the_numbers_and_can_be_put_right(tmp_path, header, encoding):
    path = sizes(tmp_path, header, encoding)
    assert points(read_table(path)) == [[i + 0.5, i * i] for i in range(200)]
    assert read_table(path, ReadOptions(encoding=encoding)).names == tuple(header.split(";"))


@pytest.mark.parametrize("cell", ["1_0", "5,"])
def test_what_only_python_takes_for_a_number_is_left_out(cell):
    assert points(read_text(f"x;y\n1;2\n3;4\n5;{cell}\n")) == [[1, 2], [3, 4]]


@pytest.mark.parametrize("seed", range(40))
def test_numbers_beside_text_keep_their_cells(seed):
    rng = random.Random(seed)
    separator, worded = rng.choice(",;|"), rng.sample([True, False, False, rng.random() < 0.5], 4)
    words = ["gull", "Adélie", "sea eagle", *rng.choice([[], [f"a{separator}b"], ['say "hi"'], ["12"]])]
    rows = [[rng.choice(words) if word else rng.uniform(-9, 9) for word in worded] for _ in range(60)]
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([list("pqrs"), *rows])
    table = read_text(text.getvalue(), ReadOptions(header_row=1))
    for column, word, cells in zip(table.columns, worded, zip(*rows, strict=True), strict=True):
        assert [column.labels[int(v)] if word else v for v in column.values] == list(cells)
