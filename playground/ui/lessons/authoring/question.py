"""The page for a step's question."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from playground.core.errors import InputError
from playground.lessons.authoring import vocabulary
from playground.lessons.authoring.draft import Draft, Kind, kind_of
from playground.lessons.conditions import multiple
from playground.lessons.library import UNSET, Choice, Question
from playground.lessons.measures.state import State
from playground.lessons.questions import accepted
from playground.ui.lessons.authoring import fields
from playground.ui.lessons.authoring.editor import Editor
from playground.ui.lessons.authoring.page import Page
from playground.ui.widgets.basics import button, column, label, row, tip
from playground.ui.widgets.inputs import Segments, typed_number

MOST_CHOICES = 8
_KINDS = [
    ("", "None", "Ask nothing."),
    ("number", "Number", "Checked against the playground, or against a value that you give."),
    ("choice", "Choice", "Students pick one of your answers."),
    ("sentence", "Sentence", "Students answer in their own words."),
]
_SOURCES = [
    (True, "My solution", "One answer for all, by whatever route they find it."),
    (False, "Their screen", "For results that rightly differ from one student to the next."),
]


def _accepts(subject: tuple[Draft, int, str], state: State) -> str:
    draft, key, recording = subject
    slot = draft.slot(key)
    ask = slot.step.ask or Question("")
    if not ask.of_solution:
        moves = " That is as things stand: the range follows each student's own value."
        sentence = accepted(ask, state)
        return sentence + moves * bool(sentence and multiple(ask.number)[1])
    if recording:
        return accepted(ask, state)
    if not slot.is_solved:
        sentence = accepted(ask, state)
        start = f"{sentence} That is at the start" if sentence else "The start has no such number"
        return f"{start}: record your solution if students must change anything."
    if draft.is_outdated(key):
        return "The start has changed. Record your solution again."
    try:
        return accepted(ask, State(draft.end(key))) or "Your solution has no such number. Record it again."
    except InputError as error:
        return str(error)


class QuestionPage(Page):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        kinds, kind = Segments(self.ctx, _KINDS, self._ask_for), kind_of(self.step.ask)
        kinds.put(kind)
        self.heading("Ask for")
        self.add(kinds)
        if not kind:
            self.note("A question is asked once the goal, if there is one, is met.")
            return
        typed = partial(self._typed, "question")
        self.prose("The question", self.ask.question, "What students are asked.", typed)
        {"number": self._number, "choice": self._choices, "sentence": self._sentence}[kind]()
        if self.ask.wrong:
            remove = self.remover("the wrong answers", partial(self._change, wrong=()))
            self.add((label(f"Must be refused: {'; '.join(self.ask.wrong)}", "note", wrap=True), 1), remove)

    @property
    def ask(self) -> Question:
        return self.step.ask or Question("")

    def _number(self) -> None:
        factor, measure = multiple(self.ask.number)
        groups = {
            group: {name: title for name, title in titles.items() if not vocabulary.values(name, self.state)}
            for group, titles in self.offered().items()
        }
        groups[""] = {"": "A fixed value", **groups[""]}
        self.heading("The right answer")
        self.add(self.measure_picker("Right answer", measure, self._ask_about, groups))
        mistake = label("", "error", wrap=True)
        if not measure or factor != "1":

            def typed(text: str) -> None:
                self._typed("number", text + f" * {measure}" * bool(measure))

            value = fields.number("Fixed value", factor.strip("'" + UNSET), None, mistake, typed)
            self.add((label("Times" if measure else "Value"), 1), (value, 1))
        if measure:
            source = Segments(self.ctx, _SOURCES, lambda chosen: self._change(of_solution=chosen))
            source.put(self.ask.of_solution)
            self.add(label("As in"), (source, 1))
        if measure and not self.ask.of_solution:
            self.add((self.present("Present answer", measure), 1))
        within = fields.number("Tolerance", str(self.ask.within), self._share, mistake, self._tolerate)
        tip(
            within,
            "A percentage of the answer or, for a fixed value, a distance. A count must be exact.",
        )
        self.add((label("Accept within"), 1), (within, 1))
        self.add(mistake)
        self.add(accepts := label("", "note", wrap=True))
        accepts.setAccessibleName("Accepted answers")
        editor = self.editor
        self._live.append((_accepts, lambda: (editor.draft, editor.key, editor.recording), accepts.setText))
        # With a goal, that page has the button too.
        if (self.ask.of_solution or not (measure or self.step.goal)) and not editor.recording:
            self.add(self.solution_button("Record my solution" + " again" * editor.slot.is_solved))

    def _ask_about(self, name: str) -> None:
        same_points = bool({"points", "table"} & {*self.step.locks})
        # With no goal, nothing says which fit is on a student's screen.
        unguided = self.ctx.document.lab == "regression" and not self.step.goal
        shared = same_points and bool(name) and (unguided or vocabulary.is_estimate(name, self.state))
        self._change(number=name or UNSET, of_solution=shared)

    def _share(self, distance: float) -> float:
        factor, measure = multiple(self.ask.number)
        if distance and (measure or factor == UNSET or not typed_number(factor)):
            raise InputError("Give a percentage of the right answer, such as 2%.")
        return distance and distance / abs(typed_number(factor))

    def _tolerate(self, share: str) -> None:
        if not 0 <= float(share) <= 1:
            raise InputError("Give a tolerance from 0% to 100%.")
        self._typed("within", float(share))

    def _choices(self) -> None:
        self.heading("Choices: tick what is right")
        for place, choice in enumerate(self.ask.choice):
            number, box, amend = place + 1, fields.well(), partial(self._amend, place)
            right = fields.Tick(
                self.theme, "", choice.right, partial(self._mark, place), "This one is right."
            )
            right.setAccessibleName(f"Choice {number} is right")
            text = fields.line(f"Choice {number}", choice.text, f"Choice {number}", partial(amend, "text"))
            remove = self.remover(f"choice {number}", partial(self._drop, place))
            if len(self.ask.choice) <= 2:
                remove.setEnabled(False)
                tip(remove, "A question needs two choices.")
            layout = column(row(right, (text, 1), remove, gap=4), on=box, gap=3, margins=(6, 5, 3, 5))
            if not choice.right:
                reply = fields.line(
                    f"Reply {number}", choice.reply, "Why not (optional)", partial(amend, "reply")
                )
                layout.addLayout(
                    row(reply, margins=(right.sizeHint().width() + 4, 0, remove.sizeHint().width() + 4, 0))
                )
            for condition in choice.when:
                layout.addWidget(
                    label(f"Right when {vocabulary.in_words(condition, self.state)}", "note", wrap=True)
                )
            self.add(box)
        if len(self.ask.choice) < MOST_CHOICES:
            add = button(
                self.ctx,
                "Add a choice",
                "",
                lambda: self._change(choice=(*self.ask.choice, Choice(""))),
                "plus",
            )
            self.add(add, None)

    def _sentence(self) -> None:
        def typed(text: str) -> None:
            groups = (tuple(filter(None, map(str.strip, each.split(",")))) for each in text.splitlines())
            self._typed("words", tuple(filter(None, groups)))

        ideas = "\n".join(map(", ".join, self.ask.words))
        self.heading("It must mention")
        self.add(fields.Text(self.theme, "It must mention", ideas, "noise, random", 2, typed))
        self.note(
            "One idea on each line, with commas between the words that would do. "
            "With none, any sentence passes, for you to read when you mark."
        )
        self.prose(
            "A model answer", self.ask.example, "A sentence that would do.", partial(self._typed, "example")
        )

    def _ask_for(self, kind: Kind) -> None:
        self.editor.change("kind of question", lambda draft: draft.asking(self.editor.key, kind))

    def _change(self, gesture: str | None = None, **changes: Any) -> None:
        self.editor.edit("typing" if gesture else "question", gesture, ask=replace(self.ask, **changes))

    def _typed(self, field: str, value: Any) -> None:
        self._change(field, **{field: value})

    def _with(self, place: int, **changes: Any) -> tuple[Choice, ...]:
        return tuple(
            replace(each, **changes) if k == place else each for k, each in enumerate(self.ask.choice)
        )

    def _amend(self, place: int, field: str, text: str) -> None:
        self._change(f"{field} {place}", choice=self._with(place, **{field: text}))

    def _mark(self, place: int, right: bool) -> None:
        self._change(choice=self._with(place, right=right, when=()))

    def _drop(self, place: int) -> None:
        self._change(choice=self.ask.choice[:place] + self.ask.choice[place + 1 :])
