"""Reading and writing files beside the window, one job after another."""

import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from playground.core.errors import InputError


class Jobs(QObject):
    """Apart from the session's worker, so that neither training nor drawing waits for a disk."""

    _finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "playground files")
        self._waiting: deque[tuple[Future[Any], Callable[[Any], object], Callable[[str], object]]] = deque()
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def start(
        self, job: Callable[[], Any], done: Callable[[Any], object], refused: Callable[[str], object]
    ) -> None:
        """`job` must not touch Qt. The other two are called on the window's thread."""
        future = self._thread.submit(job)
        self._waiting.append((future, done, refused))
        future.add_done_callback(lambda _: self._finished.emit())

    def shut_down(self) -> None:
        """Wait for the jobs, and tell nobody how they ended."""
        self._waiting.clear()
        self._thread.shutdown()

    def _deliver(self) -> None:
        if self._waiting:
            future, done, refused = self._waiting.popleft()
            try:
                result = future.result()
            except InputError as error:
                refused(str(error))
            except Exception as error:
                # Whoever waits for the job must hear that it is over, or would wait for ever.
                logging.getLogger("playground").exception("Unexpected error")
                refused(f"Something went wrong ({type(error).__name__}).")
            else:
                done(result)
