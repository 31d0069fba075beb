import numpy as np

from playground.network.model import Network
from playground.network.training import history
from playground.network.training.history import Checkpoint, History, Recorder


def test_samples_and_moments_are_bounded_and_keep_both_ends():
    recorder, network = Recorder(History(), 1), Network.from_weights([[[1]]], [[0]], ["tanh"])
    for epoch in range(7001):
        recorder.losses.add(epoch, 2 * epoch, 0)
        if epoch == 1500:
            early = recorder.snapshot()
        if not epoch % 10:
            recorder.keep(Checkpoint(network, epoch))
    past = recorder.snapshot()
    assert len(past.epochs) <= history.MOST_SAMPLES
    assert len(past.moments) <= history.MOST_MOMENTS
    assert past.epochs[[0, -1]].tolist() == [past.moments[0].epoch, past.moments[-1].epoch] == [0, 7000]
    assert np.array_equal(past.train, 2 * past.epochs)
    assert np.array_equal(early.epochs, np.arange(1501))


def test_large_moments_are_bounded_by_bytes():
    recorder, network = (
        Recorder(History(), 1),
        Network.from_weights([np.ones((999, 999))], [np.ones(999)], ["tanh"]),
    )
    for epoch in range(50):
        recorder.keep(Checkpoint(network, epoch))
    assert len(recorder.moments) * 8 * network.parameters <= history.MOST_MOMENT_BYTES


def test_one_gesture_leaves_one_mark(monkeypatch):
    times = iter([0, 0.1, 0.2, 0.3, 9])
    monkeypatch.setattr(history, "monotonic", lambda: next(times))
    recorder = Recorder(History(), 1)
    for epoch, text in enumerate(["rate 0.1", "rate 0.25", "points", "points", "points"]):
        recorder.mark(epoch, text)
    assert recorder.marks == ((0, "rate 0.25"), (2, "points"), (4, "points"))


def test_a_short_history_holds_little_more_than_its_samples():
    recorder = Recorder(History(), 3)
    for epoch in range(100):
        recorder.losses.add(epoch, 1.0, 2.0)
    past = recorder.snapshot()
    assert past.epochs.tolist() == [*range(100)] and past.train.base.nbytes <= 3 * (3 * past.train.nbytes)
