"""Typed formulas on seeded lab problems, beside SciPy; how often intervals cover; and a drag's frame."""

import warnings
from collections.abc import Iterator
from time import process_time

import numpy as np
from scipy.optimize import curve_fit, differential_evolution

from benchmarks.report import Row, report
from playground import fit
from playground.data.arrays import from_arrays
from playground.regression.models.formula import understood
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve

# For each parameter: its range for x in [0, 1] and y near 1, and the powers of x and y in its unit.
HEIGHT, LEVEL, PHASE = (0.5, 2, 0, 1), (-0.5, 0.5, 0, 1), (-3, 3, 0, 0)
PLACE, WIDTH, TIME, WAVE = (0.15, 0.85, 1, 0), (0.02, 0.12, 1, 0), (0.08, 0.7, 1, 0), (8, 70, -1, 0)
FAMILIES = {
    "A*exp(-x/tau) + B": (HEIGHT, TIME, LEVEL),
    "A*exp(-x/t1) + B*exp(-x/t2)": (HEIGHT, (0.03, 0.08, 1, 0), HEIGHT, (0.3, 1, 1, 0)),
    "A*exp(-(x-mu)^2/(2*s^2)) + B": (HEIGHT, PLACE, WIDTH, LEVEL),
    "A/(1 + ((x-x0)/w)^2) + B + C*x": (HEIGHT, PLACE, WIDTH, LEVEL, (-0.5, 0.5, -1, 1)),
    "A*exp(-((x-m1)/s1)^2) + B*exp(-((x-m2)/s2)^2)": (
        HEIGHT,
        (0.15, 0.4, 1, 0),
        WIDTH,
        HEIGHT,
        (0.6, 0.85, 1, 0),
        WIDTH,
    ),
    "A*sin(w*x + phi) + B": (HEIGHT, WAVE, PHASE, LEVEL),
    "A*exp(-x/tau)*cos(w*x + phi) + B": (HEIGHT, (0.2, 1, 1, 0), WAVE, PHASE, LEVEL),
    "V*x/(K + x)": (HEIGHT, (0.03, 0.5, 1, 0)),
    "V*x^n/(K^n + x^n)": (HEIGHT, (1, 4, 0, 0), (0.15, 0.5, 1, 0)),
    "A/(1 + exp(-k*(x - x0))) + B": (HEIGHT, (10, 40, -1, 0), (0.3, 0.7, 1, 0), LEVEL),
}


def problem(seed: int) -> tuple:
    """The formula, as text and as a function; x and y; the truth; and generous bounds round it."""
    rng, text = np.random.default_rng(seed), list(FAMILIES)[seed % len(FAMILIES)]
    across, up, count = 10 ** rng.uniform(-9, 9), 10 ** rng.uniform(-3, 3), rng.integers(40, 200)
    low, high, x_power, y_power = np.array(FAMILIES[text], float).T
    unit = across**x_power * up**y_power
    truth = rng.uniform(low, high) * unit
    x = across * (np.linspace(0.005, 1, count) if rng.random() < 0.5 else np.sort(rng.random(count)))
    typed = understood(text, ("x",))

    def curve(x: np.ndarray, *p: float) -> np.ndarray:
        return typed.evaluate(p, x[:, None])

    y = curve(x, *truth) + up * rng.uniform(0.005, 0.06) * rng.normal(size=count)
    bounds = np.c_[np.where(low > 0, low / 3, low * 3), high * 3] * unit[:, None]
    return text, curve, x, y, truth, bounds


def contest(seed: int, peers: bool = True) -> dict[str, tuple[bool, float]]:
    """For each solver, whether it came within 0.1% of the least F that any found, and its seconds."""
    text, curve, x, y, truth, bounds = problem(seed)

    def sse(p: np.ndarray) -> float:
        return float(np.nan_to_num(np.sum((curve(x, *p) - y) ** 2), nan=np.inf))

    solvers = {
        "truth": lambda: curve_fit(curve, x, y, truth, method="trf", x_scale=bounds[:, 1])[0],
        "Playground": lambda: fit(x, y, formula=text).coefficients,
        "curve_fit": lambda: curve_fit(curve, x, y, np.ones(len(truth)))[0],
        "differential_evolution": lambda: differential_evolution(sse, bounds, seed=seed).x,
    }
    found = {}
    for name, solver in list(solvers.items())[: 4 if peers else 3]:
        start = process_time()
        with warnings.catch_warnings(action="ignore"):
            try:
                cost = sse(solver())
            except RuntimeError:
                cost = np.inf
        found[name] = cost, process_time() - start
    least = min(cost for cost, _ in found.values())
    return {name: (cost <= least * 1.001, seconds) for name, (cost, seconds) in found.items()}


def coverage(weighted: bool, trials: int = 1000) -> np.ndarray:
    """The shares of 95% intervals that hold τ, a half-life, the curve, a new point and a calibrated x."""
    rng, x, hits = np.random.default_rng(1), np.linspace(0, 10, 25), []
    settings = RegressionSettings("formula", formula="A*exp(-x/tau) + B", sigma="0.05 + 0.01*x" * weighted)
    for _ in range(trials):
        places = np.r_[x, 2]
        true = 5 * np.exp(-places / 3) + 1
        y = true + (0.05 + 0.01 * places * weighted) * rng.normal(size=len(places))
        found = solve(from_arrays(x, y[:-1])[0], settings)
        half, there = found.significance(*found.derive("h = tau*ln(2)")["h"]), found.at([2])[0]
        intervals = (
            found.intervals[1],
            half.interval,
            there.confidence,
            there.prediction,
            found.x_for(y[-1])[0].interval,
        )
        truths = 3, 3 * np.log(2), true[-1], y[-1], 2
        hits.append([low <= value <= high for (low, high), value in zip(intervals, truths, strict=True)])
    return 100 * np.mean(hits, axis=0)


def frame_seconds(seed: int) -> float:
    text, _, x, y, *_ = problem(seed)
    data, settings = from_arrays(x, y)[0], RegressionSettings("formula", formula=text)
    found, start = solve(data, settings), process_time()
    for step in range(10):
        moved = data.moved(5, x[5], y[5] + 0.02 * step * np.ptp(y))
        found = solve(moved, settings, quick=True, last=found.values)
    return (process_time() - start) / 10


def measure() -> Iterator[Row]:
    results = [contest(seed) for seed in range(1000, 1200)]
    share = {name: 100 * np.mean([each[name][0] for each in results]) for name in results[0]}
    median = {name: 1000 * np.median([each[name][1] for each in results]) for name in results[0]}
    peer = "differential_evolution"
    peers = f"curve_fit {share['curve_fit']:.1f}%, {peer} with bounds {share[peer]:.1f}%"
    yield Row("Best fit of a formula, 200 problems", peers, share["Playground"], 98, "%")
    yield Row("Time for one", "median", median["Playground"], 50, " ms", at_most=True)
    yield Row(
        f"Against {peer}", f"its median is {median[peer]:.0f} ms", median[peer] / median["Playground"], 10
    )
    frame = 1000 * np.median([frame_seconds(seed) for seed in range(30)])
    yield Row("A formula follows a drag", "median frame", frame, 16, " ms", at_most=True)
    shares = np.r_[coverage(False), coverage(True)]
    yield Row("95% intervals cover", "least of ten kinds", shares.min(), 93, "%")
    yield Row("95% intervals cover", "most of ten kinds", shares.max(), 97, "%", at_most=True)


if __name__ == "__main__":
    report(measure())
