"""A regression is a neuron: how to train the one unit that equals a fit."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from playground.core.numbers import rounded
from playground.data.dataset import Array, Dataset
from playground.data.features import Feature, evaluate, raw_features
from playground.data.scaling import Scaling
from playground.network.model import Network
from playground.network.settings import NetworkSettings
from playground.network.training.levenberg import lm_refusal
from playground.regression.fit import Fit
from playground.regression.solvers.floating import sample_of

# Gradient descent needs several times as many epochs as the valley is steeper across than along.
_NARROWEST = 2_000


def neurons(fits: Sequence[Fit]) -> Network:
    """The fits of one model to several targets, as a layer with a unit for each."""
    units = [fit.to_network() for fit in fits]
    features = tuple(dict.fromkeys(feature for unit in units for feature in unit.features))
    rows = (dict(zip(unit.features, unit.weights[0][0], strict=True)) for unit in units)
    return Network.from_weights(
        [[[row.get(feature, 0) for feature in features] for row in rows]],
        [[unit.biases[0][0] for unit in units]],
        units[0].activations,
        features=features,
        inputs=units[0].inputs,
        output_scaling=Scaling(np.zeros(len(units)), np.array([u.output_scaling.scale[0] for u in units])),
    )


def neuron_settings(fits: Sequence[Fit], data: Dataset) -> NetworkSettings:
    """Settings that train `neurons(fits)` on the points that were fitted, towards the least F in y."""
    network = neurons(fits)
    features, factors = network.features, network.output_scaling.scale.tolist()
    # Training that starts afresh has one factor for all, and the largest leaves room for every target.
    factor = max(factors, key=abs)
    settings = NetworkSettings(
        features=() if features == raw_features(data.inputs) else features,
        layers=(),
        output=network.activations[0],
        output_factor=None if factor == 1 and not fits[0].ceiling else factor,
        scaling=False,
        optimizer="sgd",
        batch_size=data.training_count,
    )
    with np.errstate(all="ignore"):
        ends = [
            _curvatures(fit, features, own, data.training.x[~fit.left_out])
            for fit, own in zip(fits, factors, strict=True)
        ]
    least, most = min(low for low, _ in ends), max(high for _, high in ends)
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
