"""A regression is a neuron: how to train the one unit that equals a fit."""

import numpy as np
from msgspec.structs import replace

from playground.core.numbers import rounded
from playground.data.dataset import Array, Dataset
from playground.data.features import Feature, evaluate, raw_features
from playground.network.settings import NetworkSettings
from playground.network.training.levenberg import lm_refusal
from playground.regression.fit import Fit
from playground.regression.solvers.floating import sample_of

# Gradient descent needs several times as many epochs as the valley is steeper across than along.
_NARROWEST = 2_000


def neuron_settings(fit: Fit, data: Dataset) -> NetworkSettings:
    """Settings that train `fit.to_network()` on the points it was fitted to, towards the least F in y."""
    network = fit.to_network()
    features, factor = network.features, float(network.output_scaling.scale[0])
    settings = NetworkSettings(
        features=() if features == raw_features(data.inputs) else features,
        layers=(),
        output=network.activations[0],
        output_factor=fit.ceiling or (None if factor == 1 else factor),
        scaling=False,
        optimizer="sgd",
        batch_size=data.training_count,
    )
    with np.errstate(all="ignore"):
        least, most = _curvatures(fit, features, factor, data.training.x[~fit.left_out])
    # Half of the rate at which descent would diverge.
    settings = replace(settings, learning_rate=rounded(np.clip(1 / max(most, 1e-6), 1e-300, 1e6), 1))
    if most / _NARROWEST < least or lm_refusal(settings, data):
        return settings
    return replace(settings, optimizer="lm")


def _curvatures(fit: Fit, features: tuple[Feature, ...], factor: float, x: Array) -> tuple[float, float]:
    """The least and the greatest curvature of the neuron's loss at the fit."""
    x = x[sample_of(len(x))]
    jacobian = np.c_[np.ones(len(x)), evaluate(features, x)]
    if transform := fit.model.transform:
        jacobian *= transform.slope(fit.predict(x) / factor, 1)[:, None]
    square = jacobian.T @ jacobian / len(x)
    if not np.isfinite(square).all():
        return 0.0, np.inf
    values = np.linalg.eigvalsh(square)
    return float(values[0]), float(values[-1])
