"""From points and settings to a fit."""

import math
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np

from playground.core.errors import InputError
from playground.core.notation import isolated
from playground.data.dataset import Array, Dataset
from playground.regression import notes
from playground.regression.fit import CeilingSource, Fit, to_float
from playground.regression.models import MODELS, applied, degree_of
from playground.regression.settings import RegressionSettings
from playground.regression.solvers.basis import Basis, Newton, peak_of, unit_of
from playground.regression.solvers.curves import MARGIN, Curve, fit_directly, fit_straightened
from playground.regression.solvers.exact import exact_sums, solve_exactly
from playground.regression.solvers.floating import project, sample_of
from playground.regression.transforms import Transform, excluded

_PROBES = 128
# With Y this many times the largest y, a logistic curve is all but an exponential.
_FAR = 1000


def solve(data: Dataset, settings: RegressionSettings, target: int = 0, quick: bool = False) -> Fit:
    """Fit the training points. `quick` leaves out the exact solver, which a drag cannot wait for."""
    settings = applied(settings)
    x, y = training_points(data, settings, target)
    transform, names = MODELS[settings.model].transform, (*data.x_names, data.y_names[target])
    with np.errstate(all="ignore"):
        if transform:
            return _curved(x[:, 0], y, names, target, settings, transform)
        return _linear(x, y, names, target, settings, quick)


def training_points(data: Dataset, settings: RegressionSettings, target: int) -> tuple[Array, Array]:
    """The inputs and the target, or the reason why this model cannot be fitted to them."""
    model = MODELS[settings.model]
    if data.classes:
        raise InputError("Regression needs numbers to fit, and these points have classes. Use a network.")
    if not len(data):
        raise InputError("There are no points to fit.")
    if not data.training_count:
        raise InputError("Every point is a test point, so there are none to fit.")
    if data.inputs > 1 and not model.many_inputs:
        raise InputError(
            f"The {model.title.lower()} model takes one input, and these points have {data.inputs}. "
            "Use the multilinear model."
        )
    if degree_of(settings) == 0 and not settings.intercept:
        raise InputError("A polynomial of degree 0 with no intercept has nothing to fit.")
    return data.training.x, data.training.y[:, target]


def _linear(
    x: Array, y: Array, names: tuple[str, ...], target: int, settings: RegressionSettings, quick: bool
) -> Fit:
    degree, intercept, ridge = degree_of(settings), settings.intercept, settings.ridge
    projection = project(x, y, degree, intercept)
    basis, unit = projection.basis, projection.unit
    sums = None if quick else exact_sums(x, y, degree)
    terms = [k + (not intercept) for k in (range(basis.size) if ridge else basis.kept)]
    exact = solve_exactly(sums, terms, intercept, ridge) if sums else None
    solution = projection.solution(ridge, float(exact.sse / Fraction(unit) ** 2) if exact else None)
    if exact:
        sse, r_squared = to_float(exact.sse), float(1 - exact.sse / exact.total) if exact.total else None
    else:
        sse, r_squared = solution.sse * unit * unit, _r_squared(solution.sse, solution.total)
    # Ridge prefers one among equally good fits.
    doubts = [] if ridge else notes.not_unique(basis, [*map(isolated, names)])
    return Fit(
        settings,
        names[:-1],
        names[-1],
        target,
        solution,
        _probes(x, basis),
        sse=sse,
        r_squared=r_squared,
        rmse=math.sqrt(solution.sse / len(y)) * unit,
        unique=not doubts,
        remarks=tuple(doubts),
        left_out=np.zeros(len(y), bool),
        rows_skipped=0,
        rows_used=len(y),
        exact=exact,
    )


def _curved(
    x: Array,
    y: Array,
    names: tuple[str, ...],
    target: int,
    settings: RegressionSettings,
    transform: Transform,
) -> Fit:
    ceiling, curve = settings.ceiling, None
    source: CeilingSource | None = "given" if ceiling else None
    remarks: list[str] = []
    shown = tuple(map(isolated, names))
    if transform.bounded and not ceiling:
        ceiling, source, curve, remark = _fitted_ceiling(x, y, shown, transform)
        remarks.append(remark)
    # A direct fit takes no logarithm of y, so only x can exclude a point.
    outside, reasons = excluded(transform, x, None if settings.direct else y, shown, ceiling)
    if outside.all():
        raise InputError(f"No point can be used for this model: {' or '.join(reasons)}.")
    used = ~outside if reasons else slice(None)
    x, y = x[used], y[used]
    t = transform.t(x)
    if not settings.direct:
        curve = fit_straightened(transform, t, y, ceiling or 1.0)
    curve = curve or fit_directly(transform, t, y, ceiling)

    doubts = notes.not_unique(curve.line.basis, shown)
    if source == "margin":
        doubts = doubts or ["The fit is not unique: these points do not settle Y."]
        # Standard errors that took this Y as known would be far too small.
        curve = replace(curve, line=replace(curve.line, spread=None))
    sse, total, unit = _errors(curve, t, y)
    return Fit(
        settings,
        names[:1],
        names[1],
        target,
        curve,
        np.r_[x[:: len(x) // _PROBES + 1], x.min(), x.max()][:, None],
        sse=sse * unit * unit,
        r_squared=_r_squared(sse, total),
        rmse=math.sqrt(sse / len(y)) * unit,
        unique=not doubts,
        remarks=(*doubts, *notes.left_out(reasons), *remarks),
        left_out=outside,
        rows_skipped=len(outside) - len(y),
        rows_used=len(y),
        transformed_r_squared=None if settings.direct else _r_squared(curve.line.sse, curve.line.total),
        ceiling_source=source,
    )


def _fitted_ceiling(
    x: Array, y: Array, names: tuple[str, ...], transform: Transform
) -> tuple[float, CeilingSource, Curve | None, str]:
    """Y, where it came from, the direct fit if it gave Y, and a sentence that says so."""
    top = float(y.max())
    if top <= 0:
        raise InputError(f"No point can be used for this model: {names[1]} is not above 0.")
    margin, cause = MARGIN, "these points are too few or too level to fit it"
    if y.min() < top and ((x > x.min()) & (x < x.max())).any():
        curve = fit_directly(transform, transform.t(x), y, None)
        if 0 < curve.factor / top < _FAR:
            return curve.factor, "fitted", curve, f"Y = {curve.factor:.6g} is fitted along with a and b."
        margin, cause = _FAR, "the points do not level off, so no Y fits best"
    ceiling = min(margin * top, sys.float_info.max)
    return ceiling, "margin", None, f"Y = {ceiling:.6g} is {margin:,} times the largest {names[1]}: {cause}."


def _errors(curve: Curve, t: Array, y: Array) -> tuple[float, float, float]:
    """F and the F of the mean, in a unit that keeps squares within range, and that unit."""
    unit = unit_of(peak_of(y))
    y = y / unit
    residuals = curve.transform.y(curve.line.predict(t[:, None]), curve.factor) / unit - y
    # The mean of equal values can differ from them by rounding.
    centred = y - np.clip(y.mean(), y.min(), y.max())
    sse, total = float(residuals @ residuals), float(centred @ centred)
    return math.inf if math.isnan(sse) else sse, total, unit


def _r_squared(sse: float, total: float) -> float | None:
    return 1 - sse / total if total and math.isfinite(sse / total) else None


def _probes(x: Array, basis: Basis) -> Array:
    few = x[sample_of(len(x))]
    parts = [few[:: len(few) // _PROBES + 1], few[few.argmin(axis=0)], few[few.argmax(axis=0)]]
    if isinstance(basis, Newton):
        parts.append(np.array(basis.nodes[not basis.intercept :]).reshape(-1, 1))
    return np.concatenate(parts)
