"""Questions that views put to the worker, where only the latest one matters."""

from collections.abc import Callable
from functools import partial
from itertools import count
from time import perf_counter
from typing import Any

import numpy as np

from playground.core.errors import InputError
from playground.session.worker import Worker


class Memo:
    """Tells whether values differ from those of the last call. Arrays are compared by identity."""

    def __init__(self) -> None:
        self._last: tuple[Any, ...] | None = None

    def changed(self, *values: Any) -> bool:
        last, self._last = self._last, values
        return not _same(last, values)


def _same(old: Any, new: Any) -> bool:
    if old is new:
        return True
    if type(old) is not type(new) or isinstance(old, np.ndarray):
        return False
    if isinstance(old, tuple | list):
        return len(old) == len(new) and all(map(_same, old, new))
    return bool(old == new)


class Query:
    """Runs a plain function on the worker and hands its result to `deliver` on the asking thread.

    The document may have changed by then, so a result should carry all that is needed to draw it.
    """

    def __init__(
        self,
        dispatcher: "Dispatcher",
        deliver: Callable[[Any], None],
        refused: Callable[[str], None] | None = None,
    ) -> None:
        self.deliver, self.refused = deliver, refused
        self._dispatcher = dispatcher
        self._key: int | None = None
        self._memo = Memo()

    def ask(self, function: Callable[..., Any], *arguments: Any) -> None:
        """Does nothing if this was also the last question. Never pass Qt objects or their methods."""
        if self._memo.changed(function, *arguments):
            if self._key is None:
                self._key = self._dispatcher.enrol(self)
            self._dispatcher.worker.post(partial(function, *arguments), self._key)

    def cancel(self) -> None:
        """Ignore answers that are still on their way."""
        self._dispatcher.queries.pop(self._key, None)
        self._key, self._memo = None, Memo()


class Dispatcher:
    """Hands the worker's answers to the queries that asked."""

    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        self.queries: dict[object, Query] = {}
        self._keys = count()

    def enrol(self, query: Query) -> int:
        key = next(self._keys)
        self.queries[key] = query
        return key

    def hand_out(self, deadline: float) -> None:
        """Deliver answers, waiting until `deadline` for those under way, so that quick ones show at once."""
        while True:
            self.worker.settle(0 if self.worker.held_up else max(deadline - perf_counter(), 0))
            if not self.worker.answers:
                return
            for _ in range(len(self.worker.answers)):
                self._deliver(*self.worker.answers.popleft())
            if perf_counter() > deadline:
                return

    def _deliver(self, key: object, value: Any, error: Exception | None) -> None:
        query = self.queries.get(key)
        if error is None:
            if query is not None:
                query.deliver(value)
        elif isinstance(error, InputError) and query is not None and query.refused is not None:
            query.refused(str(error))
        elif query is not None or not isinstance(key, int):
            raise error
