"""Error bars, and the range of points that is fitted, as marks."""

from typing import NamedTuple

import numpy as np

from playground.core.errors import InputError
from playground.core.numbers import short
from playground.data.dataset import Array, Dataset
from playground.data.frame import Frame
from playground.regression.points import uncertainties
from playground.regression.settings import RegressionSettings
from playground.scene.marks import Bars, Boxes, Label, Mark, vertical
from playground.scene.theme import Theme

MOST_BARS = 1000


class ErrorBars(NamedTuple):
    """Those that are drawn. A point with no σ has a faint one of the usual size, to be dragged."""

    ids: Array
    x: Array
    y: Array
    sigma: Array
    given: Array

    def marks(self, theme: Theme) -> list[Mark]:
        few = len(self.x) <= 150
        return [
            Bars(self.x[rows], self.y[rows], self.sigma[rows], ink, 3.5 * few, 0.85 if few else 0.4)
            for rows, ink in ((self.given, theme.muted), (~self.given, theme.edge))
            if rows.any()
        ]


def error_bars(data: Dataset, settings: RegressionSettings, frame: Frame) -> ErrorBars | None:
    if not settings.sigma or frame.is_map(data):
        return None
    few = data.thinned(MOST_BARS)
    try:
        sigma = uncertainties(few, settings.sigma, frame.target)
    except InputError:
        return None
    if sigma is None or not (given := np.isfinite(sigma) & (sigma > 0)).any():
        return None
    return ErrorBars(few.ids, *frame.places(few), np.where(given, sigma, np.median(sigma[given])), given)


def veil(low: float, high: float, theme: Theme) -> list[Mark]:
    """Over the points outside a range, with its two edges."""
    outside = Boxes([[-np.inf, -np.inf, low, np.inf], [high, -np.inf, np.inf, np.inf]], theme.page, 0.62)
    return [outside, *(vertical(edge, theme.muted, 1.4, dashed=True) for edge in (low, high))]


def range_marks(settings: RegressionSettings, frame: Frame, theme: Theme) -> list[Mark]:
    if settings.x_range is None:
        return []
    low, high = sorted(settings.x_range)
    marks = veil(low, high, theme)
    for edge, side in ((low, 1), (high, -1)):
        if frame.x[0] <= edge <= frame.x[1]:
            marks.append(Label(edge, -np.inf, f"↔ {short(edge, 6)}", theme.muted, (side, 1)))
    return marks
