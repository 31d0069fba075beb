"""A dataset as one network sees it: scaled tables to train on, and the loss on them."""

from collections.abc import Generator
from functools import cached_property
from operator import attrgetter

import numpy as np

from playground.data.dataset import Array, Dataset
from playground.data.features import evaluate
from playground.network import backprop
from playground.network.buffers import Buffers, matrices
from playground.network.model import LARGE, Network, layer_sizes
from playground.network.training.recording import Repeated


def gains_from_float32(network: Network) -> bool:
    """Rounding would move a step unit's threshold, and a weight typed by hand may not fit."""
    return network.parameters >= LARGE and network.trainable and bool(np.abs(network.flat()).max() < 1e30)


class Problem:
    """`train` and `test` have a column per point, laid out as `Buffers.batch` is."""

    def __init__(self, network: Network, data: Dataset, allow_float32: bool) -> None:
        self.network, self._allow_float32 = network, allow_float32
        self.raster, self.data = data.raster, data
        self.train, self.test = (self._pictures if data.raster else self._points)(data)
        self.dtype = self.train.dtype

    def _pictures(self, data: Dataset) -> tuple[Array, Array]:
        """For measuring the loss. Batches come from `shifts`."""
        scaling, width = self.network.input_scaling, data.inputs
        self.left_out, self.rows = 0, np.flatnonzero(~data.test)
        tables = []
        for part in (data.training, data.held_out):
            table = np.empty(
                (len(part), width + 1 + data.outputs), np.float32 if self._allow_float32 else float
            )
            table[:, :width], table[:, width], table[:, width + 1 :] = part.x, 1, part.d
            table[:, :width] -= float(scaling.shift[0])
            table[:, :width] /= float(scaling.scale[0])
            tables.append(table.T)
        return tables[0], tables[1]

    def _points(self, data: Dataset) -> tuple[Array, Array]:
        network, width = self.network, self.network.sizes[0]
        table = np.empty((width + 1 + data.outputs, len(data)))
        table[:width], table[width] = evaluate(network.features, data.x).T, 1
        defined = np.isfinite(table[:width]).all(axis=0)
        table[:width] = network.input_scaling.apply(table[:width].T).T
        table[width + 1 :] = network.output_scaling.apply(data.d).T
        self.left_out = len(data) - int(np.count_nonzero(defined))
        (self.rows,) = (defined & ~data.test).nonzero()
        tables = table.take(self.rows, 1), table.take((defined & data.test).nonzero()[0], 1)
        if self._allow_float32 and np.abs(tables[0]).max(initial=0) < 1e4:
            tables = tables[0].astype(np.float32), tables[1].astype(np.float32)
        return tables

    def suits(self, network: Network, allow_float32: bool) -> bool:
        """Whether these tables also serve a network that differs at most in its weights."""
        fields = attrgetter("sizes", "activations", "features", "input_scaling", "output_scaling", "off")
        return fields(network) == fields(self.network) and allow_float32 == self._allow_float32

    @cached_property
    def target_size(self) -> float:
        """The mean square of the scaled targets, or 1 if that is more."""
        return max(float(np.mean(self.train[self.network.sizes[0] + 1 :] ** 2)), 1.0)

    def penalised(self) -> Array:
        """1 for each weight; 0 for biases, and for the weights of units that are off, to keep them."""
        network = self.network
        flat = np.ones(network.parameters, self.dtype)
        layers = matrices(flat, network.sizes)
        for matrix in layers:
            matrix[:, -1] = 0
        for layer, unit in network.off:
            layers[layer][unit] = layers[layer + 1][:, unit] = 0
        return flat

    def buffers(self, parameters: Array, points: int) -> Buffers:
        return Buffers(parameters, self.network.sizes, self.network.activations, points, self.network.off)

    def loss(self, errors: Array) -> float:
        """E/N in the user's units, from each output's share of it in scaled units."""
        scale = self.network.output_scaling.scale
        loss = float((errors * scale).dot(scale))
        return loss if loss == loss else np.inf

    def exact_loss(self, parameters: Array, table: Array) -> Generator[None, None, float | None]:
        """The loss on every point, in float64, pausing after each chunk."""
        errors, done = np.zeros(self.network.sizes[-1]), None
        for start in range(0, table.shape[1], self.network.chunk):
            chunk = table[:, start : start + self.network.chunk]
            if done is None or done.batch.shape != chunk.shape:
                done = self.buffers(parameters.astype(float), chunk.shape[1])
            done.batch[:] = chunk
            backprop.forward(done)
            errors += backprop.errors(done) / table.shape[1]
            yield
        return self.loss(errors) if table.size else None


class Evaluator:
    """Measures the live parameters on a table, or on a sample of it. Nothing is computed twice."""

    def __init__(self, problem: Problem, parameters: Array, table: Array, whole: bool = False) -> None:
        network, count = problem.network, table.shape[1]
        most = min(20_000_000 // network.parameters, 250_000 // sum(network.sizes), 10_000)
        # A few confident mistakes make most of the loss on pictures, so a small sample would miss it.
        most *= 3 if problem.raster else 1
        most = max(min(most, 4 * most * network.parameters // parameters.size), 64)
        self.sampled = count > most and not whole
        if self.sampled:
            table = table[:, np.random.default_rng(0).choice(count, most, replace=False)]
        self.points = table.shape[1]
        self.done = problem.buffers(parameters, self.points)
        self.done.batch[:] = table
        self._forward, self._backward = (
            Repeated(f, self.done) for f in (backprop.forward, backprop.backward)
        )
        self.forget()

    def forget(self) -> None:
        """Call this when the parameters have changed."""
        self._errors: Array | None = None
        self._has_gradient = False

    def errors(self) -> Array:
        """Each output's share of E/N, in scaled units."""
        if self._errors is None:
            self._forward()
            self._errors = backprop.errors(self.done) / self.points
        return self._errors

    def gradient(self) -> Array:
        """The gradient of E."""
        if not self._has_gradient:
            self.errors()
            self._backward()
            self._has_gradient = True
        return self.done.gradient

    def gradient_sizes(self) -> list[float]:
        self.gradient()
        return [size / self.points for size in layer_sizes(self.done.dw.values())]
