"""How the inputs of a point make a picture."""

from typing import Annotated, Any

from msgspec import Meta, Struct
from numpy.typing import NDArray

from playground.core import limits

Side = Annotated[int, Meta(ge=1, le=limits.INPUTS)]


class Raster(Struct, frozen=True, forbid_unknown_fields=True):
    """The inputs are pixels, row after row."""

    width: Side = 28
    height: Side = 28
    # The inputs' values where there is no ink, and where there is most.
    paper: float = 0.0
    ink: float = 255.0
    # A new picture is cropped, and fitted into a square of this side.
    box: Side = 20
    # The shipped set that the pictures come from, unless they were drawn. Their ids are their places in it.
    shipped: str = ""

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def usual_shift(self) -> int:
        """Two pixels in 28. In a very small picture, even one is too far."""
        return min(min(self.shape) // 14, limits.SHIFT)

    def levels(self, x: NDArray[Any]) -> NDArray[Any]:
        """Rows of inputs as pictures, from 0 for paper to 1 for ink."""
        return ((x - self.paper) / (self.ink - self.paper)).reshape(*x.shape[:-1], *self.shape)

    def inputs(self, levels: NDArray[Any]) -> NDArray[Any]:
        return self.paper + (self.ink - self.paper) * levels.reshape(*levels.shape[:-2], -1)
