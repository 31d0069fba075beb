"""What the preview shows, worked out away from the window. No Qt here: a thread of its own calls this."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from playground.core.errors import InputError
from playground.core.numbers import counted
from playground.data.frame import Frame
from playground.files.tables import (
    Ambiguous,
    ReadOptions,
    Roles,
    Selection,
    Table,
    read_table,
    read_text,
    select,
    suggest,
)
from playground.files.tables.selection import measurements

SHOWN_ROWS = 200
_NO_ROLES, _NO_FRAME = Roles((), (), False), Frame()


@dataclass(frozen=True)
class Draft:
    """One way to read a table, and either the points that it gives or the reason why it gives none."""

    options: ReadOptions
    table: Table | None = None
    cells: tuple[tuple[str, ...], ...] = ()
    roles: Roles = _NO_ROLES
    selection: Selection | None = None
    frame: Frame = _NO_FRAME
    problem: InputError | None = None

    @property
    def complaint(self) -> str:
        """The problem, without the names of command-line options."""
        return without_options(str(self.problem or ""))

    @property
    def offers(self) -> list[tuple[str, str, object]]:
        """Other readings for the user to choose: a text, an option and its value."""
        if isinstance(self.problem, Ambiguous):
            return [(text, self.problem.field, value) for value, text in self.problem.choices.items()]
        if not (self.table and self.selection and self.selection.suspects):
            return []
        codes = self.selection.suspects
        known = self.options.missing or (*(self.table.detected.missing or ()), "NA", "N/A", "?")
        return [(f"Read {' and '.join(codes)} as missing", "missing", (*known, *codes))]


def without_options(text: str) -> str:
    return re.sub(r" \(--[a-z-]+(=\S+)?\)", "", text)


class Reading:
    """The work on one file or pasted text. The window watches `share` and may set `cancelled`."""

    def __init__(self, source: Path | str, classes: bool = True) -> None:
        self.source, self._classes = source, classes
        self.share = 0.0
        self.cancelled = False

    def read(self, options: ReadOptions, before: Draft | None) -> Draft:
        """The roles chosen `before` are kept if the columns are still the same."""
        try:
            if isinstance(self.source, Path):
                table = read_table(self.source, options, self._report)
            else:
                table = read_text(self.source, options, self._report)
        except InputError as error:
            return Draft(options, problem=error.with_traceback(None))
        roles = suggest(table, self._classes)
        if before and before.table and before.table.names == table.names and all(before.roles[:2]):
            roles = before.roles
        return with_roles(Draft(options, table, tuple(table.preview(SHOWN_ROWS))), roles)

    def _report(self, share: float) -> None:
        if self.cancelled:
            raise InputError("The reading was cancelled.")
        self.share = share


def with_roles(draft: Draft, roles: Roles) -> Draft:
    table = draft.table
    assert table is not None
    draft = replace(draft, roles=roles, selection=None, problem=None)
    if not roles.x or not roles.y:
        wanted = "a target or class column" if roles.x else "at least one input column"
        return replace(draft, problem=InputError(f"Tick {wanted}."))
    try:
        selection = select(table, *roles)
    except InputError as error:
        return replace(draft, problem=error.with_traceback(None))
    return replace(draft, selection=selection, frame=Frame.of(selection.data))


def role_of(roles: Roles, position: int) -> str:
    if position in roles.x:
        return "Input"
    return ("Class" if roles.classify else "Target") if position in roles.y else ""


def toggled(roles: Roles, position: int, role: str) -> Roles:
    """A column has one role at most, and a class column is the only target."""
    x, y = (tuple(other for other in chosen if other != position) for chosen in roles[:2])
    if role_of(roles, position) == role:
        return Roles(x, y, roles.classify)
    if role == "Input":
        return Roles((*x, position), y, roles.classify)
    alone = role == "Class" or roles.classify
    return Roles(x, (position,) if alone else (*y, position), role == "Class")


def with_all_inputs(table: Table, roles: Roles) -> Roles:
    """Ticks every free column of numbers or dates as an input, or clears the inputs if all are ticked."""
    usable = set(measurements(table))
    free = tuple(j for j, c in enumerate(table.columns, 1) if c in usable and j not in roles.y)
    return roles._replace(x=() if set(free) <= set(roles.x) else tuple(dict.fromkeys((*roles.x, *free))))


def tally(selection: Selection) -> str:
    left_out = f"{selection.rows_skipped:,}" if selection.rows_skipped else "none"
    return f"{counted(len(selection.data), 'row')} used, {left_out} left out."
