"""What a project of an earlier version needs, to show what it showed when it was saved."""

import re
from dataclasses import replace as replace_data

import numpy as np
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.data import presets
from playground.data.dataset import Dataset
from playground.data.kinds import KINDS
from playground.files import schema
from playground.network.initial import is_initial
from playground.network.training.run import Progress
from playground.regression.settings import RegressionSettings, fits_ceiling
from playground.regression.solve import solve
from playground.regression.solvers.direct import MARGIN
from playground.session.document import Document, Pin, Sheet
from playground.session.edits import first_sheet

# The largest ceiling that the settings take.
_HIGHEST = 1e308


def upgraded(document: Document, project: schema.Contents) -> Document:
    sheets = dict(document.sheets)
    if project.version == 1:
        for kind, stored in project.sheets.items():
            sheets[kind] = _with_ids(_with_ceilings(_with_targets(_with_numbers(sheets[kind], stored))))
    return replace(document, sheets={kind: sheets.get(kind) or first_sheet(kind) for kind in KINDS})


def _with_numbers(sheet: Sheet, stored: schema.Sheet) -> Sheet:
    """Version 1 kept a pin's number only at the start of its label."""
    found = (re.match(r"([1-9][0-9]{0,8}):", pin.label or "") for pin in stored.pins)
    pins = (replace(pin, number=int(at[1])) if at else pin for pin, at in zip(sheet.pins, found, strict=True))
    return replace(sheet, pins=tuple(pins))


def _with_ids(sheet: Sheet) -> Sheet:
    """Version 1 did not tell added points from generated ones, nor say which a run had been fitted to."""
    data, ids = sheet.data, sheet.data.ids
    if data.recipe:
        made = presets.generate(data.recipe)
        known = dict(zip(_keys(made), made.ids, strict=True))
        ids = np.array([known.pop(key, -1 - row) for row, key in enumerate(_keys(data))], np.int64)
    elif not data.source:
        ids = -1 - ids
    data = replace_data(data, ids=ids)

    def moved(progress: Progress) -> Progress:
        if is_initial(progress.checkpoint.network, sheet.network, data):
            # Its scaling may be that of earlier points.
            return replace_data(progress, data=data.rows(slice(0)), fitted=ids[:0])
        return replace_data(progress, data=data, fitted=data.training.ids)

    pins = tuple(replace(pin, progress=moved(pin.progress)) for pin in sheet.pins)
    return replace(sheet, data=data, start=sheet.start and moved(sheet.start), pins=pins)


def _keys(data: Dataset) -> list[bytes]:
    """Rounded, since another machine's sines may differ in their last digit."""
    with np.errstate(over="ignore"):
        return [row.tobytes() for row in np.hstack([data.x, data.y]).astype(np.float32)]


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
