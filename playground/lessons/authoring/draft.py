"""A lesson that is being written: a frozen value, with pure edits."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from playground.core import limits
from playground.files.project import encode
from playground.lessons.library import MOST_STEPS, UNSET, VERSION, Choice, Lesson, Question, Step
from playground.lessons.locks import DEFAULT_LOCKS
from playground.lessons.playing import opening, solved_from
from playground.session.document import Document, substance

Kind = Literal["", "number", "choice", "sentence"]
_BLANK = Step("", locked=DEFAULT_LOCKS)
_keys = count()


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The playground as its author left it. It is encoded only when a lesson is made, and then once."""

    document: Document
    # The substance of the start that a solution was recorded from: this one, or the one in the step's file.
    origin: object = None

    @cached_property
    def project(self) -> str:
        return encode(self.document).decode()

    def forget_project(self) -> None:
        """It can be many times the size of what the document does not share."""
        vars(self).pop("project", None)


class Slot(Struct, frozen=True):
    """A step, with a key that follows it through every edit."""

    step: Step
    solution: Snapshot | None = None
    # Questions of the other kinds, so that trying another kind loses nothing.
    spares: tuple[Question, ...] = ()
    key: int = field(default_factory=lambda: next(_keys))

    @property
    def is_solved(self) -> bool:
        return bool(self.solution or self.step.solved or self.step.solution)


def kind_of(ask: Question | None) -> Kind:
    return "" if ask is None else "number" if ask.number else "choice" if ask.choice else "sentence"


class Draft(Struct, frozen=True):
    # All of the lesson but its steps.
    heading: Lesson
    slots: tuple[Slot, ...]
    # By key, for steps whose start was set on the playground. That has its own undo.
    starts: Mapping[int, Snapshot] = {}

    @classmethod
    def new(cls, start: Document) -> "Draft":
        slot = Slot(_BLANK)
        # Work that will be marked should not come with its solutions, unless its author says so.
        return cls(Lesson(VERSION, "", (), reveals=False), (slot,)).started(slot.key, start)

    @classmethod
    def of(cls, lesson: Lesson) -> "Draft":
        return cls(replace(lesson, format=VERSION, step=()), tuple(map(Slot, lesson.step)))

    @classmethod
    def copy_of(cls, lesson: Lesson) -> "Draft":
        """It belongs to no shipped course, and is not mistaken for its original."""
        return cls.of(replace(lesson, title=f"{lesson.title} (copy)", course="", number=0))

    @property
    def keys(self) -> list[int]:
        return [slot.key for slot in self.slots]

    @property
    def snapshots(self) -> set[Snapshot]:
        return {*self.starts.values(), *(slot.solution for slot in self.slots if slot.solution)}

    def place(self, key: int) -> int:
        return self.keys.index(key)

    def slot(self, key: int) -> Slot:
        return self.slots[self.place(key)]

    def headed(self, **changes: Any) -> "Draft":
        return replace(self, heading=replace(self.heading, **changes))

    def edited(self, key: int, **changes: Any) -> "Draft":
        return self._with(key, step=replace(self.slot(key).step, **changes))

    def started(self, key: int, document: Document, before: object = None) -> "Draft":
        """`before` is the substance of the start that it replaces."""
        origin = self.starts[key].origin if key in self.starts else before
        return replace(self, starts={**self.starts, key: Snapshot(document, origin)})

    def solved(self, key: int, start: Document, end: Document, route: dict[str, Any] | None) -> "Draft":
        """By the `route` if there is one, and else by the state that it ends in."""
        snapshot = Snapshot(end, substance(start)) if route is None else None
        return self._with(key, solution=snapshot).edited(key, solution=route or {}, solved="", outdated=False)

    def is_outdated(self, key: int) -> bool:
        """Whether its solution is a whole state, which cannot follow the start, and that has changed."""
        slot, start = self.slot(key), self.starts.get(key)
        if slot.step.outdated or not (start and (slot.solution or slot.step.solved)):
            return slot.step.outdated
        return (slot.solution or start).origin != substance(start.document)

    def asking(self, key: int, kind: Kind) -> "Draft":
        slot = self.slot(key)
        known = {kind_of(each): each for each in (*slot.spares, slot.step.ask) if each}
        words = next(filter(None, (slot.step.ask, *slot.spares)), Question("")).question
        blank = {"number": Question("", UNSET), "choice": Question("", choice=(Choice("", True), Choice("")))}
        ask = replace(known.get(kind) or blank.get(kind) or Question(""), question=words) if kind else None
        spares = tuple(replace(each, question=words) for each in known.values())
        return self._with(key, spares=spares).edited(key, ask=ask)

    def added(self, after: int, start: Document) -> "Draft":
        limits.require_at_most(len(self.slots) + 1, MOST_STEPS, "steps")
        place, slot = self.place(after) + 1, Slot(_BLANK)
        return self._arranged(*self.slots[:place], slot, *self.slots[place:]).started(slot.key, start)

    def moved(self, key: int, place: int) -> "Draft":
        others = [slot for slot in self.slots if slot.key != key]
        others.insert(max(place, 0), self.slot(key))
        return self._arranged(*others)

    def without(self, key: int) -> "Draft":
        return self._arranged(*(slot for slot in self.slots if slot.key != key)).with_starts({})

    def with_starts(self, later: Mapping[int, Snapshot]) -> "Draft":
        """Each step starts as it does in `later`, if that says. A step that has gone keeps no start."""
        starts = {**self.starts, **later}
        return replace(self, starts={key: starts[key] for key in self.keys if key in starts})

    def lesson(self) -> Lesson:
        return replace(self.heading, title=self.title, step=tuple(map(self._step, self.slots)))

    def alone(self, key: int) -> Lesson:
        """A lesson of this one step, which spares encoding the others."""
        return replace(self.heading, step=(self._step(self.slot(key)),))

    def start(self, key: int) -> Document:
        """Mistakes in a step's goal or text must not keep its author from opening it."""
        if key in self.starts:
            return self.starts[key].document
        step = self.slot(key).step
        bare = Step("", project=step.project, setup=step.setup)
        return opening(replace(self.heading, step=(bare,)), 0).document

    def end(self, key: int) -> Document:
        """Where the step's solution leads."""
        slot = self.slot(key)
        return slot.solution.document if slot.solution else solved_from(self.start(key), slot.step)

    @property
    def title(self) -> str:
        return self.heading.title.strip() or "My lesson"

    def _step(self, slot: Slot) -> Step:
        step = replace(slot.step, title=slot.step.title.strip() or f"Step {self.place(slot.key) + 1}")
        if start := self.starts.get(slot.key):
            step = replace(step, project=start.project, setup={}, outdated=self.is_outdated(slot.key))
        return replace(step, solved=slot.solution.project) if slot.solution else step

    def _with(self, key: int, **changes: Any) -> "Draft":
        slots = (replace(slot, **changes) if slot.key == key else slot for slot in self.slots)
        return replace(self, slots=tuple(slots))

    def _arranged(self, *slots: Slot) -> "Draft":
        """A chosen cover follows its step."""
        chosen = self.slots[self.heading.cover - 1 :][: self.heading.cover > 1]
        cover = next((number for number, slot in enumerate(slots, 1) if slot in chosen), 1)
        return replace(self, slots=slots).headed(cover=cover)
