"""Quick ways through a chunk of text in which every line is a full row. Each returns None for any other."""

from collections.abc import Iterator

import numpy as np

from playground.data.dataset import Array
from playground.files.tables.body import Block
from playground.files.tables.numbers import decimal_marks, is_missing, is_number, read_json

_NEWLINE, _COMMA, _POINT, _CLOSE, _ZERO = b"\n,.]0"


def number_blocks(
    chunk: str, separator: str, width: int, decimal: str | None
) -> tuple[list[Block], str] | None:
    """Rows of bare numbers, read as one JSON array with no string made for a cell; and their decimal mark."""
    mark = "," if separator != "," and "," in chunk else "." if "." in chunk else ""
    if (
        len(separator) > 1
        or '"' in chunk
        or (mark == "," and "." in chunk)
        or (mark and decimal not in (None, mark))
    ):
        return None
    if mark and separator != ",":
        opening = chunk[: chunk.find("\n", 500)].replace(separator, "\n")
        if not decimal and not decimal_marks(opening, mark):
            return None
    array = bytearray(b"[") + chunk.encode()
    codes = np.frombuffer(array, np.uint8)
    if (ends := _cell_ends(codes, separator, width)) is None:
        return None
    line_ends = ends[width - 1 :: width]
    if mark == ",":
        codes[np.flatnonzero(codes == _COMMA)] = _POINT
    codes[line_ends if separator == "," else ends] = _COMMA
    codes[-1] = _CLOSE
    values = read_json(array)
    if values is None:
        has_empty_row = (np.diff(line_ends, prepend=0) == width).any()
        values = None if has_empty_row or separator == " " else _with_gaps(array, ends)
    if values is None:
        return None
    return [_Deferred(chunk, separator, j, values[j::width]) for j in range(width)], mark


def _cell_ends(codes: Array, separator: str, width: int) -> Array | None:
    """Where each cell ends, if every line has `width` of them."""
    is_end = codes == _NEWLINE
    lines = np.count_nonzero(is_end)
    is_end |= codes == ord(separator)
    ends = np.flatnonzero(is_end)
    return (
        ends if len(ends) == lines * width and (codes[ends[width - 1 :: width]] == _NEWLINE).all() else None
    )


def mixed_blocks(
    chunk: str, separator: str, width: int, decimal: str | None
) -> tuple[list[Block], str] | None:
    """Numbers beside text: the two sorts of column are parted, so that each can take its own quick way."""
    first = chunk[: chunk.find("\n")].split(separator)
    worded = np.array([not (is_missing(cell) or (is_number(cell) and cell[-1].isdigit())) for cell in first])
    if " " in separator or len(first) != width or worded.all() or not worded.any():
        return None
    codes = np.frombuffer(bytearray(chunk.encode()), np.uint8)
    if (ends := _cell_ends(codes, separator, width)) is None:
        return None
    codes[ends[width - 1 :: width]] = ord(separator)
    for sort in (worded, ~worded):
        codes[ends[np.flatnonzero(sort)[-1] :: width]] = _NEWLINE
    # Neighbouring cells of one sort are taken as one run.
    last = np.flatnonzero(np.append(worded[:-1] != worded[1:], True))
    runs = np.diff(ends.reshape(-1, width).take(last, 1).ravel(), prepend=-1)
    in_words = np.repeat(np.tile(worded[last], len(ends) // width), runs)
    count = int(worded.sum())
    numbers = number_blocks(codes[~in_words].tobytes().decode(), separator, width - count, decimal)
    words = numbers and _word_blocks(codes[in_words].tobytes().decode(), separator, count)
    if not numbers or not words:
        return None
    sorts = iter(numbers[0]), iter(words)
    return [next(sorts[is_worded]) for is_worded in worded.tolist()], numbers[1]


def _with_gaps(array: bytearray, ends: Array) -> Array | None:
    """The numbers, if every cell that does not end with a digit is a missing value."""
    gaps = np.flatnonzero(np.frombuffer(array, np.uint8)[ends - 1] - _ZERO > 9)
    whole, kept, done, known = bytes(array), [], 0, set()
    for start, end in zip(np.where(gaps, ends[gaps - 1] + 1, 1).tolist(), ends[gaps].tolist(), strict=True):
        if (cell := whole[start:end]) not in known:
            if cell.isspace() or cell.startswith(b"#") or not is_missing(cell.decode()):
                return None
            known.add(cell)
        kept.append(whole[done:start])
        done = end
    values = read_json(b"0".join([*kept, whole[done:]]))
    if values is not None:
        values = values.copy()
        values[gaps] = np.nan
    return values


class _Deferred(Block):
    """A block whose text is cut from its chunk only if it is asked for."""

    def __init__(self, chunk: str, separator: str, column: int, values: Array) -> None:
        self.rows, self.values = len(values), values
        self.chunk, self.separator, self.column = chunk, separator, column

    @property
    def text(self) -> str:
        return "\n".join(self.cells(0))

    def cells(self, start: int) -> Iterator[str]:
        lines = self.chunk[:-1].split("\n")[start:]
        return (line.split(self.separator, self.column + 1)[self.column] for line in lines)


def text_blocks(chunk: str, separator: str, width: int) -> list[Block] | None:
    """Rows that need no more than a split, which spares making a list for each."""
    if separator == "  " or width == 1 or (separator == " " and ("  " in chunk or "\t" in chunk)):
        return None
    return _word_blocks(chunk, separator, width)


def _word_blocks(chunk: str, separator: str, width: int) -> list[Block] | None:
    if '"' in chunk:
        if not _quotes_are_idle(chunk, separator):
            return None
        chunk = chunk.encode().translate(None, b'"').decode()
    if any(mark in chunk and f"\n{mark}" in f"\n{chunk}" for mark in "#/%`"):
        return None
    if width == 1:
        return [Block(chunk[:-1], int(np.count_nonzero(np.frombuffer(chunk.encode(), np.uint8) == _NEWLINE)))]
    spread = chunk.replace("\n", f"{separator}\n{separator}")
    rows, cells = (len(spread) - len(chunk)) // 2, spread.split(separator)
    if len(cells) != rows * (width + 1) + 1 or cells[width :: width + 1].count("\n") != rows:
        return None
    columns = [cells[j : -1 : width + 1] for j in range(width)]
    if separator == " " and not (all(columns[0]) and all(columns[-1])):
        return None
    if not all(columns[0]) and f"\n{separator * (width - 1)}\n" in f"\n{chunk}":
        return None
    return [Block("\n".join(column), rows) for column in columns]


def _quotes_are_idle(chunk: str, separator: str) -> bool:
    """Whether each pair of quotes encloses a whole cell with no separator, line end or quote inside."""
    codes = np.frombuffer(f"\n{chunk}".encode(), np.uint8)
    is_quote = codes == ord('"')
    places = np.flatnonzero(is_quote | (codes == _NEWLINE) | (codes == ord(separator)))
    quotes = np.flatnonzero(is_quote[places])
    opening, closing = quotes[::2], quotes[1::2]
    if not np.array_equal(opening + 1, closing):
        return False
    before = places[opening] - 1
    return bool(((places[opening - 1] == before) & ~is_quote[before]).all())
