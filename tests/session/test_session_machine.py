"""Any order of edits, training, undo and reopening keeps the session's promises."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from msgspec.structs import replace

from playground.files import project
from playground.network.training.run import Run
from playground.session import edits
from playground.session.session import Session
from tests.session.waiting import rest, train


def moved(document, row, by):
    data = document.data
    row %= len(data)
    return document.set("data", data.moved(row, data.x[row] + by, data.y[row]))


def added(document, place, test):
    data = document.data
    return document.set("data", data.added(np.full((1, data.inputs), place), np.zeros((1, 1)), test))


def without(document, row):
    return document.set("data", document.data.rows(np.arange(len(document.data)) != row))


def restored(document, place):
    pins = document.sheet.pins
    return edits.restored(document, pins[place % len(pins)]) if pins else document


def call(function, *arguments):
    return st.tuples(st.just(function), *arguments)


def setting(path, *values):
    return call(
        lambda document, path, value: document.set(path, value), st.just(path), st.sampled_from(values)
    )


EDITS = st.one_of(
    call(edits.with_test_share, st.sampled_from([0, 0.25, 0.5])),
    call(edits.with_test_share, st.sampled_from([0, 0.1])),
    call(moved, st.integers(0, 50), st.sampled_from([0.5, 40])),
    call(added, st.sampled_from([-1.0, 0.3, 7.0]), st.booleans()),
    call(without, st.integers(0, 10)),
    call(edits.with_recipe, st.just("noise"), st.sampled_from([0.05, 0.3])),
    call(edits.with_recipe, st.just("count"), st.sampled_from([30, 60])),
    call(edits.with_optimizer, st.sampled_from(["sgd", "adam", "lm"])),
    call(edits.with_depth, st.integers(0, 2)),
    call(restored, st.integers(0, 5)),
    setting("network.l2", 0, 3e-4, 0.01),
    setting("network.seed", 0, 1),
    setting("kind", "curve", "classes"),
)


def later(document):
    """The weights after two more epochs."""
    sheet = document.sheet
    run = Run(sheet.data, sheet.network, sheet.start)
    run.advance(np.inf, 2 * run.batches_per_epoch)
    return run.network().predict(sheet.data.x)


class Work(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.session = Session(edits.first_document())
        # Kept apart from the product's own books: the points behind each set of weights ever reached.
        self.fitted = {}

    def teardown(self):
        self.session.close()

    def now(self):
        self.session.edit(replace(self.session.document, lab="network"), "")
        return rest(self.session)

    def key(self):
        # The deeper biases survive any rescaling of the first and the last layer's weights.
        now = self.now()
        if not now.epoch or len(now.network.biases) < 3:
            return None
        return now.network.biases[1].tobytes()

    @rule(epochs=st.integers(1, 3))
    def trains(self, epochs):
        before = self.fitted.get(self.key(), set())
        train(self.session, epochs)
        if key := self.key():
            self.fitted[key] = before | set(self.session.document.data.training.ids.tolist())

    @rule(edit=EDITS, lab=st.sampled_from(["network", "regression"]))
    def edits(self, edit, lab):
        self.session.edit(replace(self.session.document, lab=lab), "")
        self.session.edit(edit[0](self.session.document, *edit[1:]), "edit")
        self.same_when_reopened()

    @rule(edit=EDITS)
    def undo_gives_back_the_weights(self, edit):
        before, steps = self.now(), len(self.session.done)
        x = self.session.document.data.x
        self.session.edit(edit[0](self.session.document, *edit[1:]), "edit")
        self.now()
        if len(self.session.done) > steps:
            self.session.undo()
        after = self.now()
        assert after.epoch == before.epoch
        np.testing.assert_allclose(after.network.predict(x), before.network.predict(x), atol=1e-9)

    @rule(back=st.booleans())
    def undoes_or_redoes(self, back):
        self.session.undo() if back else self.session.redo()

    @precondition(lambda self: len(self.session.document.sheet.pins) < 6)
    @rule()
    def pins(self):
        self.now()
        document = self.session.document
        self.session.edit(edits.pinned(document, document.sheet.network, self.session.run.progress), "pin")

    @rule()
    def reopens(self):
        self.now()
        self.session.open(project.decode(project.encode(self.session.recorded())))

    def same_when_reopened(self):
        rest(self.session)
        saved = project.decode(project.encode(self.session.recorded()))
        self.now()
        np.testing.assert_allclose(later(saved), later(self.session.recorded()), atol=1e-9)

    @invariant()
    def no_fitted_row_is_a_test_row(self):
        fitted = self.fitted.get(self.key(), set())
        assert fitted.isdisjoint(self.session.document.data.held_out.ids.tolist())


TestWork = Work.TestCase
TestWork.settings = settings(
    max_examples=40, stateful_step_count=25, deadline=None, derandomize=True, database=None
)
