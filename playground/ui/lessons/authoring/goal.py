"""The page for a step's goal, and for the recordings that prove it."""

from functools import partial

from PySide6.QtWidgets import QWidget

from playground.core.errors import InputError
from playground.lessons.authoring import vocabulary
from playground.lessons.conditions import SIGNS, multiple, parts
from playground.lessons.measures.state import State
from playground.session.document import Document
from playground.ui.lessons.authoring import fields
from playground.ui.lessons.authoring.editor import Editor
from playground.ui.lessons.authoring.page import Page
from playground.ui.widgets.basics import Item, button, column, label, row, tip


def _proposed(place: int, name: str, document: Document) -> tuple[int, str]:
    return place, vocabulary.proposed(name, State(document))


class GoalPage(Page):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        ctx, step = self.ctx, self.step
        self._proposing = ctx.query(lambda found: self._set(*found), partial(ctx.say, error=True))
        self.step_prose("Try it", "challenge", "What students should do.")
        self.heading("Done when")
        for place, condition in enumerate(step.goal):
            self.add(self._condition(place, condition))
        add = partial(self._propose, len(step.goal), vocabulary.usual(ctx.document)[0])
        text = "Add another condition" if step.goal else "Add a goal"
        self.add(button(ctx, text, "All the conditions must hold at once.", add, "plus"), None)
        if step.goal or editor.slot.is_solved:
            self._recordings()
        self._checks()

    def retire(self) -> None:
        self._proposing.cancel()
        super().retire()

    def _condition(self, place: int, condition: str) -> QWidget:
        box, number = fields.well(), place + 1
        remove = self.remover(f"condition {number}", partial(self._drop, "goal", place))
        layout = column(on=box, gap=4, margins=(6, 6, 3, 6))
        try:
            name, sign, right = parts(condition)
        except InputError:
            layout.addLayout(row((label(condition, "error", wrap=True), 1), remove))
            return box
        words = vocabulary.values(name, self.state, right * (sign in vocabulary.EITHER))
        factor, other = multiple(right)
        signs = {
            each: f"is {SIGNS[each].words}"
            for each in ((*vocabulary.EITHER, sign) if words or "'" in right else SIGNS)
        }
        mistake = label("", "error", wrap=True)
        value: Item
        mistake.hide()
        if words:
            value = self.picker(f"Value {number}", words, right, partial(self._amend, place, 2))
        elif right.startswith("'"):

            def reworded(text: str) -> None:
                self._amend(place, 2, "'" + text.replace("'", "") + "'", gesture=f"value {place}")

            value = fields.line(f"Value {number}", right.strip("'"), "", reworded)
        else:

            def typed(text: str) -> None:
                self._amend(place, 2, text + f" * {other}" * bool(other), gesture=f"value {place}")

            share = vocabulary.is_share(name, self.state) and not other
            value = fields.number(
                f"Value {number}", factor, fields.percentage if share else None, mistake, typed
            )
        measure = self.measure_picker(f"Measure {number}", name, partial(self._propose, place))
        compare = self.picker(f"Sign {number}", signs, sign, partial(self._amend, place, 1))
        layout.addLayout(row((measure, 1), remove, gap=2))
        layout.addLayout(
            row((compare, 1), (value, 1), gap=4, margins=(0, 0, remove.sizeHint().width() + 2, 0))
        )
        if other:
            layout.addWidget(label(f" times {vocabulary.title(other, self.state)}", wrap=True))
        layout.addWidget(mistake)
        layout.addWidget(self.present(f"Present value {number}", name))
        return box

    def _recordings(self) -> None:
        ctx, editor, solved = self.ctx, self.editor, self.editor.slot.is_solved
        self.heading("Your solution", *[label("✓ RECORDED", "success")] * solved)
        self.note("It proves that the goal can be met, and is what Show me shows.")
        solve = self.solution_button("Record my solution", "primary" * (not solved))
        hint = "Try what should not work. You are told if the goal ever lets it through."
        fail = button(ctx, "Record a wrong route", hint, partial(editor.record, "wrong route"))
        for each in (solve, fail):
            self.add(each)
            if editor.recording:
                each.setEnabled(False)
                tip(each, "First keep or cancel the recording, above the stage.")

    def _checks(self) -> None:
        """Also those that only a file can set, since one that has gone stale must be got rid of."""
        step, said = self.step, partial(vocabulary.in_words, state=self.state)
        told = partial(vocabulary.route_in_words, state=self.state)
        checks = {
            "wrong": [f"Wrong route {k} misses the goal{told(each)}" for k, each in enumerate(step.wrong, 1)],
            "also": [
                f"Route {k} from the file meets the goal{told(each)}" for k, each in enumerate(step.also, 1)
            ],
            "claim": [f"At the start: {said(each)}" for each in step.claim],
            "outcome": [f"Once solved: {said(each)}" for each in step.outcome],
        }
        if any(checks.values()):
            self.heading("Also checked")
        for field, lines in checks.items():
            for place, words in enumerate(lines):
                remove = self.remover(f"the check “{words}”", partial(self._drop, field, place))
                self.add((label(words, "note", wrap=True), 1), remove)

    def _propose(self, place: int, name: str) -> None:
        if place == len(self.step.goal) or parts(self.step.goal[place])[0] != name:
            self._proposing.ask(_proposed, place, name, self.ctx.session.recorded())
            self.ctx.wake()

    def _amend(self, place: int, part: int, value: str, gesture: str | None = None) -> None:
        old = parts(self.step.goal[place])
        self._set(place, " ".join((*old[:part], value, *old[part + 1 :])), gesture)

    def _set(self, place: int, condition: str, gesture: str | None = None) -> None:
        goal = self.step.goal
        self.editor.edit("goal", gesture, goal=(*goal[:place], condition, *goal[place + 1 :]))

    def _drop(self, field: str, place: int) -> None:
        old = getattr(self.step, field)
        self.editor.edit("removal", **{field: old[:place] + old[place + 1 :]})
