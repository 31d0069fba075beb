"""The strip above the stage: the lesson's title and steps or, for a while, a recording or a preview."""

from datetime import datetime
from functools import partial
from itertools import groupby

from PySide6.QtCore import QPoint, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QLineEdit, QMenu, QSizePolicy, QStackedLayout, QWidget

from playground.lessons.authoring import review
from playground.lessons.authoring.saving import SUFFIX
from playground.lessons.library import Step, shipped
from playground.lessons.measures.state import State
from playground.scene.theme import Theme
from playground.session.document import Document
from playground.session.queries import Memo
from playground.ui.lessons.authoring.editor import Editor
from playground.ui.lessons.authoring.fields import TITLE_LENGTH
from playground.ui.plot.painting import pen
from playground.ui.style import font
from playground.ui.widgets.basics import Readout, button, label, plain, row, scrolling, set_role, tip, tool

_ADVICE = {
    "solution": "Solve the step on the playground, as a student would.",
    "wrong route": "Try what a student might try in vain. It must miss the goal.",
}


def _shortfall(step: Step, start: Document, now: Document) -> str:
    return review.shortfall(step, start, State(now))


class Chip(QAbstractButton):
    """A place in the strip. A step that is dragged passes from chip to chip."""

    def __init__(self, theme: Theme, strip: "Strip", place: int) -> None:
        super().__init__()
        self._theme, self._strip, self._place = theme, strip, place
        self.current = self.faulty = False
        self._drag: object = None
        self.setAccessibleName(f"Step {place + 1}")
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.pressed.connect(lambda: strip.editor.go_to(strip.editor.draft.slots[place].key))

    def sizeHint(self) -> QSize:
        return QSize(self._theme.px(150), self._theme.px(30))

    def minimumSizeHint(self) -> QSize:
        return QSize(self._theme.px(84), self._theme.px(30))

    def put(self, title: str, current: bool, faults: list[str]) -> None:
        hint = " ".join([f"{title or 'Untitled'}.", *faults, "Drag it to change the order."])
        if (hint, current) != (self.accessibleDescription(), self.current):
            self.current, self.faulty = current, bool(faults)
            self.setText(plain(title))
            self.setAccessibleDescription(hint)
            tip(self, hint)
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = object() if event.button() == Qt.MouseButton.LeftButton else None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.buttons():
            self._strip.drag_to(self.mapToParent(event.position().toPoint()), self._drag)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, px, title = self._theme, self._theme.px, self.text().replace("&&", "&")
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        badge = QRectF(px(5), (self.height() - px(20)) / 2, px(20), px(20))
        words = box.adjusted(px(30), 0, -px(18 if self.faulty else 5), 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.accent if self.current or self.hasFocus() else theme.edge))
            painter.setBrush(
                QColor(theme.tint if self.current else theme.well if self.underMouse() else theme.card)
            )
            painter.drawRoundedRect(box, 8, 8)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.accent if self.current else theme.line))
            painter.drawEllipse(badge)
            painter.setFont(font(theme, 11.5, True))
            painter.setPen(QColor(theme.on_accent if self.current else theme.muted))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(self._place + 1))
            painter.setFont(font(theme, 14, True))
            painter.setPen(QColor(theme.danger))
            painter.drawText(
                box.adjusted(words.right(), 0, 0, 0), Qt.AlignmentFlag.AlignCenter, "!" * self.faulty
            )
            painter.setFont(font(theme, steady=False))
            painter.setPen(QColor(theme.ink if title else theme.faint))
            text = painter.fontMetrics().elidedText(
                title or "Untitled", Qt.TextElideMode.ElideRight, int(words.width())
            )
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, text)


class Strip(QFrame):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor, self.ctx = editor, editor.ctx
        self.setObjectName("card")
        self.setFixedHeight(self.ctx.theme.px(34) + 14)
        self.chips: list[Chip] = []
        self._stack = QStackedLayout(self)
        self._steps, self._recording, self._previewing = (
            self._build_steps(),
            self._build_recording(),
            QFrame(),
        )
        self._previewing.setObjectName("task")
        back = button(self.ctx, "Back to writing", "End the preview.", editor.open, "left", "primary")
        note = label("This is what students see. Nothing that you do here is kept.")
        row(label("PREVIEW", "task"), (note, 1), back, on=self._previewing, gap=12, margins=(14, 0, 8, 0))
        for each in (self._steps, self._recording, self._previewing):
            self._stack.addWidget(each)
        self._open, self._state = Memo(), Memo()
        self._shortfall: str | None = None
        self._judging = self.ctx.query(self._take_shortfall, self._take_shortfall)
        self.ctx.watch(self, self._refresh)

    def _build_steps(self) -> QWidget:
        ctx, editor, holder, chips = self.ctx, self.editor, QWidget(), QWidget()
        self._title = title = QLineEdit()
        title.setObjectName("lesson")
        title.setAccessibleName("Lesson title")
        title.setPlaceholderText("Title of your lesson")
        title.setMaxLength(TITLE_LENGTH)
        title.setMaximumWidth(ctx.theme.px(288))
        title.textEdited.connect(
            lambda text: editor.change("title", lambda d: d.headed(title=text), "heading")
        )
        add = button(
            ctx, "Add step", "A new step, which starts from the playground as it stands.", editor.add, "plus"
        )
        hint = "The lesson's last words, and whether students get Show me."
        self._ending = button(ctx, "Ending", hint, lambda: editor.go_to(editor.key, ending=True))
        self._ending.setCheckable(True)
        self._chips = row(on=chips, gap=5)
        self._area = scrolling(chips, sideways=True)
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.menu = menu = QMenu(self)
        menu.addAction("A new lesson", editor.new)
        kinds = [f"Lessons (*{SUFFIX})"]
        menu.addAction("One of your lesson files…", partial(editor.dialogs.ask_to_open, kinds, editor.load))
        self._unsaved = menu.addMenu("An unsaved lesson")
        menu.aboutToShow.connect(self._offer_unsaved)
        menu.addSeparator()
        for course, lessons in groupby(shipped().values(), lambda lesson: lesson.course):
            copies = menu.addMenu(plain(f"A copy from {course}"))
            for lesson in lessons:
                copies.addAction(plain(lesson.title), partial(editor.copy, lesson))
        other = button(ctx, "Open", "A new lesson, one of yours, or a copy of a shipped one.", None, "open")
        other.clicked.connect(lambda: menu.popup(other.mapToGlobal(other.rect().bottomLeft())))
        preview = button(
            ctx, "Preview", "Try the lesson as a student, from this step.", editor.preview, "play"
        )
        self._save = button(ctx, "Save", "Save the lesson as one file for students (Ctrl+S).", editor.save)
        close = tool(
            ctx, "close", "Stop writing", "Go back to your own work. The lesson waits.", editor.close, 14
        )
        steps = row((self._area, 1000), add, self._ending, None, gap=5, margins=(0, 0, 16, 0))
        row((title, 1), (steps, 4), other, preview, self._save, close, on=holder, gap=8, margins=(7, 2))
        return holder

    def _build_recording(self) -> QWidget:
        ctx, editor, holder = self.ctx, self.editor, QFrame()
        holder.setObjectName("task")
        self._what, self._advice, self.verdict = label("", "task"), label(), Readout()
        self.verdict.setAccessibleName("Recording")
        keep = button(
            ctx, "Keep", "Keep the playground as it now stands.", editor.keep_recording, role="primary"
        )
        cancel = button(ctx, "Cancel", "Go back to the start of the step.", lambda: editor.go_to(editor.key))
        row(
            self._what,
            self._advice,
            (self.verdict, 1),
            keep,
            cancel,
            on=holder,
            gap=12,
            margins=(14, 0, 8, 0),
        )
        return holder

    def _offer_unsaved(self) -> None:
        self._unsaved.clear()
        for written, path in self.editor.spare.left_behind() if self.editor.spare else ():
            when = datetime.fromtimestamp(written)
            self._unsaved.addAction(
                f"From {when.day} {when:%B, %H:%M}", partial(self.editor.load, path, True)
            )
        self._unsaved.menuAction().setVisible(not self._unsaved.isEmpty())

    def drag_to(self, at: QPoint, gesture: object) -> None:
        self.editor.move(sum(chip.geometry().right() < at.x() for chip in self.chips), gesture)

    def _refresh(self) -> None:
        editor = self.editor
        editor.follow()
        page = self._previewing if editor.previewing else self._recording if editor.recording else self._steps
        self._stack.setCurrentWidget(page)
        if page is self._steps:
            self._show_steps()
        elif page is self._recording:
            self._show_recording()

    def _show_steps(self) -> None:
        editor, slots = self.editor, self.editor.draft.slots
        while len(self.chips) < len(slots):
            self.chips.append(Chip(self.ctx.theme, self, len(self.chips)))
            self._chips.addWidget(self.chips[-1])
        while len(self.chips) > len(slots):
            self.chips.pop().deleteLater()
        self._area.setMaximumWidth(len(slots) * (self.ctx.theme.px(150) + 5) - 5)
        for chip, slot in zip(self.chips, slots, strict=True):
            chip.put(
                slot.step.title,
                slot.key == editor.key and not editor.ending,
                editor.faults.of(slot.key) or [],
            )
        if self._open.changed(place := editor.draft.place(editor.key), len(slots)):
            # Once the layout has made room for it.
            QTimer.singleShot(
                50, self.chips[place], partial(self._area.ensureWidgetVisible, self.chips[place], 40, 0)
            )
        if self._title.text() != editor.draft.heading.title:
            self._title.setText(editor.draft.heading.title)
            self._title.setCursorPosition(0)
        self._ending.setChecked(editor.ending)
        set_role(self._save, "primary" * editor.modified)

    def _show_recording(self) -> None:
        editor, session = self.editor, self.ctx.session
        self._what.setText(f"● RECORDING A {editor.recording.upper()}")
        self._advice.setText(_ADVICE[editor.recording])
        if self._state.changed(session.document, session.run.playing):
            editor.objection = ""
        self._judging.ask(_shortfall, editor.slot.step, editor.origin, session.recorded())
        self._show_verdict()

    def _take_shortfall(self, shortfall: str) -> None:
        self._shortfall = shortfall
        self._show_verdict()

    def _show_verdict(self) -> None:
        editor, met = self.editor, self._shortfall == ""
        good = met and editor.recording == "solution"
        words = "✓ The goal is met. Press Keep." if good else "The goal is met." if met else self._shortfall
        if good and not editor.slot.step.goal:
            words, good = "Press Keep once the answer is on screen.", False
        self.verdict.put(editor.objection or words or "")
        tip(self.verdict, self.verdict.value)
        set_role(self.verdict, "error" if editor.objection else "good" if good else "muted")
