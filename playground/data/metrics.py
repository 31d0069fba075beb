"""Scores of predictions against observations. A score that is undefined is None."""

import numpy as np

from playground.data.dataset import Array
from playground.data.scaling import Scaling, magnitude


def r_squared(observed: Array, predicted: Array) -> float | None:
    """1 − F/Σ(y − ȳ)², averaged over the targets that vary."""
    if not len(observed):
        return None
    y, g = observed.reshape(len(observed), -1), predicted.reshape(len(observed), -1)
    varies = (y != y[0]).any(axis=0)
    if not varies.any():
        return None
    with np.errstate(all="ignore"):
        score = 1 - np.mean(((y - g) / Scaling.standard(y).scale)[:, varies] ** 2)
    return float(score) if np.isfinite(score) else None


def rmse(observed: Array, predicted: Array) -> float | None:
    if not len(observed):
        return None
    with np.errstate(all="ignore"):
        errors = observed.ravel() - predicted.ravel()
        size = magnitude(np.abs(errors).max())
        score = size * np.sqrt(np.mean((errors / size) ** 2))
    return float(score) if np.isfinite(score) else None


def accuracy(labels: Array, predicted: Array) -> float | None:
    """`predicted` is class indices, or one row of probabilities per point."""
    return float(np.mean(labels == _chosen(predicted))) if len(labels) else None


def loss(d: Array, y: Array, classes: bool) -> float | None:
    """E/N, from a network's targets and its outputs."""
    if not len(d):
        return None
    with np.errstate(all="ignore"):
        if classes:
            return float(-np.log(np.maximum(np.vecdot(d, y), 1e-300)).mean())
        return float(np.square(y - d).sum(axis=1).mean() / 2)


def score(d: Array, y: Array, classes: bool) -> float | None:
    """Accuracy or R², from a network's targets and its outputs."""
    return accuracy(d.argmax(axis=1), y) if classes else r_squared(d, y)


def confusion(labels: Array, predicted: Array, classes: int) -> Array:
    """Counts, with a row per true class and a column per predicted class."""
    cells = labels * classes + _chosen(predicted)
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def _chosen(predicted: Array) -> Array:
    return predicted.argmax(axis=1) if predicted.ndim == 2 else predicted
