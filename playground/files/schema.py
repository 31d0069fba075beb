"""The layout of a project file, version 2. docs/projects.md describes it."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, defstruct

from playground.approximation.api import ApproximationSettings
from playground.core import limits
from playground.data.choosing import Inputs
from playground.data.columns import Category
from playground.data.dataset import Recipe
from playground.data.features import Feature
from playground.data.frame import Frame
from playground.data.kinds import KINDS
from playground.data.raster import Raster
from playground.network.explain.order import PassPosition
from playground.network.settings import NetworkSettings
from playground.network.training.history import MOST_MARKS, MOST_MOMENTS
from playground.network.training.run import Status
from playground.regression.settings import RegressionSettings
from playground.session.document import Automatic, Exploration, View
from playground.session.edits import MOST_PINS
from playground.session.sweeps import Plan

FORMAT, VERSION = "playground", 2

Count = Annotated[int, Meta(ge=0, le=2**53)]
Units = Annotated[int, Meta(ge=1, le=limits.UNITS)]
# JSON has no infinity.
Loss = Annotated[float, Meta(ge=0)] | Literal["infinite"] | None


class Record(Struct, forbid_unknown_fields=True):
    pass


class Packed(Record, kw_only=True):
    """Little-endian numbers."""

    type: Literal["float64", "float32", "uint8"]
    base64: bytes


Numbers = list[float] | Packed


class Column(Record, kw_only=True, omit_defaults=True):
    name: str
    # Of an input or a target, only those of the rows set aside.
    values: Numbers
    levels: tuple[str, ...] = ()
    formula: str = ""
    note: str = ""
    doubt: str = ""


class Table(Record, kw_only=True):
    columns: Annotated[list[Column], Meta(max_length=limits.COLUMNS)]
    # For each row, whether it is set aside. The others are the points, in order.
    aside: Numbers
    # Of the rows set aside.
    ids: Numbers
    test: Numbers


class Points(Record, kw_only=True):
    x_names: Annotated[tuple[str, ...], Meta(min_length=1, max_length=limits.INPUTS)]
    y_names: Annotated[tuple[str, ...], Meta(min_length=1, max_length=limits.TARGETS)]
    classes: Annotated[tuple[str, ...], Meta(max_length=limits.CLASSES)] = ()
    source: str = ""
    recipe: Recipe | None = None
    # Row after row.
    x: Numbers
    y: Numbers
    test: Numbers
    # Null numbers the rows from 0.
    ids: Numbers | None = None
    categories: tuple[Category, ...] = ()
    table: Table | None = None
    # For pictures. `x` then leaves out the shipped ones, which their ids name.
    raster: Raster | None = None


class Scaling(Record, kw_only=True):
    shift: Numbers
    scale: Numbers


class Network(Record, kw_only=True):
    features: Annotated[tuple[Feature, ...], Meta(min_length=1, max_length=limits.FEATURES)]
    units: Annotated[tuple[Units, ...], Meta(min_length=1, max_length=limits.HIDDEN_LAYERS + 1)]
    activations: tuple[str, ...]
    off: tuple[tuple[int, int], ...] = ()
    input_scaling: Scaling
    output_scaling: Scaling
    # Layer after layer and unit after unit: its weights, then its bias.
    parameters: Numbers


class Optimizer(Record, kw_only=True):
    name: str
    updates: Count
    memory: Numbers


class Checkpoint(Record, kw_only=True):
    epoch: Count
    position: Count
    train_loss: Loss
    test_loss: Loss
    network: Network
    optimizer: Optimizer


class History(Record, kw_only=True):
    since: Count
    marks: tuple[tuple[Count, str], ...]
    epochs: Numbers
    train: Numbers
    test: Numbers
    gradient_epochs: Numbers
    gradients: Numbers
    moments: Annotated[list[Checkpoint], Meta(max_length=MOST_MOMENTS)]
    best: Checkpoint | None
    replaced: Annotated[tuple[tuple[Count, str, str], ...], Meta(max_length=MOST_MARKS)] = ()


class Run(Record, kw_only=True):
    status: Status
    message: str
    checkpoint: Checkpoint
    history: History
    # The ids of the points that it has been fitted to; null stands for the training points.
    fitted: Numbers | None = None
    # Whether the points have changed since, so that the scaling has yet to follow them.
    outdated: bool = False


class Pin(Record, kw_only=True):
    """It has either network or regression settings."""

    number: Annotated[int, Meta(ge=1, le=2**53)] = 1
    # Version 1 had this in place of the number.
    label: str | UnsetType = UNSET
    network: NetworkSettings | None = None
    regression: RegressionSettings | None = None
    target: Count | None = None
    validation: float | None = None
    # A typed formula's names for its inputs, and its parameters' values. Null is an undefined one.
    x_names: tuple[str, ...] = ()
    values: list[float | None] | Packed = []
    inputs: Inputs | None = None
    automatic: Automatic = ""
    run: Run


class Sheet(Record, kw_only=True):
    points: Points
    frame: Frame
    network: NetworkSettings
    regression: RegressionSettings
    run: Run | None = None
    lent_l2: bool = False
    automatic: Automatic = ""
    pins: Annotated[list[Pin], Meta(max_length=MOST_PINS)] = []
    sweep: Plan | None = None
    # One for each run of the sweep, or none if they have yet to begin.
    runs: Annotated[list[Run], Meta(max_length=limits.RUNS)] = []


class Heading(Struct):
    """What every version begins with."""

    format: str
    version: Annotated[int, Meta(ge=1)]


class Contents(Record, kw_only=True):
    format: str
    version: int
    kind: str
    lab: str
    view: View = View()
    approximation: ApproximationSettings = ApproximationSettings()
    explore: Exploration = Exploration()
    walk: PassPosition = PassPosition()

    @property
    def sheets(self) -> dict[str, Sheet]:
        return {kind: sheet for kind in KINDS if (sheet := getattr(self, kind)) is not UNSET}


# Each kind of data has its sheet under its own name. A file may be older than a kind.
Project: Any = defstruct(
    "Project", [(kind, Sheet | UnsetType, UNSET) for kind in KINDS], bases=(Contents,), kw_only=True
)
