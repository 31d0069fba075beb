"""Undo histories, and how much of them there is room for."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from playground.data.dataset import Dataset
from playground.session.document import Document, Sheet

_Step = TypeVar("_Step")
_Key = TypeVar("_Key")
# The bytes of a moment's Python objects, which outweigh a small network's numbers.
_MOMENT_OBJECTS = 1_800
# For the undo histories of all the work on one shelf.
SHELF_BYTES = 100_000_000


class UndoStep(NamedTuple):
    label: str
    document: Document
    # Whether the edit moved the view too. If not, undo leaves the view where the user has put it.
    reframed: bool = False


class Work(NamedTuple):
    document: Document
    done: list[UndoStep]
    undone: list[UndoStep]


class Tally:
    """Bytes of documents. Steps share what is unchanged, so each thing is counted once."""

    def __init__(self, free: Iterable[Document] = ()) -> None:
        self._counted: set[int] = set()
        self.more(free)

    def more(self, documents: Iterable[Document]) -> int:
        total = 0
        for sheet in (sheet for document in documents for sheet in document.sheets.values()):
            if self._new([sheet]):
                total += sum(size * self._new(things) for things, size in _parts(sheet))
        return total

    def _new(self, things: Sequence[object]) -> int:
        before = len(self._counted)
        self._counted.update(map(id, things))
        return len(self._counted) - before


def _parts(sheet: Sheet) -> Iterator[tuple[Sequence[object], int]]:
    """Things of one size, and that size."""
    runs = (sheet.start, *(sheet.runs.each if sheet.runs else ()), *(pin.progress for pin in sheet.pins))
    points: list[Dataset | None] = [sheet.data]
    for each in filter(None, runs):
        now = each.checkpoint
        size = 8 * now.network.parameters + now.optimizer.memory.nbytes + _MOMENT_OBJECTS
        yield [now, *each.history.moments], size
        yield [each.history], 2 * (3 * each.history.train.nbytes + each.history.gradients.nbytes)
        points.append(each.data)
    for data in filter(None, dict.fromkeys(points)):
        # Its training and test points are copies.
        yield [data.x], (data.x.nbytes + data.y.nbytes) * (2 if data.test_count else 1)
        yield [column.values for column in data.table.columns], data.table.ids.nbytes


def trim(
    steps: deque[_Step],
    documents: Callable[[_Step], Iterable[Document]],
    most: int,
    free: Iterable[Document] = (),
) -> None:
    """Drop the oldest steps beyond this many bytes. The latest always stays."""
    tally, total = Tally(free), 0
    for age, step in enumerate(reversed(steps)):
        total += tally.more(documents(step))
        if age and total > most:
            for _ in range(len(steps) - age):
                steps.popleft()
            return


class Shelf(dict[_Key, Work]):
    """Work that is off the screen. All of it stays, but what was left longest ago loses its undo history."""

    def put(self, key: _Key, work: Work) -> None:
        self.pop(key, None)
        self[key] = work
        tally, total = Tally(each.document for each in self.values()), 0
        for age, (other, each) in enumerate(reversed(self.items())):
            total += tally.more(step.document for step in (*each.done, *each.undone))
            if age and total > SHELF_BYTES:
                self[other] = Work(each.document, [], [])
