"""A regression is a neuron: the one unit that equals a fit, and how to train it."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.data.dataset import Array, Dataset
from playground.data.features import Feature, evaluate, raw_features
from playground.data.scaling import Scaling
from playground.network.model import Network
from playground.network.settings import NetworkSettings, Output
from playground.network.training.levenberg import lm_refusal
from playground.regression.equation import TOLERANCE, centre_of
from playground.regression.fit import Fit
from playground.regression.solvers.basis import Newton, peak_of
from playground.regression.solvers.curves import Curve
from playground.regression.solvers.floating import sample_of

# Gradient descent needs several times as many epochs as the valley is steeper across than along.
_NARROWEST = 2_000


@np.errstate(all="ignore")
def to_network(fit: Fit) -> Network:
    """Nothing is scaled, so the weights are the fit's own coefficients; w = −b and θ = a if logistic."""
    curve, inputs = fit.predict(fit.probes), len(fit.x_names)
    tolerance = TOLERANCE * float(np.ptp(curve / 2)) + 1e-13 * peak_of(curve)
    output, factor = _output(fit)
    scaling = Scaling(np.zeros(1), np.full(1, factor or 1.0))
    misses = []
    for features, centre in _features(fit):
        values = np.array([float(value) for value in fit.solution.expanded(centre)])
        # A polynomial of degree 0 still has its input, with weight 0.
        bias, *weights = np.resize(np.r_[values, 0], len(features) + 1) * (-1 if output == "logistic" else 1)
        if np.isfinite([bias, *weights]).all():
            network = Network.from_weights(
                [[weights]], [[bias]], [output], features=features, inputs=inputs, output_scaling=scaling
            )
            miss = peak_of(network.predict(fit.probes)[:, 0] - curve)
            if miss <= 1e-3 * tolerance:
                return network
            if miss <= tolerance:
                misses.append(network)
    if not misses:
        raise InputError("One neuron cannot hold this fit: its weights would need more digits than it has.")
    return misses[-1]


def neuron_settings(fit: Fit, data: Dataset) -> NetworkSettings:
    """Settings that train `to_network(fit)` on the points it was fitted to, towards the least F in y."""
    features, (output, factor) = to_network(fit).features, _output(fit)
    settings = NetworkSettings(
        features=() if features == raw_features(data.inputs) else features,
        layers=(),
        output=output,
        output_factor=factor,
        scaling=False,
        optimizer="sgd",
        batch_size=data.training_count,
    )
    with np.errstate(all="ignore"):
        least, most = _curvatures(fit, features, data.training.x[~fit.left_out])
    # Half of the rate at which descent would diverge.
    settings = replace(settings, learning_rate=float(f"{np.clip(1 / max(most, 1e-6), 1e-300, 1e6):.1g}"))
    if most / _NARROWEST < least or lm_refusal(settings, data):
        return settings
    return replace(settings, optimizer="lm")


def _output(fit: Fit) -> tuple[Output, float | None]:
    if not isinstance(fit.function, Curve):
        return "identity", None
    if fit.function.transform.bounded:
        return "logistic", fit.function.factor
    return "exp", None if fit.function.factor == 1 else fit.function.factor


def _features(fit: Fit) -> Iterator[tuple[tuple[Feature, ...], Array]]:
    """The plain features and then, should they lose digits, those about a centre."""
    basis, origin = fit.solution.basis, np.zeros(len(fit.x_names))
    if isinstance(fit.function, Curve) and fit.function.transform.log_x:
        yield (Feature("ln"),), origin
        return
    powers = range(1, max(len(basis.nodes), 1) + 1) if isinstance(basis, Newton) else [1]
    middle = centre_of(fit.probes)
    # A curve has yet to be trained, and on raw years its weight and bias could only move in lockstep.
    far = isinstance(fit.function, Curve) and abs(middle[0]) > 10 * np.ptp(fit.probes)
    for centre in (middle,) if far else (origin, middle):
        yield (
            tuple(Feature(i=i, power=k, centre=c) for i, c in enumerate(centre.tolist()) for k in powers),
            centre,
        )


def _curvatures(fit: Fit, features: tuple[Feature, ...], x: Array) -> tuple[float, float]:
    """The least and the greatest curvature of the neuron's loss at the fit."""
    x = x[sample_of(len(x))]
    jacobian = np.c_[np.ones(len(x)), evaluate(features, x)]
    if isinstance(fit.function, Curve):
        jacobian *= fit.function.transform.slope(fit.predict(x) / fit.function.factor, 1)[:, None]
    square = jacobian.T @ jacobian / len(x)
    if not np.isfinite(square).all():
        return 0.0, np.inf
    values = np.linalg.eigvalsh(square)
    return float(values[0]), float(values[-1])
