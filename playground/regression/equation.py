"""The shortest way to write a fit that still gives its curve when it is typed back in."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np

from playground.core.notation import TEXT, Number, Text
from playground.core.numbers import rounded
from playground.data.dataset import Array
from playground.regression.headline import fewest_digits
from playground.regression.solvers.basis import NewtonBasis, peak_of
from playground.regression.solvers.exact import to_float
from playground.regression.solvers.floating import PRECISE, Solution
from playground.regression.transforms import Transform

# A written equation may differ from the curve by this share of the curve's rise and fall.
TOLERANCE = 1e-6
DIGITS = (*range(5, 16), 17)
_EPSILON = 2.0**-52

# The right side of an equation, from a notation and the inputs' names in it.
Writer = Callable[[Text, list[str]], str]


@dataclass(frozen=True)
class Equation:
    """An equation and, unless it is about the origin, the terms that stand in for the fit's coefficients."""

    write: Writer
    # How many significant digits its numbers need.
    digits: int
    # Each term's label, made from the inputs' names, and its value and standard error.
    labels: Callable[[list[str]], list[str]] | None = None
    values: Sequence[float] = ()
    errors: Sequence[float] = ()


@dataclass(frozen=True)
class _Form:
    """Σ coefficient·factor, with each factor's values at the probes in one row."""

    coefficients: list[float]
    values: Array
    write: Callable[[Sequence[Number], Text, list[str]], str]
    labels: Callable[[list[str]], list[str]] | None = None
    errors: list[float] = field(default_factory=list)


def centre_of(x: Array) -> Array:
    """For each input, a round number near the middle of its values."""
    centres = []
    for low, high in zip(x.min(axis=0).tolist(), x.max(axis=0).tolist(), strict=True):
        middle, reach = low / 2 + high / 2, high / 2 - low / 2
        centres.append(round(middle, 1 - math.ceil(math.log10(reach / 2))) if reach > 1e-320 else middle)
    return np.array(centres)


def linear_writer(solution: Solution, fractions: Sequence[Fraction] | None, probes: Array) -> Equation:
    """`probes` are points at which the equation has to hold."""
    raw = [*map(to_float, fractions or solution.expanded(np.zeros(probes.shape[1])))]
    curve = solution.predict(probes)
    tolerance = max(TOLERANCE * float(np.ptp(curve)), 16 * _EPSILON * peak_of(curve))
    misses: list[tuple[float, list[Number], int, _Form]] = []
    for form in _forms(solution, raw, probes):
        numbers, digits, miss = _rounded(form, curve, tolerance)
        if not misses and miss <= tolerance and fractions and _tidy(fractions):
            numbers = list(fractions)
        misses.append((miss, numbers, digits, form))
        if miss <= tolerance:
            break
    miss, numbers, digits, form = min(misses, key=lambda found: found[0])
    if miss > tolerance and abs(math.log10(solution.unit)) > 10:
        return _factored(solution, probes)
    long = len(raw) > 4 and isinstance(solution.basis, NewtonBasis) and isinstance(numbers[0], float)

    def write(notation: Text, names: list[str]) -> str:
        if long and notation.digits:
            return form.write(
                fewest_digits([*map(float, numbers)], form.values, notation.digits), notation, names
            )
        return form.write(numbers, notation, names)

    return Equation(write, digits, form.labels, form.coefficients, form.errors)


def curve_writer(transform: Transform, line: Solution, scale: float, probes: Array) -> Equation:
    t = transform.t(probes)
    a, b = (float(value) for value in line.expanded(np.zeros(1)))
    u = line.predict(t)
    origin = centre = 1.0 if transform.log_x else 0.0
    # Far from the origin, eᵃ leaves the range of floats, or a and b·t cancel.
    if max(abs(a), abs(b) * peak_of(t)) > (1e8 if transform.bounded else 300):
        centre = float(centre_of(probes)[0] or probes[0, 0])
    shift = transform.t(np.array([centre]))
    a = float(line.predict(shift[:, None])[0]) if centre != origin else a
    tolerance = TOLERANCE * min(float(np.ptp(u)), 1.0) + 16 * _EPSILON * peak_of(u)
    b = b if abs(b) * peak_of(t - shift) > 1e-6 * tolerance else 0.0
    a = a if abs(a) > 1e-6 * tolerance else 0.0
    exact = (scale, a, b) if transform.bounded else (scale * float(np.exp(a)), 0.0, b)
    for digits in DIGITS:
        factor, constant, rate = (rounded(value, digits) for value in exact)
        drift = np.divide(factor, exact[0]) - 1
        if abs(drift) + peak_of(constant - exact[1] + (rate - b) * (t - shift)) <= tolerance:
            break

    def write(notation: Text, names: list[str]) -> str:
        x = names[0]
        if transform.log_x:
            base = x if centre == origin else notation.group(notation.over(x, notation.exact(centre)))
            return notation.sum([(factor, notation.raised(base, rate) if rate else "")])
        terms = [(constant, ""), (rate, notation.shifted(x, centre))]
        growth = notation.exp(notation.less(x, centre) if (constant, rate) == (0, 1) else notation.sum(terms))
        if transform.bounded:
            return notation.over(notation.size(factor), f"1 + {growth}", compound=True)
        return notation.sum([(factor, growth if rate else "")])

    if centre == origin:
        return Equation(write, digits)

    def labels(names: list[str]) -> list[str]:
        return [f"a at {names[0]} = {TEXT.number(centre)}", "b"]

    # A power or an exponential has eᵃ in front, whose error is eᵃ times that of a.
    value, slope = (a, 1.0) if transform.bounded else (exact[0], abs(exact[0]))
    errors = [float(error) for error in line.errors(shift) or (math.nan, math.nan)]
    return Equation(write, digits, labels, (value, b), (slope * errors[0], errors[1]))


def _factored(solution: Solution, probes: Array) -> Equation:
    """With a power of ten taken out, for y so large or small that coefficients leave the range of floats."""
    factor = float(f"1e{math.log10(solution.unit):.0f}")
    inner = linear_writer(replace(solution, unit=solution.unit / factor), None, probes)
    return replace(
        inner,
        write=lambda notation, names: notation.sum([(factor, notation.group(inner.write(notation, names)))]),
        values=[factor * value for value in inner.values],
        errors=[factor * error for error in inner.errors],
    )


def _forms(solution: Solution, raw: list[float], probes: Array) -> Iterator[_Form]:
    """Raw powers; powers about a centre; nested products, which hold even beside a far outlier."""
    inputs = probes.shape[1]
    polynomial = isinstance(solution.basis, NewtonBasis)
    terms = [(0, k) if polynomial else (k - 1, 1) for k in range(1, len(raw))]
    yield _powers(raw, terms, np.zeros(inputs), np.ones(inputs), probes, [])

    centre = centre_of(probes)
    # Where the powers would leave the range of floats, they are taken of a scaled x.
    exponents = np.round(np.log10(np.abs(probes - centre).max(axis=0)))
    extreme = np.isfinite(exponents) & (np.abs(exponents) * (len(terms) if polynomial else 1) > 100)
    scale = np.array([float(f"1e{exponent:.0f}") for exponent in np.where(extreme, exponents, 0)])
    with localcontext(PRECISE):
        units = [Decimal(1), *(Decimal(scale[i]) ** k for i, k in terms)]
        values, errors = (
            [
                float(value * unit)
                for value, unit in zip(each or [Decimal("nan")] * len(units), units, strict=True)
            ]
            for each in (solution.expanded(centre), solution.errors(centre))
        )
    yield _powers(values, terms, centre, scale, probes, errors)

    if isinstance(solution.basis, NewtonBasis):
        yield _nested(solution, solution.basis, probes)


def _powers(
    coefficients: list[float],
    terms: list[tuple[int, int]],
    centre: Array,
    scale: Array,
    probes: Array,
    errors: list[float],
) -> _Form:
    def factors(notation: Text, names: list[str]) -> Iterator[str]:
        for i, k in terms:
            base = notation.shifted(names[i], centre[i])
            base = base if scale[i] == 1 else notation.group(notation.over(base, notation.size(scale[i])))
            yield notation.power(base, k)

    def write(numbers: Sequence[Number], notation: Text, names: list[str]) -> str:
        return notation.sum(list(zip(numbers, ["", *factors(notation, names)], strict=True)))

    def labels(names: list[str]) -> list[str]:
        return ["constant", *factors(TEXT, names)]

    bases = ((probes - centre) / scale).T
    values = np.array([np.ones(len(probes)), *(bases[i] ** k for i, k in terms)])
    return _Form(coefficients, values, write, labels if centre.any() or (scale != 1).any() else None, errors)


def _nested(solution: Solution, basis: NewtonBasis, probes: Array) -> _Form:
    def write(numbers: Sequence[Number], notation: Text, names: list[str]) -> str:
        last = max((k for k, number in enumerate(numbers) if number), default=0)
        text = notation.number(numbers[last])
        for k in reversed(range(last)):
            factor = notation.shifted(names[0], basis.nodes[k]) + notation.times + notation.group(text)
            text = notation.sum([(numbers[k], ""), (1, factor)])
        return text

    def labels(names: list[str]) -> list[str]:
        factors = [TEXT.shifted(names[0], node) for node in basis.nodes]
        return ["constant", *(f"…{TEXT.times}" * bool(k) + factor for k, factor in enumerate(factors))]

    spread = np.full((basis.size, 1), np.nan) if solution.spread is None else solution.spread
    coefficients, errors = (
        (each if basis.intercept else np.r_[0, each]) * solution.unit / np.cumprod([1, *basis.units])
        for each in (solution.weights, np.linalg.norm(spread, axis=1))
    )
    values = np.cumprod([np.ones(len(probes)), *(probes[:, 0] - node for node in basis.nodes)], axis=0)
    return _Form(coefficients.tolist(), values, write, labels, errors.tolist())


def _rounded(form: _Form, curve: Array, tolerance: float) -> tuple[list[Number], int, float]:
    """The coefficients at the fewest digits that keep to the tolerance, those digits, and the miss."""
    coefficients = np.array(form.coefficients)
    values = np.where(coefficients[:, None] == 0, 0, form.values)
    sizes = np.abs(coefficients[:, None] * values)
    # A term this small is the float solver's rounding.
    coefficients[sizes.max(axis=1) < 1e-7 * tolerance] = 0
    cancellation = _EPSILON * float(sizes.sum(axis=0).max())
    for digits in DIGITS if cancellation <= tolerance else DIGITS[-1:]:
        numbers: list[Number] = [rounded(value, digits) for value in coefficients.tolist()]
        miss = float(np.abs(np.array(numbers) @ values - curve).max()) + cancellation
        if miss <= tolerance:
            break
    return numbers, digits, math.inf if math.isnan(miss) else miss


def _tidy(fractions: Sequence[Fraction]) -> bool:
    """Short fractions, at least one of which has no short decimal."""
    short = all(value.denominator < 1000 and abs(value.numerator) < 100_000 for value in fractions)
    return short and any(10_000 % value.denominator for value in fractions)
