"""The open document, its undo history, and the run that follows it."""

from collections import deque
from collections.abc import Hashable

import numpy as np
from msgspec.structs import replace

from playground.data.dataset import Dataset
from playground.data.images.sets import is_unopened
from playground.network.training.restraint import Validation
from playground.network.training.run import Progress
from playground.session import edits
from playground.session.budget import UndoStep, Work, trim
from playground.session.document import Document, Sheet, effect
from playground.session.labs import LABS
from playground.session.queries import Dispatcher
from playground.session.runs import RunHandle
from playground.session.sweeps import Runs
from playground.session.validator import Ranker, Ranking, Validator
from playground.session.worker import Worker

UNDO_STEPS = 200
UNDO_BYTES = 400_000_000
LEAKED = "The network starts again, since it was fitted to what are now test points. Undo brings it back."
ELSEWHERE = "The network starts again, since the points that it was fitted to are gone. Undo brings it back."
ALL_AGAIN = "All the runs start again, so that they stay comparable. Undo brings them back."


def _only_marked(one: Sheet, other: Sheet) -> bool:
    """Whether their runs stand at the same place, with a change marked in only one of them."""
    if one.start is None or other.start is None or one.sweep or other.sweep:
        return False
    a, b = one.start.checkpoint, other.start.checkpoint
    level = (a.epoch, a.position) == (b.epoch, b.position)
    return level and one.start.history.marks != other.start.history.marks


def _are_apart(old: Dataset, new: Dataset) -> bool:
    """Whether nothing learnt on the old points can bear on the new: a column has left its whole range."""
    if len(old) < 3 or len(new) < 3:
        return not len(new)
    if new.raster:
        return False
    before, after = (np.hstack([few.x, few.y]) for few in (old.thinned(1000), new.thinned(1000)))
    apart = (after.min(axis=0) > before.max(axis=0)) | (after.max(axis=0) < before.min(axis=0))
    return bool((apart & (before.min(axis=0) < before.max(axis=0))).any())


class Session:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.undone: list[UndoStep] = []
        self.done: deque[UndoStep] = deque(maxlen=UNDO_STEPS)
        # The user's own work, while a lesson has the window.
        self.aside: Work | None = None
        self.worker = Worker()
        self.dispatcher = Dispatcher(self.worker)
        self.validator, self.ranker = Validator(self.worker), Ranker(self.worker)
        # Whether a sweep at rest has its best run found.
        self.ranks = True
        # The open sheet's run.
        self.run = RunHandle(self.worker)
        self._gesture: Hashable = None
        self._follow()

    @property
    def active(self) -> bool:
        """Whether news can still come from the worker."""
        # In this order, because the worker publishes before it comes to rest.
        working = self.worker.busy or self.run.ahead or self.validator.active or self.ranker.active
        return working or bool(self.worker.answers)

    @property
    def runs(self) -> Runs | None:
        """The open sheet's sweep, once the worker has loaded it."""
        return self.document.sheet.current(self.run.runs)

    @property
    def ranking(self) -> Ranking | None:
        latest = self.ranker.latest
        return latest if latest and latest.runs is self.runs else None

    @property
    def validation(self) -> Validation | None:
        """Of these points. Its score stands only while the run is the one that it repeated."""
        latest, sheet = self.validator.latest, self.document.sheet
        if latest is None or latest.data is not sheet.data:
            return None
        return latest if latest.is_of(sheet.network, latest.epochs) and self.repeatable else latest.unscored

    @property
    def validation_score(self) -> float | None:
        """Of the run at the epoch that it has reached."""
        known, now = self.validation, self.run.progress
        return known.score if known and now and known.epochs == now.checkpoint.epoch else None

    @property
    def repeatable(self) -> bool:
        sheet, now = self.document.sheet, self._now
        return now is None or now.follows_from(sheet.network, sheet.data)

    @property
    def _trains(self) -> bool:
        return LABS[self.document.lab].trains

    @property
    def _now(self) -> Progress | None:
        return self.run.progress or self.document.sheet.start

    def recorded(self) -> Document:
        """The document with the weights as they are now: what is saved, and what undo comes back to."""
        if not self.run.progress:
            return self.document
        sheet = self.document.sheet
        return self.document.with_sheet(start=self._now, runs=self.runs or sheet.current(sheet.runs))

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
            if self._loses_runs(document):
                consequence = ALL_AGAIN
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
        if self._trains:
            self._branch()
            self.run.play()

    def pause(self) -> None:
        self.run.play(False)

    def step(self, whole_epoch: bool = True) -> None:
        self._branch()
        self.run.step(whole_epoch)

    def poll(self) -> bool:
        """Take the worker's news. True if there was any."""
        news = self.run.poll()
        choosing = self.validator.choosing
        if ended := self.validator.take():
            found = self.validator.latest
            if choosing and found is None:
                self.document = self.document.with_sheet(automatic="")
            elif choosing and found and found.settings != self.document.sheet.network:
                # The choice completes the edit that called for it, so it is no undo step of its own.
                self._go_to(self.document.restarted(network=found.settings), reload=True)
        ended |= self.ranker.take()
        if news or ended:
            self.run.hold(self._validate())
        return news or ended

    def close(self) -> None:
        self.worker.close()

    def _branch(self) -> None:
        """Training on from an earlier moment forgets what came after, so it is a step to undo."""
        self.run.poll(wait=True)
        self._gesture, now, sheet = None, self._now, self.document.sheet
        latest = self.runs if sheet.sweep else now
        if now is not None and not sheet.sweep and now.checkpoint.epoch < now.history.epochs.max(initial=0):
            self.edit(self.document.restarted(now), "training from here")
        elif latest is not None and latest.status == "finished" and sheet.is_restrained:
            self.edit(self.document.set("network.epochs", None), "training on")

    def _loses_runs(self, document: Document) -> bool:
        """Whether a sweep that has trained stays on the stage, but from its start."""
        old, new = self.document.sheet, document.sheet
        runs, stays = self.runs or old.current(old.runs), new.sweep and document.kind == self.document.kind
        return bool(stays and runs and runs.epoch and not new.current(runs))

    def _why_start_again(self, document: Document) -> str:
        """Why the weights that a document would go on with do not belong with its points."""
        old, new = self.document.data, document.data
        if document.sheet.run != self.document.sheet.run:
            start = document.sheet.start
            return LEAKED if start and start.has_seen(new.held_out) else ""
        if new is old:
            return ""
        ahead, now = self.run.ahead, self._now
        if not new.is_split_like(old) and (
            (now and now.has_seen(new.held_out)) or (ahead and new.held_out.includes(old.training.ids))
        ):
            return LEAKED
        return ELSEWHERE if now and len(now.fitted) and _are_apart(old, new) else ""

    def _keeping_weights(self, document: Document) -> Document:
        """A sheet that is left for another kind of data keeps its trained network."""
        kind = self.document.kind
        left = document.sheets[kind]
        if document.kind == kind or self.run.progress is None or left.run != self.document.sheet.run:
            return document
        return document.holding(replace(left, start=self.run.progress, runs=self.recorded().sheet.runs))

    def _swap(self, step: UndoStep) -> UndoStep:
        now, then = self.document, edits.following(self.document, step.document.seen_as(self.document))
        left = step._replace(document=self.recorded())
        self._gesture = None
        for kind, sheet in left.document.sheets.items():
            if is_unopened(then.sheets[kind].data) and sheet.start and sheet.start.checkpoint.epoch:
                # Going back to before its tab was first chosen must not lose what was trained there.
                then = then.holding(sheet)
        if effect(now, then) != "restart" and self._why_start_again(then):
            # These weights cannot go back with the points, so those from before the edit do.
            then = then.restarted(then.sheet.start)
        restart = effect(now, then) == "restart"
        # With no training since, the run itself can go back, and so loses the mark of the change.
        reload = restart or (not self.run.playing and _only_marked(then.sheet, left.document.sheet))
        if not reload:
            then = then.with_sheet(start=left.document.sheet.start)
        if not restart and not step.reframed:
            then = then.set("frame", now.sheet.frame)
        self._go_to(self._keeping_weights(then), reload)
        return left

    def _trim(self) -> None:
        trim(self.done, lambda step: [step.document], UNDO_BYTES, free=[self.document])

    def _go_to(self, document: Document, reload: bool) -> None:
        if document.sheet.sweep and LABS[document.lab].trains and document.view.mode:
            # The ways to look inside are for one network.
            document = document.set("view.mode", "")
        if self.document.sheet.sweep and not document.sheet.sweep and not reload:
            # The run that waited behind the sweep should not set off by itself.
            self.pause()
        self.document = document
        if reload:
            self.run.unload()
        self._follow()

    def _follow(self) -> None:
        """Bring the worker's run into line with the document. A hidden lab computes nothing."""
        sheet = self.document.sheet
        if self._trains:
            # A hold must arrive before the new run does, and its release after.
            self.run.hold(self._validate() or self.run.held)
            self.run.set_pace(self.document.view.pace)
            self.run.follow(sheet)
        elif self.run.playing:
            self.pause()
        self.run.hold(self._validate())

    def _validate(self) -> bool:
        """An untrained network on a table has its restraint chosen, and one at rest is scored."""
        sheet, now = self.document.sheet, self._now
        resting = self.ranks and self._trains and not self.run.playing
        self.ranker.follow(self.runs if resting else None)
        if not self._trains or not sheet.can_validate:
            self.validator.cancel()
            return False
        untrained = now is None or not (len(now.fitted) or now.history.marks)
        epoch = None
        if now is not None and not sheet.sweep and not (self.run.playing and now.status == "ready"):
            epoch = now.checkpoint.epoch * self.repeatable
        self.validator.follow(sheet, epoch, choose=untrained and sheet.is_restrained)
        return self.validator.choosing
