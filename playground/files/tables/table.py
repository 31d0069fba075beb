"""A table that has been read."""

from dataclasses import dataclass
from itertools import islice

from playground.core.errors import InputError
from playground.data.dataset import Array
from playground.files.tables.column import Column, fold
from playground.files.tables.options import ReadOptions, quoted


@dataclass(frozen=True, eq=False)
class Table:
    # The file's name, or "Pasted table".
    title: str
    columns: tuple[Column, ...]
    # The row of the file that each row of the table came from, counted from 1.
    lines: Array
    sheets: tuple[str, ...]
    # The options that were given or found. None where the table did not raise the question.
    detected: ReadOptions
    notes: tuple[str, ...]
    # Rows of the file that have no values here, for a reason that the notes give.
    set_aside: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def preview(self, rows: int = 100) -> list[tuple[str, ...]]:
        """The first rows as they are written."""
        return list(islice(zip(*(column.cells() for column in self.columns), strict=True), rows))

    def named(self, name: str) -> list[Column]:
        """The columns that answer to a name: exactly, or but for case, or but for a unit."""
        key = fold(name)
        return (
            [column for column in self.columns if column.name == name]
            or [column for column in self.columns if fold(column.name) == key]
            or [column for column in self.columns if key in map(fold, column.aliases)]
        )

    def column(self, which: str | int) -> Column:
        """By name, or by position from 1."""
        found = self.named(which) if isinstance(which, str) else []
        position = str(which).strip()
        if (
            not found
            and position.isdecimal()
            and len(position) < 9
            and 1 <= int(position) <= len(self.columns)
        ):
            return self.columns[int(position) - 1]
        if not found:
            raise InputError(f"{self.title} has no column {quoted(position)}. {self.listing()}")
        if len(found) > 1:
            raise InputError(
                f"Several columns are called {quoted(position)}; give a position. {self.listing()}"
            )
        return found[0]

    def listing(self) -> str:
        shown = [
            f"{j} {quoted(column.name)} ({column.kind})" for j, column in enumerate(self.columns[:30], 1)
        ]
        return f"The columns are: {', '.join(shown)}{', …' if len(self.columns) > 30 else '.'}"
