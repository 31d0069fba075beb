import gc
import threading
import tracemalloc

import numpy as np
import pytest
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.data.frame import Frame, span_of
from playground.lessons.actions import perform
from playground.network.training.run import Run
from playground.session import budget, columns, edits, session
from playground.session.document import effect
from playground.session.phrases import differences
from playground.session.queries import Query
from playground.session.runs import RunHandle
from tests.session.waiting import rest


@pytest.fixture
def work():
    opened = session.Session(edits.first_document())
    yield opened
    opened.close()


@pytest.mark.parametrize(
    ("path", "value", "wanted"),
    [
        ("view.pace", 2, "view"),
        ("lab", "regression", "view"),
        ("frame.x", (0.0, 1.0), "view"),
        ("network.learning_rate", 0.5, "live"),
        ("network.l2", 0.5, "live"),
        ("regression.degree", 2, "live"),
        ("network.seed", 9, "restart"),
        ("network.scaling", False, "restart"),
        ("kind", "classes", "restart"),
    ],
)
def test_each_change_has_its_effect(path, value, wanted):
    document = edits.first_document()
    assert effect(document, document.set(path, value)) == wanted


def test_a_setting_out_of_range_is_refused():
    with pytest.raises(InputError, match="dropout"):
        edits.first_document().set("network.dropout", 2)


def test_a_burst_of_edits_ends_on_the_last_one(work):
    for name in ("spirals", "line", "blobs", "hills") * 5:
        work.edit(edits.with_preset(work.document, name), "preset")
        work.edit(work.document.set("network.learning_rate", 0.02), "rate")
    work.step()
    now = rest(work)
    assert (now.epoch, now.network.inputs, now.network.sizes[-1]) == (1, 2, 1)


def test_borrowing_gives_back_the_work_its_weights_and_its_undo(work):
    work.edit(edits.with_preset(work.document, "bump"), "preset")
    work.step()
    weights, data = rest(work).network.flat(), work.document.data
    for name in ("xor", "plane"):
        work.borrow(edits.with_preset(edits.first_document(), name))
        assert not work.done and work.own_work().data is data
    work.give_back()
    np.testing.assert_array_equal(rest(work).network.flat(), weights)
    assert [step.label for step in work.done] == ["preset"]


def test_undo_holds_a_bounded_number_of_bytes(work, monkeypatch):
    monkeypatch.setattr(session, "UNDO_BYTES", 10 * 2 * 80 * 16)
    for step in range(30):
        work.edit(work.document.set("data", work.document.data.moved(0, step, 0)), "move")
    # The latest was counted while its points were still the open ones.
    assert work.document.data.test_count and len(work.done) == 1 + 10


def test_a_shelf_keeps_all_work_and_the_latest_undo_histories(monkeypatch):
    monkeypatch.setattr(budget, "SHELF_BYTES", 3 * 2 * 80 * 16)
    shelf, start = budget.Shelf(), edits.first_document()
    for key in (*range(8), 1):
        before, after = (start.set("data", start.data.moved(0, key, y)) for y in (0, 1))
        shelf.put(key, budget.Work(after, [budget.UndoStep("move", before)], []))
    assert len(shelf) == 8 and [key for key, each in shelf.items() if each.done] == [6, 7, 1]


def test_a_tally_counts_other_sheets_and_the_columns_of_a_table():
    start = edits.first_document()
    table = columns.with_column(start, "u = x^2")
    assert budget.Tally([start]).more([edits.with_kind(table, "classes")]) == 3 * 80 * 8


def test_undo_counts_all_that_the_timelines_of_sweeps_take(work, monkeypatch):
    monkeypatch.setattr(session, "UNDO_BYTES", 1_000_000)
    sweep = {"vary": [["network.seed", [0, 1, 2, 3]]], "train": 20}
    perform(work.document, sweep)
    tracemalloc.start()
    for _ in range(12):
        work.done.append(session.UndoStep("sweep", perform(work.document, sweep)))
        work._trim()
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 700_000 < held < 1_300_000


def test_only_the_latest_question_is_answered_and_refusals_are_words(work):
    answers, refusals, gate = [], [], threading.Event()
    query = Query(work.dispatcher, answers.append, refusals.append)
    work.worker.post(gate.wait)
    for number in range(5):
        query.ask(abs, -number)
    gate.set()
    rest(work)
    query.ask(edits.with_depth, work.document, 99)
    rest(work)
    assert answers == [4] and "limit is 12" in refusals[0]


def test_an_error_on_the_worker_reaches_the_asker_and_the_worker_lives_on(work):
    Query(work.dispatcher, print).ask(divmod, 1, 0)
    with pytest.raises(ZeroDivisionError):
        rest(work)
    work.step()
    assert rest(work).epoch == 1


@pytest.mark.parametrize("values", [[], [0.0], [5e-324], [1e308, -1e308], [1e16, 1e16 + 2], [3.0, 3.0]])
def test_every_range_can_be_shown_zoomed_and_panned(values):
    frame = Frame(x=span_of(np.array(values)))
    for factor in (1e-30, 1e30, 1e300):
        frame = frame.zoomed(factor, frame.x[0], 0).panned(5, -5)
        assert all(0 < high - low < np.inf for low, high in (frame.x, frame.y))


def test_pins_are_described_by_what_differs():
    document = edits.first_document()
    settings = [
        document.sheet.network,
        document.set("network.l2", 0.1).sheet.network,
        document.sheet.regression,
    ]
    assert differences([(each, None) for each in settings]) == [
        "network 6-4, L2 0",
        "network 6-4, L2 0.1",
        "degree 7",
    ]


def test_several_runs_train_at_once_and_each_keeps_to_its_own_points(work):
    other = work.document.sheets["classes"]
    run, settings = RunHandle(work.worker), replace(other.network, epochs=20)
    run.follow(replace(other, network=settings))
    run.play()
    work.step()
    assert rest(work).epoch == 1
    while run.poll(wait=True) or run.ahead:
        pass
    alone = Run(other.data, settings)
    alone.advance(np.inf)
    assert run.progress.data is other.data and not run.playing
    np.testing.assert_array_equal(run.progress.checkpoint.network.flat(), alone.network().flat())
