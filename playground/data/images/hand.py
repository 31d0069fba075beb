"""The picture in hand: a drawing on the pad, or one of the data's."""

from typing import Annotated

from msgspec import Meta, Struct

_Share = Annotated[float, Meta(ge=0, le=1)]
# Places on the pad, from (0, 0) at its top left to (1, 1).
Strokes = tuple[Annotated[tuple[tuple[_Share, _Share], ...], Meta(min_length=1)], ...]


class Hand(Struct, frozen=True, forbid_unknown_fields=True):
    strokes: Strokes = ()
    # The id of one of the data's pictures, in place of strokes.
    picture: Annotated[int, Meta(ge=-(2**53), le=2**53)] | None = None
    # Whether a drawing is cropped and centred.
    centred: bool = True

    @property
    def is_empty(self) -> bool:
        return not self.strokes and self.picture is None
