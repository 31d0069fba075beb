"""A network as a value: features → scaling → layers → output map."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from playground.core.errors import InputError
from playground.data.arrays import as_columns
from playground.data.dataset import Array, Dataset
from playground.data.features import Feature, evaluate, raw_features
from playground.data.scaling import Scaling
from playground.network.activations import ACTIVATIONS
from playground.network.backprop import backward, errors, forward
from playground.network.buffers import Buffers, matrices

# From about this many parameters, float32 is clearly faster.
LARGE = 1_000


@dataclass(frozen=True, eq=False)
class Trace:
    """One point's forward and backward pass, in scaled units. Lists start at the first computing layer."""

    inputs: Array
    target: Array
    u: list[Array]
    z: list[Array]
    deltas: list[Array]
    weight_gradients: list[Array]
    bias_gradients: list[Array]
    loss: float


@dataclass(frozen=True, eq=False)
class Network:
    """`weights[l][j, i]` runs from unit i to unit j of computing layer l."""

    weights: tuple[Array, ...]
    biases: tuple[Array, ...]
    activations: tuple[str, ...]
    features: tuple[Feature, ...]
    inputs: int
    input_scaling: Scaling
    output_scaling: Scaling
    # (hidden layer, unit) pairs whose output is held at 0.
    off: tuple[tuple[int, int], ...] = ()

    @classmethod
    def from_weights(
        cls,
        weights: Sequence[ArrayLike],
        biases: Sequence[ArrayLike],
        activations: Sequence[str],
        *,
        features: Sequence[Feature] = (),
        inputs: int | None = None,
        input_scaling: Scaling | None = None,
        output_scaling: Scaling | None = None,
        off: Sequence[tuple[int, int]] = (),
    ) -> "Network":
        try:
            w, b = (tuple(np.array(each, float) for each in arrays) for arrays in (weights, biases))
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                "Weights and biases must be lists with one array of numbers per layer."
            ) from None
        _check_layers(w, b, activations)
        width, outputs = w[0].shape[1], len(b[-1])
        features = tuple(features) or raw_features(width)
        needed = 1 + max(max(feature.i, feature.j) for feature in features)
        if len(features) != width or (inputs or needed) < needed:
            raise InputError(f"The first layer takes {width} values, which does not match the features.")
        scalings = input_scaling or Scaling.identity(width), output_scaling or Scaling.identity(outputs)
        for scaling, columns in zip(scalings, (width, outputs), strict=True):
            if not np.shape(scaling.shift) == np.shape(scaling.scale) == (columns,):
                raise InputError("A scaling needs one shift and one scale per column.")
        network = cls(w, b, tuple(activations), features, inputs or needed, *scalings).with_off(off)
        if len(network.off) != len(off):
            raise InputError("Only hidden units that exist can be switched off.")
        return network

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """The number of features, then the units of each computing layer."""
        return (len(self.features), *map(len, self.biases))

    @cached_property
    def parameters(self) -> int:
        return sum(w.size + len(w) for w in self.weights)

    @property
    def trainable(self) -> bool:
        return all(ACTIVATIONS[name].trainable for name in self.activations)

    @property
    def chunk(self) -> int:
        """How many points to take at once: few enough to stay in cache and to be done in milliseconds."""
        return max(min(100_000 // sum(self.sizes), 8192), 128)

    def flat(self, dtype: DTypeLike = float) -> Array:
        """Every parameter in one new vector, laid out as backpropagation needs."""
        flat = np.empty(self.parameters, dtype)
        for matrix, w, b in zip(matrices(flat, self.sizes), self.weights, self.biases, strict=True):
            matrix[:, :-1], matrix[:, -1] = w, b
        return flat

    def with_flat(self, flat: Array) -> "Network":
        w, b = zip(*[(m[:, :-1], m[:, -1]) for m in matrices(flat.astype(float), self.sizes)], strict=True)
        # Training takes many such copies. Unlike `replace`, this keeps the sizes that have been worked out.
        network = object.__new__(Network)
        vars(network).update(vars(self), weights=w, biases=b)
        return network

    def with_weight(self, layer: int, j: int, i: int | None, value: float) -> "Network":
        """A copy with w_ji of one layer changed, or bⱼ if i is None."""
        if not np.isfinite(value):
            raise InputError("A weight must be a finite number.")
        flat = self.flat()
        matrices(flat, self.sizes)[layer][j, -1 if i is None else i] = value
        return self.with_flat(flat)

    def with_off(self, off: Sequence[tuple[int, int]]) -> "Network":
        """A copy with these units switched off, ignoring any that it does not have."""
        if not off and not self.off:
            return self
        hidden = self.sizes[1:-1]
        return replace(self, off=tuple((k, j) for k, j in off if 0 <= k < len(hidden) and 0 <= j < hidden[k]))

    def scaled_features(self, x: ArrayLike) -> Array:
        return self.input_scaling.apply(evaluate(self.features, self._points(x)))

    def predict(self, x: ArrayLike) -> Array:
        """One row per point, in the user's units; for classes, the probabilities."""
        points = self._points(x)
        y = np.empty((len(points), self.sizes[-1]))
        for rows, done in self.passes(points):
            y[rows] = done.z[done.L].T
        return self.output_scaling.restore(y)

    def passes(self, x: Array) -> Iterator[tuple[slice, Buffers]]:
        """Forward passes over the points, a chunk at a time. Each overwrites the one before."""
        flat, done = self.flat(), None
        for start in range(0, len(x), self.chunk):
            rows = slice(start, start + self.chunk)
            done = self._forward(flat, x[rows], done)
            yield rows, done

    def layer_outputs(self, x: ArrayLike) -> tuple[list[Array], list[Array]]:
        """Every u and z as units × points, for pictures. `zs[0]` is the scaled features."""
        # Rounding would move a threshold, and unscaled values may not fit in float32.
        rough = self.parameters >= LARGE and self.trainable and (self.input_scaling.scale != 1).any()
        with np.errstate(over="ignore"):
            done = self._forward(self.flat(np.float32 if rough else float), self._points(x))
        return [*done.u.values()], [done.x, *done.passed.values()]

    def trace(self, x_n: ArrayLike, d_n: ArrayLike) -> Trace:
        """`d_n` is in the user's units; for classes it is one-hot, or the index of the class."""
        x, d = as_columns(x_n, "x").ravel(), as_columns(d_n, "d").ravel()
        outputs = self.sizes[-1]
        if self.activations[-1] == "softmax" and len(d) == 1 and d[0] in range(outputs):
            d = np.eye(outputs)[int(d[0])]
        if (len(x), len(d)) != (self.inputs, outputs):
            raise InputError(
                f"One point has {self.inputs} inputs and {outputs} targets here, not {len(x)} and {len(d)}."
            )
        done = self._forward(self.flat(), x[None])
        done.d[:, 0] = self.output_scaling.apply(d)
        with np.errstate(all="ignore"):
            backward(done)
            loss = float(errors(done).sum())
        u, z, deltas = ([a[:, 0] for a in each.values()] for each in (done.u, done.passed, done.delta))
        gradients = [dw[:, :-1] for dw in done.dw.values()], [dw[:, -1] for dw in done.dw.values()]
        return Trace(done.x[:, 0], done.d[:, 0], u, z, deltas, *gradients, loss)

    def collapse(self) -> "Network":
        """An equal network, with each linear hidden layer merged into the one after it."""
        w, b, names = [self.weights[0]], [self.biases[0]], [self.activations[0]]
        off: list[tuple[int, int]] = []
        for layer in range(1, len(self.weights)):
            silent = [j for k, j in self.off if k == layer - 1]
            weights, biases = self.weights[layer].copy(), self.biases[layer]
            if names[-1] == "identity":
                weights[:, silent] = 0
                # A₁₃ = A₂₃A₁₂ and b₁₃ = A₂₃b₁₂ + b₂₃
                with np.errstate(all="ignore"):
                    weights, biases = weights @ w.pop(), weights @ b.pop() + biases
                names.pop()
            else:
                off += [(len(w) - 1, j) for j in silent]
            w.append(weights)
            b.append(biases)
            names.append(self.activations[layer])
        return replace(self, weights=tuple(w), biases=tuple(b), activations=tuple(names), off=tuple(off))

    def _points(self, x: ArrayLike) -> Array:
        points = as_columns(x, "x")
        if points.shape[1] == self.inputs:
            return points
        if np.ndim(x) == 1 and len(points) in (0, self.inputs):
            return points.reshape(-1, self.inputs)
        raise InputError(f"x needs one row per point with {self.inputs} columns, not {points.shape[1]}.")

    def _forward(self, flat: Array, x: Array, done: Buffers | None = None) -> Buffers:
        if done is None or done.x.shape[1] != len(x):
            done = Buffers(flat, self.sizes, self.activations, len(x), self.off)
        with np.errstate(all="ignore"):
            done.x[:] = self.scaled_features(x).T
            forward(done)
        return done


def _check_layers(weights: Sequence[Array], biases: Sequence[Array], activations: Sequence[str]) -> None:
    if not weights or not len(weights) == len(biases) == len(activations):
        raise InputError("Give one weight matrix, one bias vector and one activation for each layer.")
    for layer, (w, b, name) in enumerate(zip(weights, biases, activations, strict=True)):
        if w.ndim != 2 or not w.size or b.shape != (len(w),):
            raise InputError(f"weights[{layer}] must be a matrix with one row for each of biases[{layer}].")
        if layer and w.shape[1] != len(weights[layer - 1]):
            raise InputError(f"weights[{layer}] needs one column for each unit of the layer before it.")
        if not (np.isfinite(w).all() and np.isfinite(b).all()):
            raise InputError(f"weights[{layer}] and biases[{layer}] must be finite.")
        known = [each for each in ACTIVATIONS if each != "softmax" or layer == len(weights) - 1]
        if name not in known:
            raise InputError(f"activations[{layer}] must be one of {', '.join(known)}, not {name!r}.")


def usable(features: Sequence[Feature], data: Dataset) -> Array:
    """Which points have a value for every feature."""
    return np.logical_and.reduce(np.isfinite(evaluate(features, data.x)).T.copy())


def gradient_sizes(network: Network, data: Dataset) -> Array:
    """The root mean square, per layer, of the mean gradient over the training points."""
    points = data.training.rows(usable(network.features, data.training))
    total = np.zeros(network.parameters)
    with np.errstate(all="ignore"):
        for rows, done in network.passes(points.x):
            done.d[:] = network.output_scaling.apply(points.d[rows]).T
            backward(done)
            total += done.gradient / len(points)
        return np.array(layer_sizes(matrices(total, network.sizes)))


def layer_sizes(gradients: Iterable[Array]) -> list[float]:
    """The root mean square of each layer's ∂E/∂W, without its biases."""
    return [sqrt(dw.dot(dw) / len(dw)) for dw in [matrix[:, :-1].ravel() for matrix in gradients]]
