"""The ways in to writing and marking. Both are imported on first use, which keeps the launch short."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from playground.ui.files.menu import Files
from playground.ui.lessons.controller import Lessons
from playground.ui.shell.menus import Menus

if TYPE_CHECKING:
    from playground.ui.lessons.authoring.editor import Editor
    from playground.ui.lessons.authoring.marks import Pile


class Authoring:
    def __init__(self, menus: Menus, files: Files, lessons: Lessons) -> None:
        self._menus, self._files, self._lessons = menus, files, lessons
        self.editor: Editor | None = None
        menus.menus["Lessons"].addSeparator()
        self._pile: Pile | None = None
        menus.add("Lessons", "author", "&Write your own lesson", self._write)
        menus.add("Lessons", "mark", "&Mark saved work…", self._mark)

    def shown(self) -> dict[str, bool]:
        """Which of its panels the page should show: one in the left column, and a strip above the stage."""
        if self.editor is None:
            return {"author": False, "strip": False}
        self.editor.follow()
        return {"author": self.editor.is_open, "strip": self.editor.is_open or self.editor.previewing}

    def build(self, name: str) -> QWidget:
        from playground.ui.lessons.authoring.panel import Panel
        from playground.ui.lessons.authoring.strip import Strip

        assert self.editor
        return Strip(self.editor) if name == "strip" else Panel(self.editor, self._menus.trigger)

    def _write(self) -> None:
        from playground.ui.lessons.authoring.editor import Editor

        if self._files.projects.finish_typing():
            self.editor = self.editor or Editor(self._menus, self._files, self._lessons)
            self.editor.open()

    def _mark(self) -> None:
        from playground.ui.lessons.authoring.marks import MarkSheet, Pile

        ctx, editor = self._menus.ctx, self.editor
        ctx.command(ctx.session.pause)
        # Not the lesson that is playing, which may have come from a student's file.
        own = {f"{editor.draft.title} (yours)": editor.captured().lesson} if editor else {}
        pile, self._pile = self._pile or Pile(next(iter(own), ""), {}), None
        pile = pile._replace(sources={**pile.sources, **own})
        MarkSheet(self._menus.window, ctx, self._files, pile, self._look_at).open()

    def _look_at(self, pile: "Pile", work: Path, step: int | None) -> None:
        self._pile = pile
        self._lessons.open(work, step)
