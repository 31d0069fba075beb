"""The one frozen document that holds everything a user has made."""

from collections.abc import Iterable, Mapping
from dataclasses import replace as replace_data
from itertools import count
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from msgspec import Meta, Struct, field
from msgspec.structs import asdict, replace

from playground.approximation.api import ApproximationSettings
from playground.core import limits
from playground.core.numbers import listed
from playground.core.validation import validated
from playground.data.calculating import settled
from playground.data.choosing import Inputs, with_other_inputs
from playground.data.dataset import Dataset
from playground.data.frame import Frame
from playground.data.images.hand import Hand
from playground.network.explain.order import PassPosition
from playground.network.model import Network
from playground.network.settings import NetworkSettings
from playground.network.training.restraint import LEAST_ROWS
from playground.network.training.run import Progress
from playground.regression.settings import Finite, RegressionSettings
from playground.regression.solve import Rebuilt
from playground.session.pace import DEFAULT_PACE, FULL_PACE
from playground.session.phrases import Result, phrases, pin_names
from playground.session.sweeps import Plan, Runs

# What validation chooses whenever a run begins: nothing, L2 and the last epoch, or the network as well.
Automatic = Literal["", "restraint", "network"]
_RESTRAINTS = attrgetter("l1", "l2", "dropout", "epochs", "target_loss", "stop_on_convergence")
_SHAPE = attrgetter("layers", "init", "init_scale", "optimizer", "learning_rate")
_runs = count()


class Pin(Struct, frozen=True):
    """A result kept for comparison. A regression is kept as the network that equals it."""

    number: int
    settings: NetworkSettings | RegressionSettings
    progress: Progress
    # The column that a regression was fitted to. A network predicts them all.
    target: int | None = None
    # Its validation score, on the points that it was pinned with.
    validation: float | None = None
    # For a regression that no neuron computes. `progress` then tells only which points it was fitted to.
    curve: Rebuilt | None = None
    # The columns that it reads, if the sheet has other inputs by now.
    inputs: Inputs | None = None
    # What validation had chosen of its settings, and goes on choosing once it is restored.
    automatic: Automatic = ""
    # What tells it from the others, while it is on show. Not saved.
    name: str = ""

    @property
    def model(self) -> Network | Rebuilt:
        return self.curve or self.progress.checkpoint.network

    @property
    def result(self) -> Result:
        return self.settings, self.progress

    @property
    def label(self) -> str:
        return f"{self.number}: {self.name or next(iter(phrases(self.settings).values()))}"

    def named(self, name: str, data: Dataset) -> "Pin":
        """Its curve and its losses are those of its own points."""
        return replace(self, name=name + ", on other points" * (not self.is_of(data)))

    def points(self, data: Dataset) -> Dataset:
        """The sheet's points as it reads them."""
        return with_other_inputs(data, self.inputs) if self.inputs else data

    def following(self, old: Dataset, new: Dataset) -> "Pin":
        """For other names or another choice of inputs, which change no point."""
        return replace(self, progress=replace_data(self.progress, data=new)) if self.is_of(old) else self

    def reads(self, names: Iterable[str]) -> bool:
        """Whether it has other inputs than its sheet, and one of those columns among them."""
        return self.inputs is not None and not set(names).isdisjoint(self.inputs.columns)

    def is_of(self, data: Dataset) -> bool:
        """Whether the points are as they were when it was pinned. A new column leaves them so."""
        then = self.progress.data
        if then is None or not (then.x is data.x and then.y is data.y and then.test is data.test):
            return False
        others = self.inputs.columns if self.inputs and then.table is not data.table else ()
        return all(n in then.names and np.array_equal(then.values(n), data.values(n), True) for n in others)


def pin_numbers(pins: Iterable[Pin]) -> str:
    """Such as "pins 1 and 3"."""
    numbers = [str(number) for number in sorted(pin.number for pin in pins)]
    return f"pin{'s' * (len(numbers) > 1)} {listed(numbers)}"


class Sheet(Struct, frozen=True):
    """One kind of data, with the models and pinned results that belong to it."""

    data: Dataset
    frame: Frame
    network: NetworkSettings
    regression: RegressionSettings = RegressionSettings()
    pins: tuple[Pin, ...] = ()
    # Where the run begins when it is next loaded; None means fresh weights from the seed.
    start: Progress | None = None
    # Whether the L2 penalty came with the choice of Levenberg–Marquardt, and so goes with it.
    lent_l2: bool = False
    automatic: Automatic = ""
    # What is varied, if many runs take the place of the one, and where they begin when next loaded.
    sweep: Plan | None = None
    runs: Runs | None = None
    # Sheets with the same number share one run, so going between them keeps the weights. Not saved.
    run: int = field(default_factory=lambda: next(_runs))
    # Sheets with the same number come from one opening of a table, however it was edited since. Not saved.
    opening: int = field(default_factory=lambda: next(_runs))

    @property
    def shown_pins(self) -> tuple[Pin, ...]:
        """Those that predict the canvas's target from its inputs, named by what differs."""
        pins = [pin for pin in self.pins if pin.target in (None, self.frame.target) and not pin.inputs]
        names = pin_names([pin.result for pin in pins], self.network, self.regression) if pins else []
        return tuple(pin.named(name, self.data) for pin, name in zip(pins, names, strict=True))

    @property
    def can_validate(self) -> bool:
        return self.data.is_table and self.data.training_count >= LEAST_ROWS

    @property
    def is_restrained(self) -> bool:
        return bool(self.automatic) and self.can_validate

    def current(self, runs: Runs | None) -> Runs | None:
        """Those runs, if they are of this sheet as it now is."""
        return runs if runs and runs.is_of(self.sweep, self.data, self.network) else None

    def with_settings(self, settings: NetworkSettings) -> "Sheet":
        """What the user sets is no longer chosen for them."""
        old, automatic = self.network, self.automatic
        if automatic and _RESTRAINTS(settings) != _RESTRAINTS(old):
            # The stop was chosen for another penalty.
            epochs = None if settings.epochs == old.epochs else settings.epochs
            settings, automatic = replace(settings, epochs=epochs), ""
        elif automatic and _SHAPE(settings) != _SHAPE(old):
            automatic = "restraint"
        lent = self.lent_l2 and settings.l2 == old.l2
        return replace(self, network=settings, lent_l2=lent, automatic=automatic)


class View(Struct, frozen=True, forbid_unknown_fields=True):
    """How the work is shown. Changing it is not an undo step and changes no result."""

    overlays: frozenset[str] = frozenset({"fit", "pins", "boundary", "mistakes", "probe"})
    # The inspector tab that is open, if this lab has one of that name.
    tab: str = ""
    # What takes over the bottom row, if this lab has a mode of that name.
    mode: str = ""
    log_loss: bool = True
    log_epochs: bool = False
    pace: Annotated[int, Meta(ge=0, le=FULL_PACE)] = DEFAULT_PACE
    hand: Hand = Hand()


class Exploration(Struct, frozen=True, forbid_unknown_fields=True):
    """What the user is trying by hand in the regression lab."""

    # Whether a curve made by hand is on the canvas.
    trying: bool = False
    # Its coefficients, in the fit's order. With another count than the model has, it is a level line.
    hand: Annotated[tuple[Finite, ...], Meta(max_length=limits.INPUTS + 1)] = ()

    # Where gradient descent starts: the line a + b·x, through the straightened points if there are any.
    start: tuple[Finite, Finite] | None = None
    # None is half the rate at which descent would diverge.
    rate: Annotated[float, Meta(gt=0, le=1e308)] | None = None
    centred: bool = False

    # Whether the straightened points are listed, and not plotted.
    table: bool = False
    # From where the plane is seen, in degrees.
    turn: Annotated[float, Meta(ge=-360, le=360)] = 30.0
    tilt: Annotated[float, Meta(ge=-90, le=90)] = 20.0


class Document(Struct, frozen=True):
    # One for each of the KINDS of data.
    sheets: Mapping[str, Sheet]
    kind: str = "curve"
    # One of the LABS.
    lab: str = "network"
    approximation: ApproximationSettings = ApproximationSettings()
    view: View = View()
    explore: Exploration = Exploration()
    walk: PassPosition = PassPosition()

    @property
    def sheet(self) -> Sheet:
        return self.sheets[self.kind]

    @property
    def data(self) -> Dataset:
        return self.sheet.data

    def holding(self, sheet: Sheet) -> "Document":
        """With this sheet in place of the one of its kind."""
        return replace(self, sheets={**self.sheets, sheet.data.kind: sheet})

    def with_sheet(self, **changes: Any) -> "Document":
        return replace(self, sheets={**self.sheets, self.kind: replace(self.sheet, **changes)})

    def restarted(self, start: Progress | None = None, **changes: Any) -> "Document":
        """With a new run, which begins at `start` or from the seed."""
        if start is not None:
            start = start.on(changes.get("data", self.data))
            if "network" in changes:
                # Weights that come with settings of their own are nothing to choose again, or to vary.
                changes |= {"automatic": "", "lent_l2": False, "sweep": None}
        return self.with_sheet(start=start, runs=None, run=next(_runs), **changes)

    def seen_as(self, other: "Document") -> "Document":
        """With the other's way of looking at things, which undo leaves alone."""
        return replace(self, view=other.view, explore=other.explore, walk=other.walk)

    def get(self, path: str) -> Any:
        """The value at a path such as "lab", "view.pace" or, in the open sheet, "network.l2"."""
        part, _, name = path.partition(".")
        value = getattr(self.sheet if part in Sheet.__struct_fields__ else self, part)
        return getattr(value, name) if name else value

    def set(self, path: str, value: Any) -> "Document":
        """With the value at a path replaced. A setting is checked against its type and range."""
        part, _, name = path.partition(".")
        if name:
            settings = self.get(part)
            value = validated(type(settings), asdict(settings) | {name: value})
        if part not in Sheet.__struct_fields__:
            return replace(self, **{part: value})
        if part == "network":
            changed = self.holding(self.sheet.with_settings(value))
            if value.blueprint == self.sheet.network.blueprint:
                return changed
            # Switched-off units are places in the old shape.
            return changed.restarted(network=replace(changed.sheet.network, off=()))
        if part == "data":
            return self.with_sheet(data=settled(value)).following_points()
        return self.with_sheet(**{part: value})

    def following_points(self) -> "Document":
        """Points that are chosen or changed in the approximation lab become its target."""
        if self.lab != "approximation" or self.kind != "curve" or self.approximation.target == "points":
            return self
        return replace(self, approximation=replace(self.approximation, target="points", borders=()))


def effect(old: Document, new: Document) -> Literal["view", "live", "restart"]:
    """What going from one document to another means: nothing to undo, a change in mid-run, or a new run."""
    before, after = old.sheet, new.sheet
    if before.run != after.run:
        return "restart"
    unchanged = replace(old.with_sheet(frame=after.frame).seen_as(new), lab=new.lab) == new
    return "view" if unchanged else "live"


class _Substance(NamedTuple):
    data: Dataset
    opening: int
    work: tuple[object, ...]


def substance(document: Document) -> tuple[object, ...]:
    """Equal for two documents if saving one loses nothing of the other. Points compare by identity."""
    return (document.approximation, *map(_substance, document.sheets.values()))


def pictures_in(substance: Any) -> Dataset:
    return next(sheet.data for sheet in substance[1:] if sheet.data.raster)


def tables_gone(old: Any, new: Any) -> list[Dataset]:
    """Those of one substance that the other has closed or emptied."""
    still = {sheet.opening for sheet in new[1:] if len(sheet.data)}
    return [sheet.data for sheet in old[1:] if sheet.data.is_table and sheet.opening not in still]


def _substance(sheet: Sheet) -> _Substance:
    # Weights that are set by hand begin a new run, so a run and a place in it stand for its weights.
    now = sheet.start.checkpoint if sheet.start else None
    place = (now.epoch, now.position) if now else (0, 0)
    marks = sheet.start.history.marks if sheet.start else ()
    runs = sheet.current(sheet.runs)
    sweep = sheet.sweep, runs.epoch if runs else 0
    work = sheet.network, sheet.regression, sheet.pins, sheet.run, place, marks, sweep
    return _Substance(sheet.data, sheet.opening, work)
