"""The picture in hand: a drawing on the pad, or one of the data's."""

from typing import NamedTuple


class Hand(NamedTuple):
    # Places on the pad, from (0, 0) at its top left to (1, 1).
    strokes: tuple[tuple[tuple[float, float], ...], ...] = ()
    # The id of one of the data's pictures, in place of strokes.
    picture: int | None = None
    # Whether a drawing is cropped and centred.
    centred: bool = True
    # The strokes that were wiped to leave the pad empty.
    wiped: tuple[tuple[tuple[float, float], ...], ...] = ()
