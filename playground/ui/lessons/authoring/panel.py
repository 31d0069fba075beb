"""The panel in which the open step is written, with its faults at the foot."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from playground.lessons.authoring.vocabulary import usual
from playground.lessons.locks import LOCKS
from playground.lessons.measures.terms import term_measures
from playground.lessons.playing import taken_up
from playground.session.queries import Memo
from playground.ui.lessons.authoring import fields
from playground.ui.lessons.authoring.editor import Editor
from playground.ui.lessons.authoring.goal import GoalPage
from playground.ui.lessons.authoring.page import Page
from playground.ui.lessons.authoring.question import QuestionPage
from playground.ui.shell.data_panel import DataPanel
from playground.ui.widgets.basics import button, column, label, row, scrolling, set_role, tip, tool
from playground.ui.widgets.cards import Card
from playground.ui.widgets.inputs import Segments

MOST_PANELS, MOST_FAULTS = 2, 3
_UNTASKED = "Students start from the playground as you leave it. A goal or a question sets them a task."
_TABS = {
    "Start": "The data that the step starts with.",
    "Text": "What students read.",
    "Goal": "What students must bring about on the playground.",
    "Question": "What students must answer.",
    "Limits": "What is locked, and which panels are shown.",
}


def _start(editor: Editor) -> Page:
    page, ctx = Page(editor), editor.ctx
    page.note("Students start from the playground just as you leave it: lab, data, settings and training.")
    hint = "Start this step from what you had open before, such as a table of your own."
    take = partial(ctx.edit, "start from your own work", lambda now: taken_up(now, editor.own_sheet()))
    page.add(button(ctx, "Start from my own work", hint, take))
    return page


def _text(editor: Editor) -> Page:
    page = Page(editor)
    page.heading("Title")
    title = fields.line(
        "Step title",
        page.step.title,
        "What this step is about",
        lambda text: editor.edit("typing", "title", title=text),
    )
    title.setMaxLength(fields.TITLE_LENGTH)
    page.add(title)
    page.step_prose("Explanation", "text", "A few sentences. $x^2$ is typeset, and **this** is bold.", 6)
    page.step_prose("Hint", "hint", "For students who are stuck.")
    page.step_prose("When done", "success", "Said when the goal is met and the question answered.")
    return page


def _limits(editor: Editor, panels: list[str]) -> Page:
    page = Page(editor)
    step = page.step

    def lock(name: str, on: bool) -> None:
        editor.edit(
            "lock", locked=tuple(each for each in LOCKS if (on if each == name else each in step.locks))
        )

    def stage(name: str, on: bool) -> None:
        editor.edit("panels", maximise="", panels=(*(each for each in chosen if each != name), *[name] * on))

    page.heading("Students cannot change")
    for name, each in LOCKS.items():
        page.add(fields.Tick(page.theme, each.title, name in step.locks, partial(lock, name)))
    page.heading("Panels on show")
    chosen = (step.maximise,) if step.maximise and not step.panels else step.panels
    for name in dict.fromkeys([*panels, *chosen]):
        tick = fields.Tick(page.theme, name, name in chosen, partial(stage, name))
        if name not in chosen and len(chosen) >= MOST_PANELS:
            tick.setEnabled(False)
            tip(tick, "A step shows one or two large panels. Untick another first.")
        page.add(tick)
    page.note("Tick one or two to show them large. With none, all are shown.")
    if step.controls is not None:
        page.heading("Controls")
        page.note("This step shows only the few controls that its file lists.")
        page.add(button(page.ctx, "Show every control", "", partial(editor.edit, "controls", controls=None)))
    return page


def _ending(editor: Editor) -> Page:
    page, heading = Page(editor), editor.draft.heading

    def change(field: str, value: object) -> None:
        editor.change("ending", lambda draft: draft.headed(**{field: value}), field)

    example = "Shown after the last step: what was learnt, and what comes next."
    page.prose("Last words", heading.ending, example, partial(change, "ending"), 6, live=False)
    page.heading("In every step")
    page.add(fields.Tick(page.theme, "Students get Show me", heading.reveals, partial(change, "reveals")))
    page.note(
        "Show me gives your solution to a student who is stuck. Leave it off for work that you will mark."
    )
    return page


class Panel(QFrame):
    def __init__(self, editor: Editor, trigger: Callable[[str], object]) -> None:
        super().__init__()
        self.editor, self.ctx = editor, editor.ctx
        ctx = self.ctx
        self.setObjectName("side")
        self.page: Page | None = None
        self._place, self._tools, content = label("", "lead"), QWidget(), QWidget()
        self._earlier = tool(ctx, "left", "Move the step earlier", "", partial(self._move, -1), 14)
        self._later = tool(ctx, "right", "Move the step later", "", partial(self._move, 1), 14)
        self._delete = tool(ctx, "clear", "Delete the step", "", editor.delete, 16)
        row(label("Move ", "note"), self._earlier, self._later, self._delete, on=self._tools, gap=1)
        self._tabs = Segments(
            ctx, [(name, name, hint) for name, hint in _TABS.items()], self._open, role="tab"
        )
        self._data = DataPanel(ctx, trigger)
        self._data.setObjectName("")
        self._holder = column(None, on=content, margins=(12, 6, 12, 4))
        self._area = scrolling(content)
        self.faults, self._foot = label(wrap=True), fields.well()
        self.faults.setAccessibleName("Faults")
        column(self.faults, on=self._foot, margins=(9, 6))
        head = row((self._place, 1), self._tools, margins=(12, 0, 6, 0))
        tabs, foot = row(self._tabs, margins=(6, 0)), row(self._foot, margins=(7, 2, 7, 0))
        column(head, tabs, (self._area, 1), (self._data, 1), foot, on=self, gap=2, margins=(1, 8, 1, 8))
        self._built, self._opened = Memo(), Memo()
        ctx.watch(self, self._refresh)

    def hasHeightForWidth(self) -> bool:
        # Through wrapped text, Qt would demand the height of all of it.
        return False

    def _open(self, tab: str) -> None:
        self.editor.tab = tab
        self.ctx.wake()

    def _move(self, by: int) -> None:
        self.editor.move(self.editor.draft.place(self.editor.key) + by)

    def _refresh(self) -> None:
        editor, document = self.editor, self.ctx.document
        tab, place = "" if editor.ending else editor.tab, editor.draft.place(editor.key)
        cards = self.window().findChildren(Card) if tab == "Limits" else []
        panels = [card.name for card in cards if card.isVisible()]
        measures = usual(document), term_measures(document)
        if self._built.changed(editor.revision, tab, place, document.lab, document.kind, panels, measures):
            self._show_head(tab, place)
            self._show_page(tab, panels)
        if self.page:
            self.page.refresh()
        editor.faults.follow(editor.draft, editor.key)
        self._show_faults()

    def _show_head(self, tab: str, place: int) -> None:
        count = len(self.editor.draft.slots)
        self._place.setText(f"Step {place + 1} of {count}" if tab else "Ending")
        self._tools.setVisible(bool(tab) and not self.editor.recording)
        self._tabs.setVisible(bool(tab))
        self._tabs.put(tab)
        for each, barred, reason in (
            (self._earlier, place == 0, "This is the first step."),
            (self._later, place == count - 1, "This is the last step."),
            (self._delete, count == 1, "A lesson needs one step."),
        ):
            each.setEnabled(not barred)
            tip(each, reason if barred else each.accessibleName())

    def _show_page(self, tab: str, panels: list[str]) -> None:
        pages: dict[str, Callable[[Editor], Page]] = {
            "Start": _start,
            "Text": _text,
            "Goal": GoalPage,
            "Question": QuestionPage,
            "Limits": partial(_limits, panels=panels),
            "": _ending,
        }
        focus, name = self.window().focusWidget(), ""
        if self.page:
            if focus and self.page.isAncestorOf(focus):
                name = focus.accessibleName()
                self.window().setFocus()
            self.page.retire()
        self.page = pages[tab](self.editor)
        self._holder.insertWidget(0, self.page)
        self.page.show()
        self._data.setVisible(tab == "Start")
        snug = self.page.heightForWidth(self.width() - 26) + 12
        self._area.setMaximumHeight(snug if tab == "Start" else self.maximumHeight())
        if self._opened.changed(self.editor.key, tab, self.editor.recording):
            self._area.verticalScrollBar().setValue(0)
        elif name:
            # Whoever works by keyboard keeps their place.
            for each in self.page.findChildren(QWidget):
                if each.accessibleName() == name:
                    each.setFocus()

    def _show_faults(self) -> None:
        editor = self.editor
        faults = editor.faults.of(editor.key)
        lines = [f"• {fault}" for fault in faults or ()]
        more = [f"… and {len(lines) - MOST_FAULTS} more."] * (len(lines) > MOST_FAULTS)
        fine = "✓ This step works." if editor.slot.step.has_task else _UNTASKED
        self.faults.setText(
            "Checking the step…" if faults is None else "\n".join(lines[:MOST_FAULTS] + more) or fine
        )
        tip(self.faults, " ".join(lines))
        set_role(
            self.faults,
            "fault" if faults else "good" if faults == [] and editor.slot.step.has_task else "muted",
        )
        self._foot.setVisible(not editor.ending and not editor.recording)
