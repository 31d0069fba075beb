"""Splitting delimited or aligned text into cells."""

import csv
import io
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TextIO

from playground.core.errors import InputError
from playground.files.tables.body import Body, turned
from playground.files.tables.layout import (
    HEAD_ROWS,
    Row,
    commonest,
    find_layout,
    holds_value,
    is_comment,
    is_value,
    layout_of_words,
    runs_across,
    sampled,
)
from playground.files.tables.options import SEPARATORS, ReadOptions

# Small enough to hold the interpreter for only a few milliseconds.
_CHUNK = 1 << 16
_LONGEST_LINE = 1 << 20
_STRAY = "\0\ufeff\x1a\u200b"
# A quoted name, a date with its time, or a word with its unit is one cell.
_WORD = re.compile(
    r'"([^"]*)"|(\d+[-/.]\d+[-/.]\d+ \d\d?:\S+(?: [AP]M\b)?|[^\W\d]\S* [(\[][^\s)\]]+[)\]]|\S+)'
)


def read_body(
    stream: TextIO, options: ReadOptions, tick: Callable[[], None], wanted: Sequence[str]
) -> tuple[Body, str]:
    """The rows of data, and the name of the separator."""
    head = _chunk(stream)
    while head.count("\n") < HEAD_ROWS and len(head) < _LONGEST_LINE and (more := _chunk(stream)):
        head += more
    lines = re.findall(".*\n", head)[:HEAD_ROWS]
    name = options.separator or _find_separator(lines)
    separator = SEPARATORS[name]
    first_rows = _head(lines, separator)

    def batches(line: int, width: int = 0) -> Iterator[list[Row]]:
        chunk = head[sum(map(len, lines[: line - 1])) :]
        while chunk:
            tick()
            # A quoted cell may run on past the end of the chunk.
            source = chain(io.StringIO(chunk), iter(lambda: stream.readline(_LONGEST_LINE), ""))
            rows, count = _split(source, line, chunk.count("\n"), separator)
            yield _by_position(rows, chunk, width) if width and separator.startswith(" ") else rows
            line += count
            chunk = _chunk(stream)

    if first_rows and runs_across(first_rows, options, wanted):
        return turned(
            (row for rows in batches(first_rows[0][0]) for row in rows if any(row[1])), options
        ), name
    layout = None if separator.startswith(" ") else layout_of_words(first_rows, options.header_row)
    layout = layout or find_layout(first_rows, options.header_row, separator)
    body = Body(layout, separator)
    for rows in batches(layout.first_line, layout.width):
        body.add_rows(rows)
    return body, name


def _by_position(rows: list[Row], chunk: str, width: int) -> list[Row]:
    """In aligned text, a row with blanks or overflow stars has its cells under those of a full row."""
    odd = [i for i, (_, cells) in enumerate(rows) if len(cells) != width and any(cells)]
    if not odd:
        return rows
    lines = chunk.split("\n")
    full = [i for i, (_, cells) in enumerate(rows) if len(cells) == width and not is_comment(cells)]
    for i in odd if full else ():
        model = lines[full[max(bisect(full, i) - 1, 0)]]
        spans = [found.span() for found in re.finditer(r"\S+", model)]
        if len(spans) != width or is_comment(rows[i][1]) or not re.search(r"  |\*\*", model + lines[i]):
            continue
        words = list(re.finditer(r"[^\s*]+", lines[i]))
        under = [
            [j for j, (a, b) in enumerate(spans) if a < word.end() and word.start() < b] for word in words
        ]
        cells = {places[0]: word[0] for word, places in zip(words, under, strict=True) if len(places) == 1}
        if words and len(cells) == len(words):
            rows[i] = rows[i][0], [cells.get(j, "") for j in range(width)]
    return rows


def _chunk(stream: TextIO) -> str:
    """The next few whole lines."""
    text = stream.read(_CHUNK)
    rest = stream.readline(_LONGEST_LINE)
    if len(rest) == _LONGEST_LINE:
        raise InputError(f"A line is longer than the limit of {_LONGEST_LINE:,} characters.")
    text += rest
    if text and not text.endswith("\n"):
        text += "\n"
    for stray in _STRAY:
        text = text.replace(stray, "")
    return text


def _split(lines: Iterator[str], first: int, count: int, separator: str) -> tuple[list[Row], int]:
    """The rows that begin in the next `count` lines, and how many lines they take."""
    if separator.startswith(" "):
        return [(first + i, _words(next(lines), separator)) for i in range(count)], count
    rows: list[Row] = []
    reader = csv.reader(_unquoted_comments(lines), delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:
                if any(_holds_rows(cell, separator) for cell in cells):
                    raise csv.Error
                cells = [cell.replace("\n", " ") for cell in cells]
            rows.append((first + done, [*map(str.strip, cells)]))
            done = reader.line_num
            if done >= count:
                break
    except csv.Error:
        raise InputError(f"Row {first + done} has a quote that is never closed, or a huge cell.") from None
    return rows, done


def _unquoted_comments(lines: Iterable[str]) -> Iterator[str]:
    return (line.replace('"', "") if line.startswith("# ") else line for line in lines)


def _holds_rows(cell: str, separator: str) -> bool:
    later = cell.split("\n")[1:]
    return (later[-1:] == [""] and len(later) > 1) or any(
        separator in line and any(map(is_value, line.split(separator))) for line in later
    )


def _words(line: str, separator: str) -> list[str]:
    if separator == "  ":
        return re.split(r"\s{2,}|\t", line.strip())
    if '"' in line or ":" in line or "(" in line or "[" in line:
        return [inside.strip() or word for inside, word in _WORD.findall(line)]
    return line.split()


def _head(lines: list[str], separator: str) -> list[Row]:
    rows, _ = _split(iter(lines), 1, len(lines), separator)
    return [row for row in rows if any(row[1]) and not (row[0] == 1 and lines[0].lower().startswith("sep="))]


def _find_separator(lines: list[str]) -> str:
    """The first separator, from the least to the most common inside cells, that lines up the numbers."""
    content = [(i, [line]) for i, line in enumerate(lines) if line.strip() and not is_comment([line.strip()])]
    sample = [line for _, (line,) in sampled([row for row in content if re.search(r"\d", row[1][0])])]
    # No more of a line is needed to tell, and the csv module refuses a huge cell.
    sample = [line[:2000] for line in sample]
    split = {
        name: [_split(iter([line]), 1, 1, mark)[0][0][1] for line in sample]
        for name, mark in SEPARATORS.items()
    }
    fits = {name: _lined_up(rows) for name, rows in split.items()}
    if not any(fits.values()):
        marks = ("tab", "semicolon", "bar", "comma")
        counts = {name: sum(SEPARATORS[name] in line for _, (line,) in content) for name in marks}
        lone = any(is_value(line.strip()) for line in sample)
        return "tab" if lone else max(counts, key=counts.__getitem__)
    if fits["comma"] and _commas_are_in_numbers(split["space"]):
        words = [line for _, (line,) in content if not any(map(is_value, re.split(r"[\s,]+", line)))]
        if "," not in words[-1] if words else fits["space"]:
            fits["comma"] = 0
    for name in ("tab", "semicolon", "bar", "comma"):
        if 2 * fits[name] > max(fits.values()):
            return name
    # Single spaces can lie inside labels and names, but also between wide numbers.
    run_together = any(
        not is_value(cell) and " " in cell and all(map(is_value, cell.split()))
        for cells in split["aligned"]
        for cell in cells
    )
    if fits["aligned"] < max(fits["space"], 1) or run_together:
        return "space"
    alike = [len(cells) for cells in split["aligned"]] == [len(cells) for cells in split["space"]]
    return "space" if alike and not _has_header(lines, "  ") else "aligned"


def _has_header(lines: list[str], separator: str) -> bool:
    layout = find_layout(_head(lines, separator), None, separator)
    return any(" " in words[1] for words in layout.names)


def _lined_up(rows: list[list[str]]) -> int:
    """How many rows hold a value and have the usual number of cells, which must be two or more."""
    widths = [len(cells) for cells in rows if len(cells) > 1 and any(map(holds_value, cells))]
    return widths.count(commonest(widths)) if widths else 0


def _commas_are_in_numbers(rows: list[list[str]]) -> bool:
    return all(is_value(cell) for cells in rows for cell in cells if "," in cell)
