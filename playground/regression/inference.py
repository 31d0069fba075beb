"""How far a fit can be trusted: its errors, its tests, and what its residuals show."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from playground.data import metrics
from playground.data.dataset import Array
from playground.regression.models.base import Estimate, Model, Points
from playground.regression.questions import (
    Interval,
)
from playground.regression.settings import RegressionSettings, model_of
from playground.regression.solvers.basis import peak_of
from playground.regression.solvers.exact import to_float
from playground.regression.statistics import chi_squared_verdict, is_patterned, p_value, t95


class LeaveOneOut(NamedTuple):
    """How well each point is predicted by the fit to all the others."""

    sse: float
    r_squared: float | None
    rmse: float


class Significance(NamedTuple):
    """How far a value lies from 0, in standard errors and as a probability, and its 95% interval."""

    t: float
    p: float
    interval: Interval


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Inference(Estimate):
    # With the settings that the model ignores at their defaults.
    settings: RegressionSettings
    # The points that were used.
    points: Points

    @property
    def model(self) -> Model:
        return model_of(self.settings)

    @property
    def rows_used(self) -> int:
        return len(self.points.y)

    @property
    def weighted(self) -> bool:
        return self.points.sigma is not None

    @property
    def uncentred(self) -> bool:
        """Whether R² compares the fit with y = 0 instead of with the mean."""
        return not self.settings.intercept

    @cached_property
    def coefficients(self) -> tuple[float, ...]:
        """Constant first, and absent with no intercept; (a, b) for a power, exponential or logistic curve."""
        return tuple(map(to_float, self.function.coefficients()))

    @cached_property
    def standard_errors(self) -> tuple[float | None, ...]:
        """None for a coefficient that the points do not determine, or with no points to spare."""
        return tuple(self.function.standard_errors())

    @property
    def degrees_of_freedom(self) -> float:
        left = self.rows_used - (len(self.coefficients) if self.rank is None else self.rank)
        return max(int(left) if left == int(left) else left, 0)

    @property
    def residual_sd(self) -> float | None:
        """√(F/ν)."""
        freedom = self.degrees_of_freedom
        return self.rmse * math.sqrt(self.rows_used / freedom) if freedom else None

    @property
    def adjusted_r_squared(self) -> float | None:
        if self.r_squared is None or not self.degrees_of_freedom:
            return None
        return 1 - (1 - self.r_squared) * (self.rows_used - (not self.uncentred)) / self.degrees_of_freedom

    @cached_property
    @np.errstate(all="ignore")
    def covariance(self) -> Array | None:
        """Of the coefficients: 0 for one that is fixed, and NaN for one that the points leave open."""
        spread, size = self.function.spread(), len(self.coefficients)
        if spread is None:
            return None
        known = np.array([1 if self.function.settles(unit) else np.nan for unit in np.eye(size)])
        return spread[:size] @ spread[:size].T * np.outer(known, known)

    def significance(self, value: float, error: float | None) -> Significance | None:
        """Of a coefficient, a term or a derived quantity. None without an error."""
        if error is None:
            return None
        t = value / error if error else math.copysign(math.inf, value) if value else 0.0
        reach = t95(self._freedom) * error
        return Significance(t, p_value(t, self._freedom), (value - reach, value + reach))

    @property
    def _freedom(self) -> float:
        """That of Student's t: with σ given, nothing is estimated from the scatter."""
        return math.inf if self.weighted else self.degrees_of_freedom

    def _tested(self, part: str) -> tuple[Any, ...]:
        tests = map(self.significance, self.coefficients, self.standard_errors)
        return tuple(test and getattr(test, part) for test in tests)

    @property
    def t_values(self) -> tuple[float | None, ...]:
        return self._tested("t")

    @property
    def p_values(self) -> tuple[float | None, ...]:
        return self._tested("p")

    @property
    def intervals(self) -> tuple[Interval | None, ...]:
        return self._tested("interval")

    @cached_property
    @np.errstate(all="ignore")
    def residuals(self) -> Array:
        """y less the curve, at the `points` that were used."""
        return self.points.y - self.function.predict(self.points.x)

    @cached_property
    @np.errstate(all="ignore")
    def leave_one_out(self) -> LeaveOneOut | None:
        """None, too, if there is a point without which the fit would not be unique.

        A point's residual from the fit without it is r/(1 − h), and the band's width tells its leverage h.
        """
        (x, y), sigma = self.points[:2], self.points.sigma
        if not (self.model.leaves_one_out and self.residual_sd):
            return None
        low, high = self.function.band(x)
        reach = t95(self._freedom) * (self.residual_sd if sigma is None else sigma)
        slack = 1 - ((high - low) / (2 * reach)) ** 2
        guessed = y - self.residuals / slack
        if not (slack > 1e-7).all() or (rmse := metrics.rmse(y, guessed)) is None:
            return None
        return LeaveOneOut(rmse * rmse * len(y), metrics.r_squared(y, guessed), rmse)

    @property
    @np.errstate(all="ignore")
    def normalised_residuals(self) -> Array:
        """In units of σ or, without it, of the residual standard deviation."""
        return self.residuals / (
            self.residual_sd or np.nan if self.points.sigma is None else self.points.sigma
        )

    @property
    @np.errstate(all="ignore")
    def chi_squared(self) -> float | None:
        return float(np.sum(self.normalised_residuals**2)) if self.weighted else None

    @property
    def chi_ratio(self) -> float | None:
        """χ²/ν."""
        total, freedom = self.chi_squared, self.degrees_of_freedom
        return total / freedom if total is not None and freedom else None

    @property
    def chi_squared_note(self) -> str:
        chi_squared, freedom = self.chi_squared, self.degrees_of_freedom
        return chi_squared_verdict(chi_squared, freedom) if chi_squared is not None and freedom else ""

    @cached_property
    @np.errstate(all="ignore")
    def pattern_note(self) -> str:
        """A sentence if neighbouring residuals are alike, along x or, with several inputs, along the fit."""
        x, y = self.points.x, self.points.y
        along = x[:, 0] if x.shape[1] == 1 else y - self.residuals
        # Shuffled first, since repeats at one x may be listed in order of y.
        order = np.random.default_rng(0).permutation(len(y))
        order = order[np.argsort(along[order], kind="stable")]
        if self.rmse <= 1e-12 * peak_of(y) or not is_patterned(self.normalised_residuals[order]):
            return ""
        return (
            "The residuals show a pattern: neighbours lie on the same side of the curve. The model misses "
            "something, and the errors are probably too small."
        )
