"""From cells to values, with the conventions that the table as a whole shows."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from playground.core.errors import InputError
from playground.core.numbers import counted
from playground.files.tables import gaps, numbers
from playground.files.tables.body import Body
from playground.files.tables.options import MARKS, Ambiguous, Progress, ReadOptions, quoted
from playground.files.tables.parts import parts_of, rearranged
from playground.files.tables.summaries import summary_rows
from playground.files.tables.table import Column, Table


def interpret(
    title: str, body: Body, sheets: tuple[str, ...], options: ReadOptions, progress: Progress
) -> Table:
    read = partial(_table, title, body, sheets, options, progress)
    table = read(_columns(body, options))
    if not (parts := parts_of(table)):
        if options.part not in (None, 0, 1):
            raise InputError(f"There is no part {options.part}: the table has one header.")
        return table
    table = read(rearranged(_columns(body, options), parts, options.part))
    note = f"The header changes in row {parts[1].line}; each column is found by its name."
    if options.part:
        note = f"Read only part {options.part} of the table, since its header changes."
    return replace(table, notes=(*table.notes, note))


def _table(
    title: str,
    body: Body,
    sheets: tuple[str, ...],
    options: ReadOptions,
    progress: Progress,
    columns: list[Column],
) -> Table:
    doubts = [body.layout.doubt or column.doubt for column in columns]
    ticks, total = 0, len(columns) * len(body.lines)

    def tick() -> None:
        nonlocal ticks
        ticks += 1
        progress(min(ticks / total, 1))

    for column in columns:
        progress(0)
        column.find_kind(options)
    decimal = _read_numbers([c for c in columns if c.kind == "number"], options, tick)
    order = _read_dates([c for c in columns if c.kind == "date"], options.date_order, tick)
    for column, doubt in zip(columns, doubts, strict=True):
        if column.kind == "text":
            column.read_labels(tick)
        elif column.kind == "empty":
            column.values = np.full(len(column.lines), np.nan)
        elif column.kind == "date":
            column.run_on()
        column.doubt = doubt or column.doubt
    codes, notes = _blank_codes(body, columns, options)
    notes = [*_set_aside(body), *notes]
    rows = summary_rows(columns)
    for column in columns:
        column.values[rows] = np.nan
        column.settle_bare(options.bare_numbers)
        column.count_from_heading()
    summaries = columns[0].lines[rows].tolist()
    if len(rows) == 1:
        notes.append(f"Left out row {summaries[0]}, which is a total or another summary.")
    elif rows:
        notes.append(f"Left out {len(rows):,} totals or other summaries; the first is row {summaries[0]}.")
    if len(sheets) > 1:
        notes.insert(0, f"Read the sheet {quoted(options.sheet or '')}, one of {len(sheets)}.")
    detected = replace(options, decimal=decimal, date_order=order, header_row=body.layout.header_line)
    detected = replace(detected, missing=codes, transpose=body.across)
    return Table(title, tuple(columns), sheets, detected, tuple(notes), (*body.misfits, *summaries))


def _columns(body: Body, options: ReadOptions) -> list[Column]:
    """Named columns, without the empty margins on either side."""
    names = [*body.layout.names, *[("",)] * len(body.blocks)]
    used = [j for j, blocks in enumerate(body.blocks) if names[j][0] or any(map(str.strip, blocks))]
    columns, lines = [], np.concatenate(body.lines)
    for position, j in enumerate(range(used[0], used[-1] + 1) if used else range(1), 1):
        name, *others = names[j]
        aliases = tuple(filter(None, [re.sub(r" ?[(\[].*", "", name), *others]))
        shown = name or f"column {position}"
        columns.append(Column(shown, body.blocks[j], lines, bool(name), aliases, missing=options.missing))
    return columns


def _read_numbers(columns: list[Column], options: ReadOptions, tick: Callable[[], None]) -> str | None:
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
        column.doubt = _doubt(column, ",")
        if weak or "," in proof or _points_may_group(column, options.separator):
            column.doubt = column.doubt or _doubt(column, ".")
    return options.decimal or {mark: name for name, mark in MARKS.items()}.get(shared)


def _proved(column: Column, workbook: bool) -> str:
    proof = ""
    for block in column.plain:
        if workbook:
            # Its own numbers arrive with a point, which says nothing about the cells typed as text.
            block = "\n".join(re.findall("(?m)^.*,.*", block)) if "," in block else ""
        # Once one mark is proved, the other needs a look only where it occurs.
        among = "".join(mark for mark in ".," if mark not in proof and (not proof or mark in block))
        proof += numbers.decimal_marks(block, among)
    return proof


def _points_may_group(column: Column, separator: str | None) -> bool:
    """1.234 is a decimal, unless the table hints at the continental style, as 950 above 1.200 does."""
    if separator == "semicolon":
        return True
    dotted = any("." in block for block in column.blocks)
    return dotted and any(re.fullmatch(r"-?\d{3}", cell) for cell in column.sample())


def _doubt(column: Column, mark: str) -> Ambiguous | None:
    found = numbers.first_doubtful("\n".join(column.plain), mark)
    if not found:
        return None
    row, cell = found
    meanings = {name: cell.replace(mark, "." if sign == mark else "") for name, sign in MARKS.items()}
    return Ambiguous(
        f"{column.place(row, cell)} could be {' or '.join(meanings.values())}.",
        "decimal",
        {name: f"{cell} is {meaning}" for name, meaning in meanings.items()},
    )


def _read_dates(columns: list[Column], order: str | None, tick: Callable[[], None]) -> str | None:
    proved = {column.read_dates(order, tick) for column in columns} - {None}
    if len(proved) != 1:
        return order
    order = proved.pop()
    for column in columns:
        if column.doubt and order in column.doubt.choices and column.plain == column.blocks:
            column.doubt = None
            column.read_dates(order, tick)
    return order


def _set_aside(body: Body) -> list[str]:
    notes = ["The table runs across, so each of its rows is read as a column."] * body.across
    if body.uneven:
        notes.append(
            f"Read {counted(body.uneven, 'row')} with more or fewer cells than the others, from the left."
        )
    if body.layout.above:
        notes.append(
            f"Passed over {counted(len(body.layout.above), 'row')} of titles or units above the data."
        )
    if body.comments:
        notes.append(f"Passed over {counted(body.comments, 'comment row')}.")
    if body.misfits:
        notes.append(
            f"Left out {counted(len(body.misfits), 'row')} with other than {body.layout.width} cells;"
            f" the first is row {body.misfits[0]}."
        )
    return notes


def _blank_codes(
    body: Body, columns: list[Column], options: ReadOptions
) -> tuple[tuple[str, ...] | None, list[str]]:
    """The codes for "missing" that are given, or are declared above the data and found in it; and notes."""
    given = options.missing
    codes = gaps.declared(" ".join(cells) for _, cells in body.layout.above) if given is None else given
    found = {code for c in columns if c.kind == "number" for code in gaps.blank(c.values, codes)}
    if given is not None:
        return tuple(given), []
    codes = tuple(code for code in codes if code in found)
    return codes or None, [f"{code} is read as missing, as the rows above the data say." for code in codes]
