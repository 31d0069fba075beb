"""What every model provides: a `Model` fits `Points`, and returns an `Estimate` of its `Function`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from inspect import signature
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from playground.core.errors import InputError
from playground.core.notation import Number
from playground.data.dataset import Array
from playground.data.features import Feature
from playground.data.formula.tree import Node
from playground.regression.equation import Equation
from playground.regression.solvers.basis import outermost, peak_of, unit_of
from playground.regression.solvers.exact import Exact
from playground.regression.solvers.floating import Solution
from playground.regression.transforms import Transform

CeilingSource = Literal["given", "fitted", "margin"]


class Points(NamedTuple):
    # One row per point, and one column per input.
    x: Array
    y: Array
    # The inputs' and, last, the target's, ready to stand in a sentence.
    names: tuple[str, ...]
    # The uncertainty of each y, if it is known.
    sigma: Array | None = None
    # The inputs' names as a formula has them, and that formula's parameters in the fit before this one.
    x_names: tuple[str, ...] = ()
    last: Mapping[str, float] = {}
    # The formula of columns that gave σ.
    sigma_rule: Node | None = None
    y_name: str = "y"

    def rows(self, chosen: Array) -> "Points":
        if chosen.all():
            return self
        sigma = None if self.sigma is None else self.sigma[chosen]
        return self._replace(x=self.x[chosen], y=self.y[chosen], sigma=sigma)


class Neuron(NamedTuple):
    features: Sequence[Feature]
    # The bias, then a weight for each feature.
    weights: Sequence[Decimal]
    output: str = "identity"
    factor: float = 1.0


class Function(ABC):
    """A model whose coefficients have been found. Points are given one per row."""

    @abstractmethod
    def coefficients(self) -> Sequence[Number | Decimal]:
        """As precisely as they are known."""

    @abstractmethod
    def evaluate(self, coefficients: Sequence[float], x: Array) -> Array:
        """The same model with other coefficients."""

    @abstractmethod
    def predict(self, x: Array) -> Array: ...

    @abstractmethod
    def band(self, x: Array) -> tuple[Array, Array]:
        """The edges of the 95% confidence band."""

    @abstractmethod
    def written(self, probes: Array) -> Equation:
        """An equation that holds at the probes."""

    def names(self) -> Sequence[str]:
        """Its coefficients' names, unless the model gives them."""
        return ()

    def spread(self) -> Array | None:
        """S with S·Sᵀ the covariance of the coefficients and, last, of a fitted Y; None if it is unknown."""
        return None

    def settles(self, gradient: Array) -> bool:
        """Whether the points determine a quantity that has these slopes in the coefficients."""
        return True

    def standard_errors(self) -> Sequence[float | None]:
        spread, units = self.spread(), np.eye(len(self.coefficients()))
        return [
            math.hypot(*spread[k]) if spread is not None and self.settles(unit) else None
            for k, unit in enumerate(units)
        ]

    def scales(self, probes: Array, height: float) -> Array | float:
        """For each coefficient, a size that moves the curve by about this height."""
        return height

    def neurons(self, probes: Array) -> Iterable[Neuron]:
        """The ways in which one unit can compute it, the plainest first."""
        return ()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Estimate:
    """Everything is in the user's units. A value beyond the range of floats is 0 or infinite."""

    function: Function
    # A few of the points used, the outermost among them.
    probes: Array
    # F, R² and √(F/N), all in y. R² is None where y does not vary.
    sse: float
    r_squared: float | None
    rmse: float
    # Which points lie outside the model's domain.
    left_out: Array
    unique: bool = True
    converged: bool = True
    # How many coefficients the points had to settle, if not all. Ridge makes it a fraction.
    rank: float | None = None
    remarks: tuple[str, ...] = ()
    # The part that is linear in its coefficients, if any: the function itself, or its straightened line.
    solution: Solution | None = None
    exact: Exact | None = None
    transformed_r_squared: float | None = None
    # The level Y that the curve approaches, and its standard error if it was fitted.
    ceiling: float | None = None
    ceiling_error: float | None = None
    ceiling_source: CeilingSource | None = None


class Model(ABC):
    """A family of curves. Each is a dataclass whose fields are the settings that apply to it."""

    title: ClassVar[str]
    # LaTeX, and the coefficients' letters in it unless they are numbered.
    form: ClassVar[str]
    letters: ClassVar[tuple[str, ...]] = ()
    many_inputs: ClassVar[bool] = False
    # Whether it is found by repeated steps. If not, it has normal equations, after the transform if there
    # is one, in the powers of x up to the degree or, with no degree, in the inputs.
    direct: bool = True
    transform: ClassVar[Transform | None] = None
    degree: int | None = None

    @abstractmethod
    def fit(self, points: Points, quick: bool) -> Estimate:
        """`quick` leaves out whatever a drag cannot wait for."""

    @property
    def leaves_one_out(self) -> bool:
        """Whether the fit without each point follows from the fit to all, with no refitting."""
        return False

    def evaluate(self, values: Sequence[float], x: Array, x_names: tuple[str, ...]) -> Array:
        """The curve with these coefficients and, last, any Y."""
        raise InputError(f"The {self.title.lower()} model needs its points to be drawn.")

    @classmethod
    def options(cls) -> tuple[str, ...]:
        return tuple(signature(cls).parameters)

    def labels(self, inputs: Sequence[str]) -> Sequence[str]:
        """What each coefficient is called, the constant included."""
        return self.letters

    def inputs_used(self, x_names: tuple[str, ...]) -> Sequence[str]:
        return x_names

    def phrase(self) -> str:
        """What tells it from the other models, in a pin's label."""
        return self.title.lower()


def scores(y: Array, fitted: Array, intercept: bool = True) -> dict[str, Any]:
    """An estimate's F, R² and RMSE, worked out in a unit that keeps squares within range."""
    unit = unit_of(peak_of(y))
    y = y / unit
    # The mean of equal values can differ from them by rounding.
    residuals, centred = fitted / unit - y, y - np.clip(y.mean(), y.min(), y.max()) * intercept
    sse = float(np.nan_to_num(residuals @ residuals, nan=np.inf, posinf=np.inf))
    total = float(centred @ centred)
    if sse < 1e-26 * total and (abs(residuals) <= 1e-13 * np.maximum(abs(y), np.median(abs(y)))).all():
        # The curve goes through every point, and the rest is rounding.
        sse = 0.0
    return {
        "sse": sse * unit * unit,
        "r_squared": r_squared(sse, total),
        "rmse": math.sqrt(sse / len(y)) * unit,
    }


def r_squared(sse: float, total: float) -> float | None:
    return 1 - sse / total if total and math.isfinite(sse / total) else None


def probes_of(x: Array) -> Array:
    return np.concatenate([x[:: len(x) // 128 + 1], outermost(x)])
