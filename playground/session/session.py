"""The open document, its undo history, and the run that follows it."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from playground.data.dataset import Dataset
from playground.network.training.restraint import Validation
from playground.network.training.run import Checkpoint, Progress
from playground.session import edits
from playground.session.document import Document, Sheet, effect
from playground.session.phrases import change_mark
from playground.session.queries import Dispatcher
from playground.session.validator import Validator
from playground.session.worker import Worker

UNDO_STEPS = 200
UNDO_BYTES = 400_000_000
PATIENCE = 0.25
LEAKED = "The network starts again, since it was fitted to what are now test points. Undo brings it back."
ELSEWHERE = "The network starts again, since the points that it was fitted to are gone. Undo brings it back."


class UndoStep(NamedTuple):
    label: str
    document: Document
    # Whether the edit moved the view too. If not, undo leaves the view where the user has put it.
    reframed: bool = False


class Work(NamedTuple):
    document: Document
    done: list[UndoStep]
    undone: list[UndoStep]


def _are_apart(old: Dataset, new: Dataset) -> bool:
    """Whether nothing learnt on the old points can bear on the new: a column has left its whole range."""
    if len(old) < 3 or len(new) < 3:
        return not len(new)
    before, after = (np.hstack([few.x, few.y]) for few in (old.thinned(1000), new.thinned(1000)))
    apart = (after.min(axis=0) > before.max(axis=0)) | (after.max(axis=0) < before.min(axis=0))
    return bool((apart & (before.min(axis=0) < before.max(axis=0))).any())


class Session:
    def __init__(self, document: Document) -> None:
        self.document = document
        # The latest state of the open sheet's run; None until the worker has loaded it.
        self.progress: Progress | None = None
        self.playing = False
        self.undone: list[UndoStep] = []
        self.done: deque[UndoStep] = deque(maxlen=UNDO_STEPS)
        # The user's own work, while a lesson has the window.
        self.aside: Work | None = None
        self.worker = Worker()
        self.dispatcher = Dispatcher(self.worker)
        self.validator = Validator(self.worker)
        self._held = False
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
        working = self.worker.busy or self.worker.player.active or self.validator.active
        return working or bool(self.worker.answers) or self._news()

    @property
    def validation(self) -> Validation | None:
        """Of these points. Its score stands only while the settings are those that it was found with."""
        latest, sheet = self.validator.latest, self.document.sheet
        if latest is None or latest.data is not sheet.data:
            return None
        return latest if latest.is_of(sheet.network, latest.epochs) else latest.unscored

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
        # A lesson's words are about the settings that it gives.
        self.take_up(Work(document.with_sheet(automatic=""), [], []))

    def give_back(self) -> None:
        if (aside := self.aside) is not None:
            self.aside = None
            self.take_up(aside)

    def edit(self, document: Document, label: str, gesture: Hashable = None) -> str:
        """Consecutive edits with the same `gesture` are one undo step. Returns any consequence to tell of."""
        document = edits.following(self.document, document)
        change, consequence = effect(self.document, document), ""
        if change != "view":
            if consequence := self._why_start_again(document):
                document, change = document.restarted(), "restart"
            if gesture is None or gesture != self._gesture:
                self.done.append(
                    UndoStep(label, self.recorded(), self.document.sheet.frame != document.sheet.frame)
                )
                self._trim()
            self._gesture = gesture
            self.undone.clear()
            document = self._keeping_weights(document)
        self._go_to(document, reload=change == "restart")
        return consequence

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
            self._branch()
            self.playing = True
            self._command(partial(self.worker.player.play, True))

    def pause(self) -> None:
        self.playing = False
        self._command(partial(self.worker.player.play, False))

    def step(self, whole_epoch: bool = True) -> None:
        self._branch()
        self.playing = False
        self._command(partial(self.worker.player.step, whole_epoch))

    def rewind(self, checkpoint: Checkpoint) -> None:
        self.playing, self._gesture = False, None
        self._command(partial(self.worker.player.rewind, self._loads, checkpoint), "rewind")

    def poll(self) -> bool:
        """Take the worker's latest snapshot, unless it is of a run since left. True if there was one."""
        obeyed = self._obeyed == self._commands
        latest = self.worker.player.latest
        if news := latest is not None and self._news():
            assert latest is not None
            self.progress = latest.progress
            if obeyed:
                self.playing = latest.playing
        choosing = self.validator.choosing
        if ended := self.validator.take():
            found = self.validator.latest
            if choosing and found is None:
                self.document = self.document.with_sheet(automatic="")
            elif choosing and found and found.settings != self.document.sheet.network:
                # The choice completes the edit that called for it, so it is no undo step of its own.
                self._go_to(self.document.restarted(network=found.settings), reload=True)
        if news or ended:
            self._validate()
        return news or ended

    def close(self) -> None:
        self.worker.close()

    def _present(self) -> Progress | None:
        """The run as the commands so far leave it, if the worker can get to them at once."""
        if self._obeyed != self._commands:
            self.worker.wait_for(lambda: self._obeyed == self._commands, PATIENCE)
        self.poll()
        return self.progress or self.document.sheet.start

    def _branch(self) -> None:
        """Training on from an earlier moment forgets what came after, so it is a step to undo."""
        self._gesture, now, sheet = None, self._present(), self.document.sheet
        if now is not None and now.checkpoint.epoch < now.history.epochs.max(initial=0):
            self.edit(self.document.restarted(now), "training from here")
        elif now is not None and now.status == "finished" and sheet.is_restrained:
            self.edit(self.document.set("network.epochs", None), "training on")

    def _why_start_again(self, document: Document) -> str:
        """Why the weights that a document would go on with do not belong with its points."""
        old, new = self.document.data, document.data
        if document.sheet.run != self.document.sheet.run:
            start = document.sheet.start
            return LEAKED if start and start.has_seen(new.held_out) else ""
        if new is old:
            return ""
        # The worker may be training ahead of what it has published.
        ahead = self.worker.player.active or self._news()
        now = self.progress or document.sheet.start
        if (now and now.has_seen(new.held_out)) or (ahead and new.held_out.includes(old.training.ids)):
            return LEAKED
        return ELSEWHERE if now and len(now.fitted) and _are_apart(old, new) else ""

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
        left = document.sheets[kind]
        if document.kind == kind or self.progress is None or left.run != self.document.sheet.run:
            return document
        return document.holding(replace(left, start=self.progress))

    def _swap(self, step: UndoStep) -> UndoStep:
        now, then = self.document, edits.following(self.document, step.document.seen_as(self.document))
        left = step._replace(document=self.recorded())
        self._gesture = None
        if effect(now, then) != "restart" and self._why_start_again(then):
            # These weights cannot go back with the points, so those from before the edit do.
            then = then.restarted(then.sheet.start)
        restart = effect(now, then) == "restart"
        if not restart:
            then = then.with_sheet(start=left.document.sheet.start)
        if not restart and not step.reframed:
            then = then.set("frame", now.sheet.frame)
        self._go_to(self._keeping_weights(then), restart)
        return left

    def _trim(self) -> None:
        """Steps share unchanged arrays, but each edit of a million points has its own copy."""
        counted: set[int] = set()
        total = 0
        for age, step in enumerate(reversed(self.done)):
            data, start = step.document.data, step.document.sheet.start
            groups: list[tuple[Sequence[object], int]] = [([data.x], data.x.nbytes + data.y.nbytes)]
            if start is not None:
                now = start.checkpoint
                groups.append(([now, *start.history.moments], 8 * now.network.parameters))
            for things, size in groups:
                new = set(map(id, things)) - counted
                counted |= new
                total += size * len(new)
            if age and total > UNDO_BYTES:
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
            return self.validator.cancel()
        self._validate(release=False)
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
        self._validate()

    def _validate(self, release: bool = True) -> None:
        """An untrained network on a table has its restraint chosen; a trained one at rest is scored."""
        sheet = self.document.sheet
        if self.document.lab != "network" or not sheet.can_validate:
            self.validator.cancel()
        else:
            now = self.progress or sheet.start
            untrained = now is None or not (len(now.fitted) or now.history.marks)
            still = now is not None and not (self.playing and now.status == "ready")
            epoch = now.checkpoint.epoch if now and still else None
            self.validator.follow(sheet, epoch, choose=untrained and sheet.is_restrained)
        if self._held != self.validator.choosing and (release or not self._held):
            self._held = self.validator.choosing
            self._command(partial(self.worker.player.hold, self._held))
