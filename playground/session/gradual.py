"""A question whose answer improves step by step, so that the worker is never held up for long."""

from collections.abc import Callable, Iterator
from itertools import count
from time import perf_counter
from typing import Any

from playground.session.queries import Dispatcher, Memo, Query

_SLICE = 0.006


def _advance(work: Iterator[Any], turn: int) -> tuple[Any, bool]:
    """The latest answer in this slice of time, and whether the work goes on."""
    deadline, latest = perf_counter() + _SLICE, None
    for answer in work:
        latest = latest if answer is None else answer
        if perf_counter() > deadline:
            return latest, True
    return latest, False


class Gradual:
    """Like a Query, for a generator that yields ever better answers, or None to pause.

    A new question waits for the first answer to the last, so that a stream of them still shows something.
    """

    _work: Iterator[Any] | None
    _next: Iterator[Any] | None
    _memo: Memo

    def __init__(
        self, dispatcher: Dispatcher, deliver: Callable[[Any], None], refused: Callable[[str], None]
    ) -> None:
        self._worker, self._deliver, self._refused = dispatcher.worker, deliver, refused
        self._query, self._turns = Query(dispatcher, self._take, self._refuse), count()
        self.cancel()

    def ask(self, function: Callable[..., Iterator[Any]], *arguments: Any) -> None:
        if self._memo.changed(function, *arguments):
            self._next = function(*arguments)
            # The work may also have failed, and so will never answer.
            if self._work is None or not (self._worker.busy or self._worker.answers):
                self._work = None
                self._go_on()

    def cancel(self) -> None:
        self._query.cancel()
        self._work = self._next = None
        self._memo, self._answered = Memo(), False

    def _go_on(self) -> None:
        if self._next and (self._answered or self._work is None):
            self._work, self._next, self._answered = self._next, None, False
        if self._work:
            self._query.ask(_advance, self._work, next(self._turns))

    def _take(self, result: tuple[Any, bool]) -> None:
        answer, unfinished = result
        self._answered |= answer is not None
        self._work = self._work if unfinished else None
        self._go_on()
        if answer is not None:
            self._deliver(answer)

    def _refuse(self, reason: str) -> None:
        self._take((None, False))
        self._refused(reason)
