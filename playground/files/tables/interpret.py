"""From cells to values, with the conventions that the table as a whole shows."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

import numpy as np

from playground.core.numbers import counted
from playground.data.dataset import Array
from playground.files.tables import numbers
from playground.files.tables.layout import Body
from playground.files.tables.options import MARKS, Ambiguous, Progress, ReadOptions, quoted
from playground.files.tables.table import Column, Table, fold

_SUMMARY = re.compile(
    r"((grand|sub) ?-?)?(totals?|totale?|sum|summe|gesamt|somme|mean|average|avg|mittelwert|moyenne|median"
    r"|std\.? ?(dev)?|sd|count|min|max|合计|合計|итого)\W*"
)
_DECLARED_GAP = re.compile(
    r"\b(?:missing|no ?data|fill)[\w ]{0,20}[:=]?\W{0,3}?(-99+\.?[09]*|999+\.?[09]*)\b", re.I
)


def interpret(
    title: str, body: Body, sheets: tuple[str, ...], options: ReadOptions, progress: Progress
) -> Table:
    columns = _columns(body)
    lines = np.concatenate(body.lines)
    ticks, total = 0, len(columns) * len(body.lines)

    def tick() -> None:
        nonlocal ticks
        ticks += 1
        progress(min(ticks / total, 1))

    for column in columns:
        progress(0)
        column.find_kind()
    decimal = _read_numbers([c for c in columns if c.kind == "number"], options, lines, tick)
    order = _read_dates([c for c in columns if c.kind == "date"], options.date_order, lines, tick)
    for column in columns:
        if column.kind == "text":
            column.read_labels(tick)
        elif column.kind == "empty":
            column.values = np.full(len(lines), np.nan)
    summaries = _blank_summaries(columns, lines)
    notes = [*_set_aside(body), *_blank_declared_gaps(body, columns)]
    notes += [f"Left out row {line}, which is a total or another summary." for line in summaries]
    if len(sheets) > 1:
        notes.insert(0, f"Read the sheet {quoted(options.sheet or '')}, one of {len(sheets)}.")
    detected = replace(options, decimal=decimal, date_order=order, header_row=body.layout.header_line)
    return Table(title, tuple(columns), lines, sheets, detected, tuple(notes), (*body.misfits, *summaries))


def _columns(body: Body) -> list[Column]:
    """Named columns, without the empty margins on either side."""
    layout = body.layout

    def heading(cells: list[str], j: int) -> str:
        return unicodedata.normalize("NFC", " ".join(cells[j].split())) if j < len(cells) else ""

    used = [
        j for j, blocks in enumerate(body.blocks) if heading(layout.names, j) or any(map(str.strip, blocks))
    ]
    columns = []
    for position, j in enumerate(range(used[0], used[-1] + 1) if used else range(1), 1):
        name = heading(layout.names, j)
        aliases = [re.sub(r" ?[(\[].*", "", name), *(heading(cells, j) for cells in layout.headings)]
        name_or_place = name or f"column {position}"
        columns.append(Column(name_or_place, body.blocks[j], bool(name), tuple(filter(None, aliases))))
    return columns


def _read_numbers(
    columns: list[Column], options: ReadOptions, lines: Array, tick: Callable[[], None]
) -> str | None:
    """Settle what 1,234 means in each column: by the option, the column itself, or else the other columns."""
    proofs = [_proved(column, workbook=options.sheet is not None) for column in columns]
    shared = "".join(set("".join(proofs)))
    for column, proof in zip(columns, proofs, strict=True):
        decimal = MARKS[options.decimal] if options.decimal else proof or shared
        # Between commas, a comma in another column's quotes may be a list as well as a decimal mark.
        weak = decimal == "," and options.separator == "comma" and not (options.decimal or proof)
        if len(decimal) == 1 and not weak:
            column.read_numbers(".,".replace(decimal, ""), tick)
            continue
        column.read_numbers("", tick)
        column.doubt = _doubt(column, lines, ",")
        if weak or "," in proof or _points_may_group(column, options.separator):
            column.doubt = column.doubt or _doubt(column, lines, ".")
    return options.decimal or {mark: name for name, mark in MARKS.items()}.get(shared)


def _proved(column: Column, workbook: bool) -> str:
    proof = ""
    for block in column.blocks:
        if workbook:
            # Its own numbers arrive with a point, which says nothing about the cells typed as text.
            block = "\n".join(re.findall("(?m)^.*,.*", block)) if "," in block else ""
        # Once one mark is proved, the other needs a look only where it occurs.
        among = "".join(mark for mark in ".," if mark not in proof and (not proof or mark in block))
        proof += numbers.decimal_marks(block, among)
    return proof


def _points_may_group(column: Column, separator: str | None) -> bool:
    """1.234 is a decimal, unless the table hints at the continental style, as 950 above 1.200 does."""
    if separator in ("comma", "semicolon"):
        return separator == "semicolon"
    dotted = any("." in block for block in column.blocks)
    return dotted and any(re.fullmatch(r"-?\d{3}", cell) for cell in column.sample())


def _doubt(column: Column, lines: Array, mark: str) -> Ambiguous | None:
    found = numbers.first_doubtful("\n".join(column.blocks), mark)
    if not found:
        return None
    row, cell = found
    meanings = {name: cell.replace(mark, "." if sign == mark else "") for name, sign in MARKS.items()}
    return Ambiguous(
        f"{column.place(lines[row], cell)} could be {' or '.join(meanings.values())}.",
        "decimal",
        {name: f"{cell} is {meaning}" for name, meaning in meanings.items()},
    )


def _read_dates(
    columns: list[Column], order: str | None, lines: Array, tick: Callable[[], None]
) -> str | None:
    proved = {column.read_dates(order, lines, tick) for column in columns} - {None}
    if len(proved) != 1:
        return order
    order = proved.pop()
    for column in columns:
        if column.doubt and order in column.doubt.choices:
            column.doubt = None
            column.read_dates(order, lines, tick)
    return order


def _set_aside(body: Body) -> list[str]:
    notes = []
    if body.layout.above:
        notes.append(
            f"Passed over {counted(len(body.layout.above), 'row')} of titles or units above the data."
        )
    if body.comments:
        notes.append(f"Passed over {counted(body.comments, 'comment row')}.")
    if body.misfits:
        notes.append(
            f"Left out {counted(len(body.misfits), 'row')} with other than {len(body.blocks)} cells;"
            f" the first is row {body.misfits[0]}."
        )
    return notes


def _blank_declared_gaps(body: Body, columns: list[Column]) -> list[str]:
    """Honour a title row such as "Missing: -999"."""
    found = _DECLARED_GAP.search("\n".join(" ".join(cells) for _, cells in body.layout.above))
    if not found:
        return []
    for column in columns:
        if column.kind == "number":
            column.values[column.values == float(found[1])] = np.nan
    return [f"{found[1]} is read as missing, as the rows above the data say."]


def _blank_summaries(columns: list[Column], lines: Array) -> list[int]:
    """Totals and means at the foot of a table are not points. Returns their rows in the file."""
    found: list[int] = []
    start = max(len(lines) - 8, 2)
    foot = list(zip(*(islice(column.cells(start), 8) for column in columns), strict=True))
    for row, cells in reversed(list(enumerate(foot, start))):
        labelled = any(_is_summary(column, cell, row) for column, cell in zip(columns, cells, strict=True))
        if labelled or _is_bare_total(columns, cells, row):
            found.insert(0, int(lines[row]))
            for column in columns:
                column.values[row] = np.nan
        elif all(np.isfinite(column.values[row]) for column in columns if column.kind == "number"):
            break
    return found


def _is_summary(column: Column, cell: str, row: int) -> bool:
    if not _SUMMARY.fullmatch(fold(cell)):
        return False
    # "Average" can be a class, and Max a name.
    common = column.kind == "text" and (column.values == column.values[row]).sum() > 1
    return not common and (column.kind != "text" or fold(cell) not in ("min", "max", "sd"))


def _is_bare_total(columns: list[Column], cells: tuple[str, ...], row: int) -> bool:
    """A row whose every number is the sum of those above."""
    filled = [c.values for c, cell in zip(columns, cells, strict=True) if cell and c.kind == "number"]
    if row < 4 or not filled:
        return False
    with np.errstate(all="ignore"):
        sums = (values[:row].sum(where=~np.isnan(values[:row])) / values[row] for values in filled)
        if not all(abs(share - 1) < 1e-12 for share in sums):
            return False
        # In 0, 1, 2, 3, 6 and its multiples, the sum is a coincidence.
        shares = np.array([values[:row] / values[row] for values in filled])
        return not cells[0] or not np.allclose(shares, shares[0], equal_nan=True)
