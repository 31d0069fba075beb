"""What a project of an earlier version needs, to show what it showed when it was saved."""

import numpy as np
from msgspec.structs import replace

from playground.data.errors import InputError
from playground.experiment.document import Document, Pin, Sheet
from playground.regression.curves import MARGIN
from playground.regression.models import fits_ceiling
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve

# The largest ceiling that the settings take.
_HIGHEST = 1e308


def upgraded(document: Document, version: int) -> Document:
    if version == 1:
        sheets = {
            kind: _with_ceilings(_with_targets(getattr(document, kind))) for kind in ("curve", "surface")
        }
        document = replace(document, **sheets)
    return document


def _with_targets(sheet: Sheet) -> Sheet:
    """Version 1 did not say which target a regression's pin was fitted to. Take the nearest."""
    points = sheet.data.thinned(2000)

    def placed(pin: Pin) -> Pin:
        if pin.target is None or points.outputs == 1 or not len(points):
            return pin
        with np.errstate(all="ignore"):
            misses = np.nansum(abs(pin.progress.checkpoint.network.predict(points.x) - points.y), axis=0)
        return replace(pin, target=int(misses.argmin()))

    return replace(sheet, pins=tuple(map(placed, sheet.pins)))


def _with_ceilings(sheet: Sheet) -> Sheet:
    """Version 1 straightened the points with a guessed Y, where an empty Y now means a direct fit."""
    settings = sheet.regression
    if _guessed(settings):
        settings = replace(settings, ceiling=_guess(sheet))
    return replace(sheet, regression=settings, pins=tuple(map(_pin_with_ceiling, sheet.pins)))


def _guessed(settings: RegressionSettings) -> bool:
    return fits_ceiling(settings) and not settings.direct


def _guess(sheet: Sheet) -> float | None:
    """The directly fitted Y if it is above every point, and otherwise a margin above them."""
    try:
        fit = solve(sheet.data, sheet.regression, sheet.frame.target)
    except InputError:
        return None
    top = float(sheet.data.training.y[:, fit.target].max())
    fitted = fit.ceiling if fit.ceiling and fit.ceiling_source == "fitted" else 0.0
    return min(fitted if fitted > top else MARGIN * top, _HIGHEST)


def _pin_with_ceiling(pin: Pin) -> Pin:
    if not isinstance(pin.settings, RegressionSettings) or not _guessed(pin.settings):
        return pin
    # The points may have moved since, but the pin's neuron has that Y as its output factor.
    ceiling = float(pin.progress.checkpoint.network.output_scaling.scale[0])
    return replace(pin, settings=replace(pin.settings, ceiling=ceiling)) if 0 < ceiling <= _HIGHEST else pin
