"""The open document, its undo history, and the run that follows it."""

from collections import deque
from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from playground.experiment.document import Document, Sheet, effect
from playground.experiment.queries import Desk
from playground.experiment.run import Checkpoint, Progress
from playground.experiment.wording import change_mark
from playground.experiment.worker import Worker

UNDO_STEPS = 200
UNDO_BYTES = 400_000_000


class Step(NamedTuple):
    label: str
    document: Document
    # Whether the edit moved the view too. If not, undo leaves the view where the user has put it.
    reframed: bool = False


class Work(NamedTuple):
    document: Document
    done: list[Step]
    undone: list[Step]


class Session:
    def __init__(self, document: Document) -> None:
        self.document = document
        # The latest state of the open sheet's run; None until the worker has loaded it.
        self.progress: Progress | None = None
        self.playing = False
        self.undone: list[Step] = []
        self.done: deque[Step] = deque(maxlen=UNDO_STEPS)
        # The user's own work, while a lesson has the window.
        self.aside: Work | None = None
        self.worker = Worker()
        self.desk = Desk(self.worker)
        self._gesture: Hashable = None
        self._loads = 0
        self._sent: Sheet | None = None
        self._pace: int | None = None
        self._commands = self._obeyed = 0
        self._follow()

    @property
    def active(self) -> bool:
        """Whether news can still come from the worker."""
        # In this order, because the worker publishes before it comes to rest.
        return self.worker.busy or self.worker.player.active or bool(self.worker.answers) or self._news()

    def recorded(self) -> Document:
        """The document with the weights as they are now: what is saved, and what undo comes back to."""
        return self.document if self.progress is None else self.document.with_sheet(start=self.progress)

    def open(self, document: Document) -> None:
        """Replace the work, and its undo history, with another document."""
        self.pause()
        self.done.clear()
        self.undone.clear()
        self._gesture = self.aside = None
        self._go_to(document, reload=True)

    def own_work(self) -> Document:
        return self.recorded() if self.aside is None else self.aside.document

    def work(self) -> Work:
        return Work(self.recorded(), list(self.done), list(self.undone))

    def take_up(self, work: Work) -> None:
        """Open work with its undo history. What has been put aside stays there."""
        aside = self.aside
        self.open(work.document)
        self.done.extend(work.done)
        self.undone.extend(work.undone)
        self.aside = aside

    def borrow(self, document: Document) -> None:
        """Open a document and put the user's work aside, unless it is aside already."""
        self.aside = self.aside or self.work()
        self.take_up(Work(document, [], []))

    def give_back(self) -> None:
        if (aside := self.aside) is not None:
            self.aside = None
            self.take_up(aside)

    def edit(self, document: Document, label: str, gesture: Hashable = None) -> str:
        """Consecutive edits with the same `gesture` are one undo step. Returns any consequence to tell of."""
        change = effect(self.document, document)
        if change != "view":
            before = self.recorded() if change == "restart" else self.document
            if gesture is None or gesture != self._gesture:
                self.done.append(Step(label, before, before.sheet.frame != document.sheet.frame))
                self._trim()
            self._gesture = gesture
            self.undone.clear()
            document = self._keeping_weights(document)
        self._go_to(document, reload=change == "restart")
        return ""

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> None:
        if self.done:
            self.undone.append(self._swap(self.done.pop()))

    def redo(self) -> None:
        if self.undone:
            self.done.append(self._swap(self.undone.pop()))

    def play(self) -> None:
        if self.document.lab == "network":
            self.playing = True
            self._command(partial(self.worker.player.play, True))

    def pause(self) -> None:
        self.playing = False
        self._command(partial(self.worker.player.play, False))

    def step(self, whole_epoch: bool = True) -> None:
        self.playing = False
        self._command(partial(self.worker.player.step, whole_epoch))

    def rewind(self, checkpoint: Checkpoint) -> None:
        self.playing = False
        self._command(partial(self.worker.player.rewind, self._loads, checkpoint), "rewind")

    def poll(self) -> bool:
        """Take the worker's latest snapshot, unless it is of a run since left. True if there was one."""
        obeyed = self._obeyed == self._commands
        latest = self.worker.player.latest
        if latest is None or not self._news():
            return False
        self.progress = latest.progress
        if obeyed:
            self.playing = latest.playing
        return True

    def close(self) -> None:
        self.worker.close()

    def _news(self) -> bool:
        latest = self.worker.player.latest
        if latest is None or latest.load != self._loads:
            return False
        return latest.progress is not self.progress or latest.playing != self.playing

    def _command(self, action: Callable[[], None], key: Hashable = None) -> None:
        self._commands += 1
        number = self._commands

        def obey() -> None:
            try:
                action()
            finally:
                self._obeyed = number

        self.worker.post(obey, key, first=True)

    def _keeping_weights(self, document: Document) -> Document:
        """A sheet that is left for another kind of data keeps its trained network."""
        kind = self.document.kind
        left = getattr(document, kind)
        if document.kind == kind or self.progress is None or left.run != self.document.sheet.run:
            return document
        return replace(document, **{kind: replace(left, start=self.progress)})

    def _swap(self, step: Step) -> Step:
        now, then = self.document, step.document.seen_as(self.document)
        restart = effect(now, then) == "restart"
        left = step._replace(document=self.recorded() if restart else now)
        self._gesture = None
        if not restart and not step.reframed:
            then = then.set("frame", now.sheet.frame)
        self._go_to(self._keeping_weights(then), restart)
        return left

    def _trim(self) -> None:
        """Steps share unchanged arrays, but each edit of a million points has its own copy."""
        sizes: dict[int, int] = {}
        for age, step in enumerate(reversed(self.done)):
            data, start = step.document.data, step.document.sheet.start
            sizes[id(data.x)] = data.x.nbytes + data.y.nbytes
            if start is not None:
                sizes[id(start.history)] = (
                    8 * start.checkpoint.network.parameters * len(start.history.moments)
                )
            if age and sum(sizes.values()) > UNDO_BYTES:
                for _ in range(len(self.done) - age):
                    self.done.popleft()
                return

    def _go_to(self, document: Document, reload: bool) -> None:
        self.document = document
        if reload:
            self.progress, self._sent = None, None
            self._loads += 1
        self._follow()

    def _follow(self) -> None:
        """Bring the worker's run into line with the document. A hidden lab computes nothing."""
        player, sheet, sent = self.worker.player, self.document.sheet, self._sent
        if self.document.lab != "network":
            if self.playing:
                self.pause()
            return
        if self._pace != self.document.view.pace:
            self._pace = self.document.view.pace
            self._command(partial(player.set_pace, self._pace))
        if sent is None:
            self._command(partial(player.load, self._loads, sheet.data, sheet.network, sheet.start), "load")
        elif sent.data is not sheet.data or sent.network != sheet.network:
            mark = change_mark(sent.network, sheet.network) or (
                "points" if sent.data is not sheet.data else ""
            )
            self._command(partial(player.update, self._loads, sheet.data, sheet.network, mark), "update")
        self._sent = sheet
