"""Handwritten digits: training beside scikit-learn and PyTorch, other people's digits, and the window."""

import os
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
from PIL import Image, ImageOps
from threadpoolctl import threadpool_limits

import playground
from benchmarks.report import Row, report
from playground.data.images import sets
from playground.network.training.api import prepared
from playground.network.training.run import Run

EPOCHS = 8


def _seconds(*works: Callable[[], object]) -> list[float]:
    """The least processor time of each, taking turns so that a busy moment hits them alike."""
    times = np.empty((5, len(works)))
    for turn, k in np.ndindex(times.shape):
        start = process_time()
        works[k]()
        times[turn, k] = process_time() - start
    return times.min(axis=0).tolist()


def _peers() -> Iterator[Row]:
    """The same network, batches, optimiser and penalty. Only ours also shifts the pictures."""
    import torch
    from sklearn.neural_network import MLPClassifier

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    data, settings = prepared(sets.shipped("digits"), epochs=EPOCHS)
    x, labels = data.training.x.astype(np.float32) / 255, data.training.labels
    size, rate = settings.batch_size, settings.learning_rate

    def scikit() -> None:
        options = {"batch_size": size, "learning_rate_init": rate, "alpha": settings.l2 * size}
        MLPClassifier((128, 64), max_iter=EPOCHS, **options).fit(x, labels)

    def pytorch() -> None:
        nn, inputs, targets = torch.nn, torch.from_numpy(x), torch.tensor(labels)
        model = nn.Sequential(
            nn.Linear(784, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 10)
        )
        optimizer = torch.optim.Adam(model.parameters(), rate, weight_decay=settings.l2)
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(x)).split(size):
                optimizer.zero_grad()
                nn.functional.cross_entropy(model(inputs[rows]), targets[rows]).backward()
                optimizer.step()

    own, *peers = _seconds(lambda: Run(data, settings).advance(np.inf), scikit, pytorch)
    detail = f"{EPOCHS} epochs in {own:.2f} s; scikit-learn {peers[0]:.2f} s, PyTorch {peers[1]:.2f} s"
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
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QEventLoop, QTimer

    from playground.labs.images.hand import Hand
    from playground.session import edits
    from playground.ui.app import application, calm_interpreter
    from playground.ui.window import Window

    application()
    window = Window(edits.with_kind(edits.first_document(), "images"))
    window.resize(1366, 768)
    ctx, loop, passed = window.ctx, QEventLoop(), {}

    def wait(seconds: float) -> None:
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    with calm_interpreter():
        window.show()
        wait(1)
        lab, frames, start = window.page.labs.current, ctx.frames, perf_counter()
        ctx.point(hand=Hand((((0.3, 0.2), (0.7, 0.2), (0.45, 0.8)),)))
        ctx.command(ctx.session.play)
        while perf_counter() < start + 8:
            wait(0.05)
            for level in (0.95, 0.97):
                if lab.survey.test.accuracy >= level:
                    passed.setdefault(level, perf_counter() - start)
        rate = (ctx.frames - frames) / (perf_counter() - start)
        window.shut_down()
    detail = f"and 97% after {passed.get(0.97, np.inf):.1f} s"
    yield Row("Digits: from Play to 95% on show", detail, passed.get(0.95, np.inf), 2, " s", at_most=True)
    yield Row("Digits: frames during training", "with a drawing on the pad", rate, 30, "/s")


def measure() -> Iterator[Row]:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        yield from _window()
        yield from _reading()
        yield from _peers()


if __name__ == "__main__":
    report(measure())
