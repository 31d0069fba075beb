import random
import struct
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from playground.core import limits
from playground.core.errors import InputError
from playground.files.tables import ReadOptions, read_table, select

# Holds x, y above (1, 1.234) and (2, 5), as every workbook here does.
XLS = Path(__file__).with_name("points.xls")


def xlsx(path, *sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, cells in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Run {number}")
        for place, value in cells.items():
            sheet[place] = value
    book.save(path)
    return path


def ods(path, last_row=""):
    def row(*values):
        cells = (
            f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
            if isinstance(value, str)
            else f'<table:table-cell office:value-type="float" office:value="{value}"/>'
            for value in values
        )
        padding = '<table:table-cell table:number-columns-repeated="16000"/>'
        return f"<table:table-row>{''.join(cells)}{padding}</table:table-row>"

    rows = row("x", "y") + row(1, 1.234) + row(2, 5) + last_row
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


@pytest.fixture(params=["xlsx", "xls", "ods"])
def workbook(request, tmp_path):
    cells = {"B2": "A title", "B4": "x", "C4": "y", "B5": 1, "C5": 1.234, "B6": 2, "C6": 5}
    makers = {"xlsx": lambda path: xlsx(path, cells), "ods": ods, "xls": lambda _: XLS}
    return makers[request.param](tmp_path / "book.dat")


def test_each_format(workbook):
    table = read_table(workbook, ReadOptions(decimal="comma"))
    assert table.names == ("x", "y") and len(table.sheets) == 1
    assert [column.values.tolist() for column in table.columns] == [[1, 2], [1.234, 5]]


def test_sheets_dates_errors_and_numbers_as_text(tmp_path):
    second = {"A3": "day", "B3": "y", "A4": date(2020, 3, 4), "B4": "1.200,5", "A5": date(2020, 3, 6)}
    second |= {"B5": "2.404", "A6": date(2020, 3, 7), "B6": "#DIV/0!"}
    path = xlsx(tmp_path / "book.xlsx", {"A1": "Read me"}, second, {}, {"A1": 7, "B1": 8})
    chosen = select(read_table(path))
    assert (chosen.data.x[:, 0].tolist(), chosen.data.y[:, 0].tolist()) == ([0, 2], [1200.5, 2404])
    assert "'Run 2'" in chosen.notes[0] and "row 6" in chosen.notes[-1]
    for sheet in ("run 4", "4"):
        assert read_table(path, ReadOptions(sheet=sheet)).preview() == [("7", "8")]
    with pytest.raises(InputError, match="'Run 1', 'Run 2'"):
        read_table(path, ReadOptions(sheet="Other"))


@pytest.mark.parametrize("corner", ["XFD1048576", "ZZ900000"])
def test_a_sparse_xlsx_is_refused(tmp_path, corner):
    with pytest.raises(InputError, match="stray cells"):
        read_table(xlsx(tmp_path / "sparse.xlsx", {"A1": 1, corner: 2}))


def test_repeated_ods_rows_count_only_if_filled(tmp_path):
    row = '<table:table-row table:number-rows-repeated="9000000"><table:table-cell {}/></table:table-row>'
    assert len(read_table(ods(tmp_path / "a.ods", row.format("")))) == 2
    with pytest.raises(InputError, match="limit"):
        read_table(ods(tmp_path / "b.ods", row.format('office:value-type="float" office:value="1"')))


def test_an_xls_with_a_cell_outside_its_grid(tmp_path):
    raw = bytearray(XLS.read_bytes())
    struct.pack_into("<HH", raw, raw.index(b"\x03\x02\x0e\x00") + 4, 65_000, 60_000)
    (tmp_path / "huge.xls").write_bytes(raw)
    with pytest.raises(InputError, match="damaged"):
        read_table(tmp_path / "huge.xls")


def test_the_unpacked_size_is_limited(monkeypatch, tmp_path):
    path = xlsx(tmp_path / "packed.xlsx", {"A1": "a" * 30_000})
    monkeypatch.setattr(limits, "FILE_BYTES", 20_000)
    with pytest.raises(InputError, match="unpacked"):
        read_table(path)


def test_fuzzing_gives_only_tables_or_messages(workbook, tmp_path):
    rng = random.Random(0)
    path, refused = tmp_path / "fuzz", 0
    for _ in range(150):
        raw = bytearray(workbook.read_bytes())
        for _ in range(rng.randint(1, 8)):
            raw[rng.randrange(4, len(raw))] = rng.randrange(256)
        path.write_bytes(raw)
        try:
            assert len(read_table(path)) > 0
        except InputError:
            refused += 1
    assert refused > 0
