"""The panel that adds the playground, as it stands, to a lecturer's own lesson."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QLineEdit, QPlainTextEdit

from playground.core.errors import InputError
from playground.files.project import encode
from playground.lessons.library import Step, append
from playground.lessons.measures.state import State
from playground.lessons.playing import filled
from playground.session.document import Document
from playground.ui.lessons.controller import Lessons
from playground.ui.widgets.basics import Readout, button, column, label, row, tip, tool

_FIELDS = {
    "title": ("Title", "What this step is about"),
    "text": ("Text", "A few sentences. $x^2$ is typeset, and <<F>> or <<train_loss>> becomes its value."),
    "challenge": ("Something to try", "Optional: a challenge for the students."),
    "goal": (
        "Done when",
        "A condition such as test_loss < 0.1, train_score > 0.95 or F < 2. Join several with 'and'.",
    ),
}


def _add(path: Path, draft: dict[str, str], document: Document) -> str:
    goal = tuple(part.strip() for part in draft["goal"].split(" and ") if part.strip())
    step = Step(
        draft["title"],
        draft["text"],
        challenge=draft["challenge"],
        goal=goal,
        project=encode(document).decode(),
    )
    if goal and not step.challenge:
        raise InputError("Say what to try, so that students know what the goal is.")
    if verdict(step, document) is not None:
        raise InputError("That goal is met already. Set the playground to where students should start.")
    for text in (step.text, step.challenge):
        filled(text, State(document))
    return f"Added step {append(path, step)} to {path.name}. Students open that file with File > Open."


class Author(QFrame):
    def __init__(self, lessons: Lessons) -> None:
        super().__init__()
        self.ctx, self._draft, self._dialogs = lessons.ctx, lessons.draft, lessons.dialogs
        ctx = self.ctx
        self.setObjectName("side")
        self.fields: dict[str, QLineEdit | QPlainTextEdit] = {}
        close = tool(ctx, "close", "Stop writing", "", partial(lessons.toggle, "author"), 14)
        layout = column(
            row(label("Your lesson", "heading"), None, close), on=self, gap=4, margins=(11, 6, 11, 10)
        )
        for name, (title, hint) in _FIELDS.items():
            field = QPlainTextEdit(self._draft[name]) if name == "text" else QLineEdit(self._draft[name])
            if isinstance(field, QPlainTextEdit):
                field.setTabChangesFocus(True)
                field.setMinimumHeight(ctx.theme.px(70))
            field.setPlaceholderText(hint if name == "text" else title + ": F < 2" * (name == "goal"))
            field.setAccessibleName(title)
            field.textChanged.connect(self._keep_draft)
            tip(field, hint)
            self.fields[name] = field
            layout.addWidget(field)
        self._file = Readout("note")
        choose = button(ctx, "File…", "Choose a new lesson file, or one to add to.", self._choose)
        add = button(
            ctx,
            "Add this state",
            "Add the playground as it stands as the next step.",
            self._add,
            "plus",
            "primary",
        )
        layout.addWidget(self._file)
        layout.addLayout(row(choose, (add, 1)))
        self._sent: dict[str, str] = {}
        self._adding = ctx.query(self._added, partial(ctx.say, error=True))
        self._file.put(Path(self._draft["path"]).name or "No file chosen yet")

    def _keep_draft(self) -> None:
        for name, field in self.fields.items():
            self._draft[name] = field.toPlainText() if isinstance(field, QPlainTextEdit) else field.text()

    def _choose(self, then: Callable[[], object] = lambda: None) -> None:
        def chosen(path: Path) -> None:
            self._draft["path"] = str(path)
            self._file.put(path.name)
            then()

        self._dialogs.ask_to_save(
            "Lesson to start or add to", "My lesson", {".toml": "Lesson"}, chosen, adding=True
        )

    def _add(self) -> None:
        if not self._draft["title"].strip():
            self.ctx.say("Give the step a title first.", error=True)
        elif not self._draft["path"]:
            self._choose(self._add)
        else:
            self.ctx.say("Adding the step…")
            self._adding.cancel()
            self._sent = dict(self._draft)
            self._adding.ask(_add, Path(self._draft["path"]), self._sent, self.ctx.session.recorded())

    def _added(self, sentence: str) -> None:
        for name, field in self.fields.items():
            # What was typed while the step was being written belongs to the next one.
            if self._draft[name] == self._sent[name]:
                field.clear()
        self.ctx.say(sentence)
