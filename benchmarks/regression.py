"""Least squares beside NumPy, SciPy and scikit-learn: speed, digits and memory."""

import math
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.optimize import curve_fit
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import playground
from benchmarks.report import Row, best_seconds, report
from playground.data.arrays import from_arrays
from playground.data.dataset import Array
from playground.regression.explain.resampling import errors_by_degree
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve
from playground.regression.solvers import exact

POINTS = 1_000_000
FRAME_MS = 1000 / 60
SCRIPT = """
import sys
import numpy as np
from sklearn.linear_model import LinearRegression
table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
model = LinearRegression().fit(table[:, :1], table[:, 1])
print(model.intercept_, model.coef_, model.score(table[:, :1], table[:, 1]))
"""


def wave(count: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 3, count).round(6)
    return x, (np.sin(2 * x) + rng.normal(0, 0.1, count)).round(6)


def ours(x: Array, y: Array, **options: object) -> tuple[float, ...]:
    return playground.fit(x, y, **options).coefficients


def polyfit(x: Array, y: Array, degree: int) -> Array:
    return np.polyfit(x, y, degree)[::-1]


def scikit(columns: Array, y: Array) -> Array:
    model = LinearRegression().fit(columns, y)
    return np.r_[model.intercept_, model.coef_]


def powers(x: Array, degree: int) -> Array:
    return np.vander(x, degree + 1, increasing=True)[:, 1:] if degree > 1 else x[:, None]


def race(what: str, own: Callable[[], object], peers: dict[str, Callable[[], object]], target: float) -> Row:
    times = {name: best_seconds(peer, 5) for name, peer in peers.items()}
    fastest, seconds = min(times, key=times.__getitem__), best_seconds(own, 5)
    detail = f"{seconds * 1e3:.3g} ms; {fastest} {times[fastest] * 1e3:.3g} ms"
    return Row(what, detail, times[fastest] / seconds, target)


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def digits(found: Array | tuple[float, ...], right: Array) -> float:
    return -math.log10(max(np.abs(np.divide(found, right) - 1).max(), 1e-16))


def polynomials() -> Iterator[Row]:
    x, y = wave(POINTS)
    with patch.object(exact, "BUDGET", math.inf):
        sums = exact.exact_sums(x[:, None], y, 10)
    for degree in (1, 3, 10):
        what, own = f"Least squares, {POINTS:,} points, degree {degree}", partial(ours, x, y, degree=degree)
        peers = {
            "np.polyfit": partial(polyfit, x, y, degree),
            "scikit-learn": lambda degree=degree: scikit(powers(x, degree), y),
        }
        yield race(what, own, peers, 5)
        truth = exact.solve_exactly(sums, list(range(degree + 1)), True, 0).coefficients
        right = np.array(truth[: degree + 1], float)
        best = max(digits(peer(), right) for peer in peers.values())
        yield Row(
            what, f"correct digits; best peer {best:.1f}", digits(own(), right), round(min(12, best), 1), ""
        )
    straight = 2 * x + y / 1000
    peers = {
        "np.polyfit": partial(polyfit, x, straight, 1),
        "scikit-learn": partial(scikit, x[:, None], straight),
    }
    yield race(f"Least squares, {POINTS:,} points almost on a line", partial(ours, x, straight), peers, 5)
    low, high = (peak_megabytes(partial(ours, x, y, degree=degree)) for degree in (1, 20))
    detail = f"peak at degree 20; {low:.2g} MB at degree 1; the target is one column of points"
    yield Row(f"Least squares, {POINTS:,} points, memory", detail, high, x.nbytes / 1e6, " MB", at_most=True)
    tenth, whole = (best_seconds(partial(ours, x[:n], y[:n], degree=5), 5) for n in (POINTS // 10, POINTS))
    yield Row(
        "Least squares, ten times the rows", "100,000 to 1,000,000, degree 5", whole / tenth, 10, at_most=True
    )


def other_models() -> Iterator[Row]:
    rng = np.random.default_rng(1)
    for count, inputs in ((70_000, 3), (300_000, 7), (150_000, 29)):
        x = rng.normal(5, 2, (count, inputs))
        y = x @ rng.normal(size=inputs) + rng.normal(size=count)
        peers = {
            "scikit-learn": partial(scikit, x, y),
            "np.linalg.lstsq": lambda x=x, y=y: np.linalg.lstsq(np.c_[np.ones(len(x)), x], y),
        }
        yield race(f"Multilinear, {count:,} points, {inputs} inputs", partial(ours, x, y), peers, 2)
    peers = {"scikit-learn": partial(make_pipeline(StandardScaler(), Ridge(3.0)).fit, x, y)}
    yield race(f"Ridge, {count:,} points, {inputs} inputs", partial(ours, x, y, ridge=3.0), peers, 2)

    t = rng.uniform(0.5, 6, 230_000)
    noise = np.exp(rng.normal(0, 0.02, len(t)))
    curves = {
        "power": (lambda t, a, b: a * t**b, (2, 1.5), lambda y: (np.log(t), np.log(y))),
        "exponential": (lambda t, a, b: a * np.exp(b * t), (2, 0.4), lambda y: (t, np.log(y))),
        "logistic": (lambda t, a, b: 9 / (1 + np.exp(a + b * t)), (4, -1), lambda y: (t, np.log(9 / y - 1))),
    }
    for model, (curve, truth, straighten) in curves.items():
        y = curve(t, *truth) * noise
        own = partial(ours, t, y, model=model, ceiling=9 if model == "logistic" else None)
        what = f"{model.capitalize()} curve, {len(t):,} points"
        yield race(what, own, {"np.polyfit": lambda y=y, s=straighten: np.polyfit(*s(y), 1)}, 2)
        peer = partial(curve_fit, curve, t, y, np.multiply(truth, 0.9))
        yield race(f"{what}, direct", partial(own, direct=True), {"SciPy curve_fit": peer}, 2)


def dragging() -> Iterator[Row]:
    data, settings = from_arrays(*wave(1000))[0], RegressionSettings(model="polynomial", degree=15)
    grid = np.linspace(-1, 3, 600)

    def frame() -> object:
        fit = solve(data.moved(7, 0.123456789, 1.5), settings, quick=True)
        return fit.equation, fit.notes, fit.predict(grid)

    for detail, work in (
        ("fit, equation and curve", frame),
        ("leave-one-out error at every degree", partial(errors_by_degree, data, settings)),
    ):
        milliseconds = best_seconds(work, 20) * 1e3
        yield Row("Drag among 1,000 points, degree 15", detail, milliseconds, round(FRAME_MS, 1), " ms", True)


def whole_process() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "points.csv")
        np.savetxt(table, np.column_stack(wave(100)), "%.6f", ",", header="x,y", comments="")
        run = partial(subprocess.run, check=True, capture_output=True)
        own = partial(run, [sys.executable, "-m", "playground", "fit", table])
        peers = {"scikit-learn script": partial(run, [sys.executable, "-c", SCRIPT, table])}
        yield race("`playground fit` on 100 rows, whole process", own, peers, 3)


def measure() -> Iterator[Row]:
    with threadpool_limits(1):
        yield from polynomials()
        yield from other_models()
        yield from dragging()
    yield from whole_process()


if __name__ == "__main__":
    report(measure())
