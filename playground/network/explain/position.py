"""Where the user is in the step-through of backpropagation, and in the collapse of linear layers."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from playground.data.frame import Index
from playground.network.explain.affine import Factor

Stage = Literal["scale", "sum", "activate", "loss", "delta", "gradient", "update"]


class PassPosition(Struct, frozen=True, forbid_unknown_fields=True):
    """Places that the network or the data do not have stand for the nearest that they do."""

    # A row of the data; None is the first training point.
    point: Index | None = None
    stage: Stage = "scale"
    # As in the diagram, layer 0 is the inputs; the lectures call it layer 1.
    layer: Index = 0
    unit: Index = 0
    # The unit whose weight into `unit` is inspected; None is the bias.
    source: Index | None = 0
    inspect: Literal["unit", "weight"] = "unit"
    form: Literal["unit", "matrix"] = "unit"
    why: bool = False
    # Significant digits; None is 4, or 3 in the matrices of wide layers.
    digits: Annotated[int, Meta(ge=2, le=15)] | None = None
    # The rate of the single update; None is the largest power of ten, up to 0.1, that lowers the loss.
    rate: Annotated[float, Meta(gt=0, le=1e6)] | None = None

    # Which linear hidden layer's merge is shown, counted from 0.
    merge: Index = 0
    # Whether the general form is open. Only then do `factors` count; `layer` and `unit` are being edited.
    general: bool = False
    factors: tuple[Factor, ...] = ()
