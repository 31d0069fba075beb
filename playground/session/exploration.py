"""What the user is trying by hand in the regression lab."""

from typing import Annotated

from msgspec import Meta, Struct

from playground.core import limits

Finite = Annotated[float, Meta(ge=-1e308, le=1e308)]


class Exploration(Struct, frozen=True, forbid_unknown_fields=True):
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
