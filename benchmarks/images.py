"""Handwritten digits: training beside scikit-learn and PyTorch, other people's digits, and the window."""

import tempfile
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
from PIL import Image, ImageOps
from PySide6.QtCore import QEvent, QPointF
from threadpoolctl import threadpool_limits

import playground
from benchmarks.report import Row, report
from benchmarks.window import opened, spin
from playground.data.images import sets
from playground.network.training.api import set_up
from playground.network.training.run import Run
from playground.ui.app import application, calm_interpreter
from tests.ui.driver import LEFT


def _seconds(*works: Callable[[], object]) -> list[float]:
    """The least processor time of each, taking turns so that a busy moment hits them alike."""
    times = np.empty((3, len(works)))
    for turn, k in np.ndindex(times.shape):
        start = process_time()
        works[k]()
        times[turn, k] = process_time() - start
    return times.min(axis=0).tolist()


def _peers(size: int, epochs: int) -> Iterator[Row]:
    """The same network, batches, optimiser and penalty. Only ours also shifts the pictures."""
    import torch
    from sklearn.neural_network import MLPClassifier

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    data, settings = set_up(sets.shipped("digits"), epochs=epochs, batch_size=size)
    x, labels = data.training.x.astype(np.float32) / 255, data.training.labels
    rate = settings.learning_rate

    def scikit() -> None:
        options = {"batch_size": size, "learning_rate_init": rate, "alpha": settings.l2 * size}
        MLPClassifier((128, 64), max_iter=epochs, n_iter_no_change=epochs, **options).fit(x, labels)

    def pytorch() -> None:
        nn, inputs, targets = torch.nn, torch.from_numpy(x), torch.tensor(labels)
        model = nn.Sequential(
            nn.Linear(784, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 10)
        )
        optimizer = torch.optim.Adam(model.parameters(), rate, weight_decay=settings.l2, fused=True)
        for _ in range(epochs):
            for rows in torch.randperm(len(x)).split(size):
                optimizer.zero_grad()
                nn.functional.cross_entropy(model(inputs[rows]), targets[rows]).backward()
                optimizer.step()

    own, *peers = _seconds(lambda: Run(data, settings).advance(np.inf), scikit, pytorch)
    detail = (
        f"batch {size}, {epochs} epochs: {own:.2f} s; scikit-learn {peers[0]:.2f} s, PyTorch {peers[1]:.2f} s"
    )
    yield Row("Digits: training against the faster peer", detail, min(peers) / own, 2)


def _reading() -> Iterator[Row]:
    result = playground.train(dataset="digits")
    yield Row(
        "Digits: the default run", f"in {result.seconds:.1f} s", 100 * (result.test_score or 0), 97, "%"
    )
    test, rng = result.data.held_out.thinned(500), np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{k}.jpg") for k in range(len(test))]
        for pixels, path in zip(test.x, paths, strict=True):
            page, side = Image.new("L", (320, 240), 255), int(rng.integers(28, 120))
            digit = ImageOps.invert(Image.fromarray(pixels.reshape(28, 28))).resize((side, side))
            page.paste(digit, (int(rng.integers(320 - side)), int(rng.integers(240 - side))))
            page.save(path)
        right = result.predict(paths).argmax(axis=1) == test.labels
    yield Row(
        "Digits: unseen ones as JPEG files", "dark on white, small, off-centre", 100 * right.mean(), 97, "%"
    )


def _window() -> Iterator[Row]:
    application()
    with calm_interpreter(), opened({"kind": "images"}) as (ui, paints):
        pad, passed, delays = ui.lab.pad_card.pad, {}, []
        shown = deque(maxlen=1)
        paints.after = lambda: shown.append(pad.held)
        ui.click("Play")
        start = perf_counter()
        ui.send(pad, QEvent.Type.MouseButtonPress, pad.paper.center(), LEFT, LEFT)
        while (now := perf_counter()) < start + 8:
            before, way = pad.held, QPointF(np.cos(5 * now), np.sin(7 * now))
            ui.send(pad, QEvent.Type.MouseMove, pad.paper.center() + way * 80, held=LEFT)
            while not shown or shown[-1] is before:
                spin(0.001)
            delays.append(1000 * (paints.times[-1] - now))
            for level in (0.95, 0.97):
                if ui.lab.survey.test.accuracy >= level:
                    passed.setdefault(level, perf_counter() - start)
        rate = sum(time > start for time in paints.times) / (perf_counter() - start)
    detail = f"and 97% after {passed.get(0.97, np.inf):.1f} s"
    yield Row("Digits: from Play to 95% on show", detail, passed.get(0.95, np.inf), 2, " s", at_most=True)
    yield Row("Digits: frames during training", "while drawing on the pad", rate, 30, "/s")
    detail = f"95th percentile during training; median {np.median(delays):.0f} ms"
    yield Row("Digits: from a stroke to its reading", detail, np.quantile(delays, 0.95), 33, " ms", True)


def measure() -> Iterator[Row]:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        yield from _window()
        yield from _reading()
        yield from _peers(128, 30)
        yield from _peers(32, 12)


if __name__ == "__main__":
    report(measure())
