"""Follows the open step: judges its goal, checks answers, and shows the solution."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from playground.data.dataset import Dataset
from playground.data.images.hand import Hand
from playground.lessons.answers import Attempt
from playground.lessons.playing import taken_up
from playground.lessons.standing import Standing, answered, shown_answer, shown_solution, standing, trains
from playground.session.document import Document, substance
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.files.workspaces import setup
from playground.ui.lessons.study import Study, Visit


def _about(visit: Visit, attempt: Attempt, work: Callable[..., Any], *arguments: Any) -> tuple[Any, ...]:
    """An answer says what it is about, since the page may have been turned before it arrives."""
    return visit, attempt, work(*arguments)


class Tutor:
    """Its queries go with the page, so each page has its own."""

    def __init__(self, ctx: Context, current: Callable[[], tuple[Study, Visit] | None]) -> None:
        self.ctx, self._current = ctx, current
        complain = partial(ctx.say, error=True)
        self._judging = ctx.query(partial(self._if_wanted, self._take_standing), complain)
        self._checking = ctx.query(partial(self._if_wanted, self._take_answer), complain)
        self._solving = ctx.query(partial(self._if_wanted, self._take_solution), complain)
        self._judged = Memo()

    def refresh(self) -> None:
        if (found := self._current()) is None:
            return
        visit, session = found[1], self.ctx.session
        news = (
            visit,
            visit.standing is None,
            visit.attempt,
            session.document,
            session.run.progress,
            session.runs,
        )
        if self._judged.changed(*news):
            before = visit.standing.document if visit.standing else visit.opening.document
            self._judging.ask(
                _about,
                visit,
                visit.attempt,
                standing,
                visit.opening,
                visit.attempt,
                session.recorded(),
                before,
            )

    def answer(self, text: str) -> None:
        if found := self._current():
            found[1].hands_off = False
        self._check(answered, text)

    def note(self, text: str) -> None:
        """What is being typed is kept, whether or not it is ever checked."""
        if (found := self._current()) and text != (visit := found[1]).attempt.answer:
            visit.hands_off = False
            self._take_answer(*found, (visit.attempt._replace(answer=text), ""))

    def show(self, *, hands_off: bool = False) -> None:
        """The way to the goal or, once that is met, the answer."""
        if (found := self._current()) is None:
            return
        visit = found[1]
        visit.hands_off = hands_off
        if visit.attempt.met:
            self._check(shown_answer)
        else:
            self._solve(visit, train=True)

    def advance(self) -> bool:
        """For a clicker: train, show the solution, and give the answer. False once nothing is left."""
        if (found := self._current()) is None or (visit := found[1]).standing is None:
            return False
        opened, reveals = visit.opening, found[0].lesson.reveals
        untouched = substance(self.ctx.session.recorded()) == substance(opened.document)
        # What a lecturer has begun by hand is theirs.
        open_goal = not visit.attempt.met and (untouched or bool(visit.clicked))
        if open_goal and not visit.clicked and trains(opened):
            stage = "train"
        elif reveals and visit.can_be_shown and (open_goal or visit.attempt.met):
            stage = "goal" if open_goal else "answer"
        else:
            return False
        if stage in visit.clicked:
            return False
        visit.clicked |= {stage}
        visit.hands_off = visit.workspace.is_saved(self.ctx.session.recorded())
        self._note_click(visit)
        if stage != "train":
            self.show(hands_off=visit.hands_off)
        elif reveals and opened.step.solution.keys() - {"train"}:
            self._solve(visit, train=False)
        else:
            self.ctx.command(self.ctx.session.play)
        return True

    def _note_click(self, visit: Visit) -> None:
        if visit.hands_off:
            visit.workspace.clicked = setup(self.ctx.document)

    def _solve(self, visit: Visit, train: bool) -> None:
        self.ctx.command(self.ctx.session.pause)
        self._solving.cancel()
        self._solving.ask(_about, visit, visit.attempt, shown_solution, visit.opening, train)

    def _check(self, work: Callable[..., Any], *arguments: str) -> None:
        if (found := self._current()) and found[1].attempt.met:
            visit, now = found[1], self.ctx.session.recorded()
            self._checking.cancel()
            self._checking.ask(
                _about, visit, visit.attempt, work, visit.opening, visit.attempt, now, *arguments
            )
            self.ctx.wake()

    def _if_wanted(self, take: Callable[[Study, Visit, Any], None], result: tuple[Any, ...]) -> None:
        visit, attempt, value = result
        found = self._current()
        # Training moves `met` on in a step with no goal, which must not cost an answer.
        if found and found[1] is visit and (visit.attempt is attempt or take != self._take_standing):
            take(*found, value)

    def _take_standing(self, study: Study, visit: Visit, now: Standing) -> None:
        step, was = visit.opening.step, visit.standing
        if now.attempt.met and not visit.attempt.met and step.goal and step.ask:
            self._stop_at(now.attempt.met, visit.opening.document.data)
        done, was_done = now.success is not None, was is not None and was.success is not None
        if done and not was_done and study.ticks:
            visit.untick = study.ticks.add(study.lesson, visit.opening.place, now.attempt)
        elif was_done and not done and visit.untick:
            visit.untick()
        visit.standing, visit.attempt = now, now.attempt
        if was is None or was[2:] != now[2:]:
            self.ctx.wake()

    def _stop_at(self, met: Document, given: Dataset) -> None:
        """The question is about that moment, so training goes back to it."""
        session, then = self.ctx.session, met.sheet.start
        if (
            met.data.raster
            and self.ctx.hand.is_empty
            and len(added := np.setdiff1d(met.data.ids, given.ids, True))
        ):
            # Adding a drawing has wiped it from the pad.
            self.ctx.hold(Hand(picture=int(added[-1]), centred=self.ctx.hand.centred))
        if (
            session.run.playing
            and then
            and not met.sheet.sweep
            and met.sheet.run == session.document.sheet.run
        ):
            self.ctx.command(session.run.rewind, then.checkpoint)
        else:
            self.ctx.command(session.pause)

    def _take_answer(self, study: Study, visit: Visit, result: tuple[Attempt, str]) -> None:
        visit.attempt, visit.objection = result
        if not visit.hands_off:
            # An answer is work to save, though it is no part of the document.
            visit.workspace.saved = visit.workspace.clicked = None
        self.ctx.wake()

    def _take_solution(self, study: Study, visit: Visit, result: tuple[Document, str, bool]) -> None:
        end, visit.shown, play = result
        visit.attempt = visit.attempt._replace(shown=True)
        if self.ctx.edit("Show me", taken_up, end) and play:
            self.ctx.command(self.ctx.session.play)
        self._note_click(visit)
