"""The shortest way to write a fit that still gives its curve when it is typed back in."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np

from playground.data.dataset import Array
from playground.regression.basis import Newton, peak_of
from playground.regression.curves import Curve
from playground.regression.floating import PRECISE, Solution
from playground.regression.notation import Number, Text

# A written equation may differ from the curve by this share of the curve's rise and fall.
TOLERANCE = 1e-6
_DIGITS = (*range(5, 16), 17)
_EPSILON = 2.0**-52

# The right side of an equation, from a notation and the inputs' names in it.
Writer = Callable[[Text, list[str]], str]


@dataclass(frozen=True)
class _Form:
    """Σ coefficient·factor, with each factor's values at the probes in one row."""

    coefficients: list[float]
    values: Array
    write: Callable[[Sequence[Number], Text, list[str]], str]


def centre_of(x: Array) -> Array:
    """For each input, a round number near the middle of its values."""
    centres = []
    for low, high in zip(x.min(axis=0).tolist(), x.max(axis=0).tolist(), strict=True):
        middle, reach = low / 2 + high / 2, high / 2 - low / 2
        centres.append(round(middle, 1 - math.ceil(math.log10(reach / 2))) if reach > 1e-320 else middle)
    return np.array(centres)


def linear_writer(
    solution: Solution, raw: list[float], fractions: Sequence[Fraction] | None, probes: Array
) -> Writer:
    """`raw` starts with the constant, and `probes` are points at which the equation has to hold."""
    curve = solution.predict(probes)
    tolerance = max(TOLERANCE * float(np.ptp(curve)), 16 * _EPSILON * peak_of(curve))
    misses: list[tuple[float, list[Number], _Form]] = []
    for form in _forms(solution, raw, probes):
        numbers, miss = _rounded(form, curve, tolerance)
        if not misses and miss <= tolerance and fractions and _tidy(fractions):
            numbers = list(fractions)
        misses.append((miss, numbers, form))
        if miss <= tolerance:
            break
    miss, numbers, form = min(misses, key=lambda found: found[0])
    if miss > tolerance and abs(math.log10(solution.unit)) > 10:
        return _factored(solution, probes)
    return lambda notation, names: form.write(numbers, notation, names)


def curve_writer(curve: Curve, probes: Array) -> Writer:
    transform, t = curve.transform, curve.transform.t(probes)
    a, b = (float(value) for value in curve.line.expanded(np.zeros(1)))
    u = curve.line.predict(t)
    origin = centre = 1.0 if transform.log_x else 0.0
    # Far from the origin, eᵃ leaves the range of floats, or a and b·t cancel.
    if max(abs(a), abs(b) * peak_of(t)) > (1e8 if transform.bounded else 300):
        centre = float(centre_of(probes)[0] or probes[0, 0])
    shift = transform.t(np.array([centre]))
    a = float(curve.line.predict(shift[:, None])[0]) if centre != origin else a
    tolerance = TOLERANCE * min(float(np.ptp(u)), 1.0) + 16 * _EPSILON * peak_of(u)
    b = b if abs(b) * peak_of(t - shift) > 1e-6 * tolerance else 0.0
    a = a if abs(a) > 1e-6 * tolerance else 0.0
    exact = (curve.factor, a, b) if transform.bounded else (curve.factor * float(np.exp(a)), 0.0, b)
    for digits in _DIGITS:
        factor, constant, rate = (_round(value, digits) for value in exact)
        drift = np.divide(factor, exact[0]) - 1
        if abs(drift) + peak_of(constant - exact[1] + (rate - b) * (t - shift)) <= tolerance:
            break

    def write(notation: Text, names: list[str]) -> str:
        x = names[0]
        if transform.log_x:
            base = x if centre == origin else notation.group(notation.over(x, notation.size(centre)))
            return notation.sum([(factor, notation.raised(base, rate) if rate else "")])
        line = [(constant, ""), (rate, _shifted(notation, x, centre))]
        growth = notation.exp(notation.sum([(1, x), (-centre, "")] if (constant, rate) == (0, 1) else line))
        if transform.bounded:
            return notation.over(notation.size(factor), f"1 + {growth}", compound=True)
        return notation.sum([(factor, growth if rate else "")])

    return write


def _factored(solution: Solution, probes: Array) -> Writer:
    """With a power of ten taken out, for y so large or small that coefficients leave the range of floats."""
    factor = float(f"1e{math.log10(solution.unit):.0f}")
    rest = replace(solution, unit=solution.unit / factor)
    raw = [float(value) for value in rest.expanded(np.zeros(probes.shape[1]))]
    write = linear_writer(rest, raw, None, probes)
    return lambda notation, names: notation.sum([(factor, notation.group(write(notation, names)))])


def _forms(solution: Solution, raw: list[float], probes: Array) -> Iterator[_Form]:
    """Raw powers; powers about a centre; nested products, which hold even beside a far outlier."""
    inputs = probes.shape[1]
    polynomial = isinstance(solution.basis, Newton)
    terms = [(0, k) if polynomial else (k - 1, 1) for k in range(1, len(raw))]
    yield _powers(raw, terms, np.zeros(inputs), np.ones(inputs), probes)

    centre = centre_of(probes)
    # Where the powers would leave the range of floats, they are taken of a scaled x.
    exponents = np.round(np.log10(np.abs(probes - centre).max(axis=0)))
    extreme = np.isfinite(exponents) & (np.abs(exponents) * (len(terms) if polynomial else 1) > 100)
    scale = np.array([float(f"1e{exponent:.0f}") for exponent in np.where(extreme, exponents, 0)])
    constant, *rest = solution.expanded(centre)
    with localcontext(PRECISE):
        scaled = [float(value * Decimal(scale[i]) ** k) for value, (i, k) in zip(rest, terms, strict=True)]
    yield _powers([float(constant), *scaled], terms, centre, scale, probes)

    if isinstance(solution.basis, Newton):
        yield _nested(solution, solution.basis, probes)


def _powers(
    coefficients: list[float], terms: list[tuple[int, int]], centre: Array, scale: Array, probes: Array
) -> _Form:
    def write(numbers: Sequence[Number], notation: Text, names: list[str]) -> str:
        factors = [""]
        for i, k in terms:
            base = _shifted(notation, names[i], centre[i])
            base = base if scale[i] == 1 else notation.group(notation.over(base, notation.size(scale[i])))
            factors.append(base if k == 1 else notation.power(base, k))
        return notation.sum(list(zip(numbers, factors, strict=True)))

    bases = ((probes - centre) / scale).T
    return _Form(coefficients, np.array([np.ones(len(probes)), *(bases[i] ** k for i, k in terms)]), write)


def _nested(solution: Solution, basis: Newton, probes: Array) -> _Form:
    def write(numbers: Sequence[Number], notation: Text, names: list[str]) -> str:
        last = max((k for k, number in enumerate(numbers) if number), default=0)
        text = notation.number(numbers[last])
        for k in reversed(range(last)):
            factor = _shifted(notation, names[0], basis.nodes[k]) + notation.times + notation.group(text)
            text = notation.sum([(numbers[k], ""), (1, factor)])
        return text

    weights = solution.weights if basis.intercept else np.r_[0, solution.weights]
    coefficients = weights * solution.unit / np.cumprod([1, *basis.units])
    values = np.cumprod([np.ones(len(probes)), *(probes[:, 0] - node for node in basis.nodes)], axis=0)
    return _Form(coefficients.tolist(), values, write)


def _rounded(form: _Form, curve: Array, tolerance: float) -> tuple[list[Number], float]:
    """The coefficients at the fewest digits that keep to the tolerance, and how far they miss the curve."""
    coefficients = np.array(form.coefficients)
    values = np.where(coefficients[:, None] == 0, 0, form.values)
    sizes = np.abs(coefficients[:, None] * values)
    # A term this small is the float solver's rounding.
    coefficients[sizes.max(axis=1) < 1e-7 * tolerance] = 0
    cancellation = _EPSILON * float(sizes.sum(axis=0).max())
    for digits in _DIGITS if cancellation <= tolerance else _DIGITS[-1:]:
        numbers: list[Number] = [_round(value, digits) for value in coefficients.tolist()]
        miss = float(np.abs(np.array(numbers) @ values - curve).max()) + cancellation
        if miss <= tolerance:
            break
    return numbers, math.inf if math.isnan(miss) else miss


def _round(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _tidy(fractions: Sequence[Fraction]) -> bool:
    """Short fractions, at least one of which has no short decimal."""
    short = all(value.denominator < 1000 and abs(value.numerator) < 100_000 for value in fractions)
    return short and any(10_000 % value.denominator for value in fractions)


def _shifted(notation: Text, name: str, centre: float) -> str:
    return notation.group(notation.sum([(1, name), (-centre, "")])) if centre else name
