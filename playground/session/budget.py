"""How much of an undo history there is room for."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from playground.session.document import Document

_Step = TypeVar("_Step")
# The bytes of a moment's Python objects, which outweigh a small network's numbers.
_MOMENT_OBJECTS = 1_800


def trim(steps: deque[_Step], documents: Callable[[_Step], Iterable[Document]], most: int) -> None:
    """Drop the oldest steps beyond this many bytes. The latest always stays."""
    counted: set[int] = set()
    total = 0
    for age, step in enumerate(reversed(steps)):
        total += sum(_more_bytes(document, counted) for document in documents(step))
        if age and total > most:
            for _ in range(len(steps) - age):
                steps.popleft()
            return


def _more_bytes(document: Document, counted: set[int]) -> int:
    """Steps share unchanged arrays, but each edit of a million points has its own copy."""
    data, start, runs = document.data, document.sheet.start, document.sheet.runs
    groups: list[tuple[Sequence[object], int]] = [([data.x], data.x.nbytes + data.y.nbytes)]
    for each in filter(None, (start, *(runs.each if runs else ()))):
        now = each.checkpoint
        size = 8 * now.network.parameters + now.optimizer.memory.nbytes + _MOMENT_OBJECTS
        groups.append(([now, *each.history.moments], size))
    total = 0
    for things, size in groups:
        new = set(map(id, things)) - counted
        counted |= new
        total += size * len(new)
    return total
