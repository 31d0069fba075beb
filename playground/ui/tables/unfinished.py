"""Rows of the table that have a gap, and so are not yet points."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject

from playground.data.dataset import Array, Dataset
from playground.session.document import Document
from playground.ui.context import Context


@dataclass
class Rows:
    """Every column and the test mark, with NaN for a gap."""

    cells: Array


class Unfinished(QObject):
    """The rows stay with their points through edits, undo and a rebuilt page. Other points have their own."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self._ctx, self._seen = ctx, ctx.document
        self._rows: WeakKeyDictionary[Dataset, Rows] = WeakKeyDictionary()

    @staticmethod
    def of(ctx: Context) -> "Unfinished":
        return ctx.findChild(Unfinished) or Unfinished(ctx)

    def follow(self) -> None:
        before, now = self._seen.sheets[self._ctx.document.kind], self._ctx.document.sheet
        self._seen = self._ctx.document
        # An edit of the points leaves the run or the regression alone, where other points bring their own.
        edited = now.run == before.run or now.regression is before.regression
        if edited and len(now.data) and _width(now.data) == _width(before.data):
            self._rows.setdefault(now.data, self.below(before.data))

    def below(self, data: Dataset) -> Rows:
        return self._rows.setdefault(data, Rows(np.empty((0, _width(data)))))

    def count(self, document: Document) -> int:
        self.follow()
        sheets = document.sheets.values()
        return sum(int(np.isfinite(self.below(each.data).cells[:, :-1]).any(axis=1).sum()) for each in sheets)


def _width(data: Dataset) -> int:
    return len(data.input_columns) + len(data.y_names) + len(data.other_names) + 1
