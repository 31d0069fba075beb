"""How a network reads all the pictures. No Qt here: the worker calls these."""

from typing import NamedTuple

import numpy as np

from playground.core.numbers import percent, short
from playground.data import metrics
from playground.data.dataset import Array, Dataset
from playground.network.model import Network
from playground.network.training.history import Checkpoint
from playground.network.training.restraint import verdict
from playground.scene.marks import Dots, Label, Mark
from playground.scene.theme import CLASS_SHAPES, Theme

_CHUNK = 250
_PULL = 5.0


class Read(NamedTuple):
    """Some pictures and their probabilities."""

    data: Dataset
    chances: Array
    # How many there are, of which these may be a sample.
    total: int

    @property
    def accuracy(self) -> float | None:
        return metrics.accuracy(self.data.labels, self.chances)

    @property
    def loss(self) -> float | None:
        # In float32, a smaller probability has become 0.
        return metrics.loss(self.data.d, self.chances.clip(1e-45), True)

    @property
    def confusion(self) -> Array:
        return metrics.confusion(self.data.labels, self.chances, self.data.outputs)

    def worst_first(self, cell: tuple[int, int] | None = None) -> Array:
        """Rows from the surest mistake to the surest success, or only those of one label and reading."""
        labels, readings = self.data.labels, self.chances.argmax(axis=1)
        rows = np.lexsort([self.chances[np.arange(len(labels)), labels], labels == readings])
        return rows if cell is None else rows[(labels[rows] == cell[0]) & (readings[rows] == cell[1])]


class Survey(NamedTuple):
    data: Dataset
    train: Read
    test: Read
    figures: list[tuple[str, ...]]
    verdict: str


def _read(network: Network, data: Dataset, most: int) -> Read:
    some = data.thinned(most)
    parts = [network.layer_outputs(some.x[k : k + _CHUNK])[1][-1].T for k in range(0, len(some), _CHUNK)]
    return Read(some, np.concatenate([np.zeros((0, data.outputs)), *parts]), len(data))


def survey(now: Checkpoint, data: Dataset, fine: bool) -> Survey:
    """During training, on a sample of the training pictures."""
    train = _read(now.network, data.training, 14_000 if fine else 500)
    test = _read(now.network, data.held_out, 14_000 if fine else 2_000)
    sampled = len(train.data) + len(test.data) < len(data)
    figures: list[tuple[str, ...]] = [
        ("Result ≈" if sampled else "Result", "train", "test"),
        ("Loss", *(short(each.loss, 3, steady=True) for each in (train, test))),
        ("Accuracy", percent(train.accuracy), percent(test.accuracy)),
    ]
    figures = figures if data.test_count else [row[:2] for row in figures]
    return Survey(data, train, test, figures, verdict(train.accuracy, test.accuracy, data, now.epoch))


@np.errstate(all="ignore")
def hidden_space(network: Network, data: Dataset, layer: int, theme: Theme) -> tuple[list[Mark], float]:
    """Pictures pulled towards the classes, which stand round a circle, by a linear reading of a layer.

    It is fitted to training pictures and shows test ones. Layer 0 is the pixels. Also gives the axes' reach.
    """
    fit, shown = data.training.thinned(800), (data.held_out if data.test_count >= 50 else data).thinned(500)
    if len(fit) < 2:
        return [], 1.5
    known, z = (network.layer_outputs(each.x)[1][layer].T.astype(float) for each in (fit, shown))
    # Bold and faint pictures of one class differ in the length of z, and not in its direction.
    known, z = (each / np.linalg.norm(each, axis=1, keepdims=True).clip(1e-30) for each in (known, z))
    known, z = known - known.mean(axis=0), z - known.mean(axis=0)
    if not 0 < (spread := np.square(known).sum()) < np.inf:
        return [], 1.5
    angles = 2 * np.pi * np.arange(fit.outputs) / fit.outputs
    places, wanted = np.column_stack([np.cos(angles), np.sin(angles)]), np.eye(fit.outputs)[fit.labels]
    # A light ridge, since there may be more units than pictures.
    gram = known.T @ known + 2e-4 * spread * np.eye(known.shape[1])
    scores = z @ np.linalg.solve(gram, known.T @ wanted) + wanted.mean(axis=0)
    if fit.outputs == 2:
        # Two classes need only one axis. The other shows how strongly the layer answers.
        x, y = scores @ places[:, 0], 0.35 * z.sum(axis=1) / (known.sum(axis=1).std() or 1)
    else:
        # No flat view keeps ten classes apart, so the higher scores pull harder.
        pulls = np.exp(_PULL * (scores - scores.max(axis=1, keepdims=True)))
        x, y = (pulls @ places / pulls.sum(axis=1, keepdims=True)).T
    reach = max(float(np.ceil(4.2 * np.abs([x, y]).max())) / 4, 1.5) if fit.outputs == 2 else 1.25
    dots: list[Mark] = []
    names: list[Mark] = []
    for k in np.unique(shown.labels):
        own = shown.labels == k
        dots.append(Dots(x[own], y[own], theme.classes[k], 6, CLASS_SHAPES[k]))
        across, up = (places[k] * (reach if fit.outputs == 2 else 1)).tolist()
        names.append(
            Label(across, up, shown.classes[k], theme.classes[k], (round(places[k, 0]), round(places[k, 1])))
        )
    return dots + names, reach
