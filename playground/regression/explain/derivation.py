"""The normal equations behind a fit, as symbols and with its points' numbers."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from playground.core.errors import InputError
from playground.core.notation import LATEX, Number
from playground.data.dataset import Array, Dataset
from playground.regression.equation import centre_of
from playground.regression.fit import Fit
from playground.regression.solvers.basis import chunks
from playground.regression.solvers.exact import exact_sums
from playground.regression.transforms import Straightened, straighten

# Points with no more decimals than this have their sums as exact fractions.
_TIDY_DECIMALS = 3
_RIDGE = r" + \lambda\sum s_j^2 a_j^2"


def straightened(fit: Fit, data: Dataset) -> Straightened | None:
    """The training points after the fit's transform, if its model has one."""
    transform, points = fit.model.transform, data.training
    names = (*fit.x_names, fit.y_name)
    if transform is None:
        return None
    return straighten(transform, points.x[:, 0], points.y[:, fit.target], names, fit.ceiling)


def linear_points(fit: Fit, data: Dataset) -> tuple[Array, Array, Array | None]:
    """The inputs, targets and any σ in which the model is linear: as they are, or straightened."""
    points, transform, straight = fit.points, fit.model.transform, straightened(fit, data)
    if not (transform and straight):
        return points.x, points.y, points.sigma
    kept = ~fit.left_out & ~straight.outside
    points = points.rows(kept[~fit.left_out])
    return (
        straight.x[kept, None],
        straight.y[kept],
        transform.sigma(points.sigma, points.y, fit.ceiling or 1.0),
    )


def weights_of(sigma: Array | None, count: int) -> Array:
    return np.ones(count) if sigma is None else sigma**-2


@dataclass(frozen=True)
class Symbols:
    """LaTeX. It does not change while a point is dragged, so it can be typeset once."""

    # What the straightened t and u stand for; empty for other models.
    substitution: str
    objective: str
    # ∂F/∂a = 0 for each unknown a.
    conditions: tuple[str, ...]
    matrix: tuple[tuple[str, ...], ...]
    right: tuple[str, ...]


def with_weights(latex: str) -> str:
    """Every sum over the points weighted, and F renamed."""
    latex = latex.replace("F = ", r"\chi^2 = ").replace(r"\partial F", r"\partial \chi^2")
    return r"\sum w_i" if latex == "N" else re.sub(r"\\sum (?!s_j)", r"\\sum w_i ", latex)


def weighted(symbols: Symbols) -> Symbols:
    return Symbols(
        symbols.substitution,
        with_weights(symbols.objective),
        tuple(map(with_weights, symbols.conditions)),
        tuple(tuple(map(with_weights, row)) for row in symbols.matrix),
        tuple(map(with_weights, symbols.right)),
    )


@dataclass(frozen=True, eq=False)
class NormalEquations:
    """(matrix + diag(penalty))·unknowns = right. The numbers are all Fractions if the points are tidy."""

    symbols: Symbols
    matrix: list[list[Number]]
    right: list[Number]
    # Ridge's λ times each term's variance; all 0 without it.
    penalty: list[Number]
    solution: list[Number]
    # What each input is measured from.
    centre: Array
    # What the k-th unknown multiplies, at each point.
    _column: Callable[[int], Array]
    # The unknowns that the points settle.
    _kept: list[int]
    _weights: Array
    _y: Array

    def solves(self, system: Array, answer: Array, slack: Array) -> bool:
        """Whether a rounded copy, right side last, gives this answer to within `slack`."""
        kept = self._kept
        with np.errstate(all="ignore"):
            lengths = np.sqrt(system[kept, kept])
            try:
                scaled = system[np.ix_(kept, kept)] / lengths / lengths[:, None]
                found = np.linalg.solve(scaled, system[kept, -1] / lengths)
            except np.linalg.LinAlgError:
                return False
            # A term that is all but 0 beside the others has no digits to match.
            slack = np.where(abs(found) < 1e-6 * abs(found).max(initial=0), np.inf, slack[kept] * lengths)
            return bool((abs(found - answer[kept] * lengths) <= slack).all())

    def terms(self, j: int, k: int | None = None) -> Array:
        """What each point adds to matrix[j][k] or, with no k, to right[j]."""
        with np.errstate(all="ignore"):
            other = self._y if k is None else self._column(k)
            return self._weights * self._column(j) * other


def can_centre(fit: Fit) -> bool:
    """Whether measuring the inputs from elsewhere leaves the same model, with the same unknowns."""
    settings = fit.settings
    # Ridge on higher powers depends on where x is measured from.
    tied = settings.ridge and (fit.model.degree or 1) > 1
    return settings.intercept and not tied and not fit.model.transform


def normal_equations(fit: Fit, data: Dataset, centred: bool = False) -> NormalEquations:
    """`data` is what the fit was made from. Sums about a centre need far fewer digits."""
    if fit.model.direct or fit.solution is None:
        raise InputError("A direct fit has no linear normal equations: it is found by repeated steps.")
    first, size = int(fit.uncentred), len(fit.coefficients)
    with np.errstate(all="ignore"):
        x, y, sigma = linear_points(fit, data)
        w = weights_of(sigma, len(y))
        centre = centre_of(fit.probes) if centred else np.zeros(x.shape[1])
        tidy = fit.exact and all((np.round(values, _TIDY_DECIMALS) == values).all() for values in (x, y))
        if centre.any():
            x, tidy = x - centre, False
        sums = exact_sums(x, y, fit.model.degree) if tidy else None
        if sums and fit.exact:
            table = np.array(
                [[sums.value(j + first, k + first) for k in range(size + 1)] for j in range(size)]
            )
            solution: list[Number] = list(fit.exact.coefficients[first:])
        else:
            table, squares = np.zeros((size, size + 1)), np.zeros(size + 1)
            for rows in chunks(len(y)):
                block = np.array([*(_term(fit, x[rows], k) for k in range(size)), y[rows]])
                block *= np.sqrt(w[rows])
                table += block[:-1] @ block.T
                squares += np.vecdot(block, block)
            # Terms that cancel leave only rounding, which should read 0.
            noise = 1e-15 * np.outer(np.sqrt(squares[:-1]), np.sqrt(squares))
            table[(abs(table) < noise) & np.isfinite(noise)] = 0
            solution = list(fit.coefficients)
            if fit.model.transform or centre.any():
                solution = [float(value) for value in fit.solution.expanded(centre)]
        penalty = _penalty(fit, x, w, table)
    matrix, right = table[:, :-1].tolist(), table[:, -1].tolist()
    kept = list(range(size)) if fit.settings.ridge else fit.solution.basis.kept
    written = weighted(symbols(fit)) if fit.weighted else symbols(fit)
    return NormalEquations(
        written, matrix, right, penalty, solution, centre, partial(_term, fit, x), kept, w, y
    )


def symbols(fit: Fit) -> Symbols:
    model, degree = fit.model, fit.model.degree
    x, y, substitution = "x_i", "y_i", ""
    if transform := model.transform:
        x, y = "t_i" if transform.log_x else x, "u_i"
        substitution = r"u_i = \ln\frac{Y - y_i}{y_i}" if transform.bounded else r"u_i = \ln y_i"
        substitution += r",\quad t_i = \ln x_i" if transform.log_x else ""

    def product(*terms: int) -> str:
        if degree is not None:
            return "" if not sum(terms) else x if sum(terms) == 1 else LATEX.power(x, sum(terms))
        factors = [f"x_{{i,{j}}}" for j in sorted(terms) if j]
        return LATEX.power(factors[0], 2) if factors[1:] == factors[:1] != [] else " ".join(factors)

    terms = range(fit.uncentred, fit.uncentred + len(fit.coefficients))
    letters = (r"\ln a" if transform and not transform.bounded else "a", "b")
    unknowns = [letters[j] if model.letters else f"a_{{{j}}}" for j in terms]
    parts = [f"{unknown} {product(j)}".strip() for unknown, j in zip(unknowns, terms, strict=True)]
    error = LATEX.group(" + ".join(parts) + f" - {y}")
    conditions = []
    for unknown, j in zip(unknowns, terms, strict=True):
        pull = rf" + 2\lambda s_{{{j}}}^2 {unknown}" if fit.settings.ridge and j else ""
        conditions.append(
            rf"\frac{{\partial F}}{{\partial {unknown}}} = 2\sum {error} {product(j)}{pull} = 0"
        )

    ridge = r" + \lambda s_1^2 b^2" if unknowns[-1] == "b" else _RIDGE
    return Symbols(
        substitution,
        rf"F = \sum {error}^2" + (ridge if fit.settings.ridge else ""),
        tuple(conditions),
        tuple(tuple(rf"\sum {product(j, k)}" if j + k else "N" for k in terms) for j in terms),
        tuple(rf"\sum {product(j)} {y}" for j in terms),
    )


def general_symbols(fit: Fit) -> tuple[str, str, str]:
    """F, the condition on any aⱼ, and the j-th normal equation: a large system in three lines of LaTeX."""
    powers, first = fit.model.degree is not None, int(fit.uncentred)

    def term(k: str) -> str:
        return {"0": "", "1": "x_i"}.get(k, f"x_i^{k}") if powers else f"x_{{i,{k}}}" * (k != "0")

    def total(k: str) -> str:
        both = f"x_i^{{j+{k}}}" if powers else term("j") + term(k)
        return rf"a_{k} \sum {term('j') if k == '0' else both}"

    error = LATEX.group(rf"a_{first} {term(str(first))} + \dots + a_m {term('m')} - y_i")
    ridge = bool(fit.settings.ridge)
    return (
        rf"F = \sum {error}^2" + _RIDGE * ridge,
        rf"\frac{{\partial F}}{{\partial a_j}} = 2\sum {error} {term('j')}"
        + r" + 2\lambda s_j^2 a_j" * ridge
        + " = 0",
        rf"{total(str(first))} + \dots + {total('m')}"
        + r" + \lambda s_j^2 a_j" * ridge
        + rf" = \sum {term('j')} y_i",
    )


def _term(fit: Fit, x: Array, k: int) -> Array:
    """What the fit's k-th coefficient multiplies."""
    k += fit.uncentred
    return x[:, k - 1] if k and fit.model.degree is None else x[:, 0] ** k


def _penalty(fit: Fit, x: Array, w: Array, table: Array) -> list[Number]:
    size, count, tidy = len(table), len(x), table.dtype == object
    ridge = Fraction(repr(float(fit.settings.ridge))) if tidy else fit.settings.ridge
    if not ridge or fit.uncentred:
        return [ridge and ridge * table[k, k] / count for k in range(size)]
    if tidy:
        return [ridge * (table[k, k] / count - (table[0, k] / count) ** 2) for k in range(size)]
    if not w.any():
        # Uncertainties of 1e300 leave weights too small for a float.
        return [0.0] * size
    # In floats that difference of sums would cancel.
    return [ridge * float(np.cov(_term(fit, x, k), aweights=w, ddof=0) * w.mean()) for k in range(size)]
