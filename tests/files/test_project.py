import json
import random
from dataclasses import replace as replace_data
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from msgspec.structs import replace

from playground.core import limits
from playground.core.errors import InputError
from playground.data import presets
from playground.data.arrays import from_arrays
from playground.data.dataset import Dataset
from playground.data.features import Feature
from playground.data.kinds import KINDS
from playground.files import project, schema
from playground.files.exports import EXPORTS
from playground.files.model import open_model
from playground.network.settings import Layer
from playground.network.training.run import Run
from playground.regression.solve import solve
from playground.session import edits
from playground.session.document import Document
from playground.session.labs import LABS
from tests.files.work import contents, full_document, small, trained

VERSION_1 = Path(__file__).with_name("version-1.playground")
OPTIMIZERS = ("sgd", "momentum", "rmsprop", "adam", "lm")
numbers = st.floats(allow_nan=False, allow_infinity=False)


def reopened(document):
    return project.decode(project.encode(document))


@st.composite
def datasets(draw):
    rows, inputs = draw(st.integers(0, 6)), draw(st.integers(1, 3))
    classes = tuple(draw(st.lists(st.text(max_size=4), max_size=3, unique=True)))
    targets = 1 if classes else draw(st.integers(1, 2))
    values = st.integers(0, len(classes) - 1) if classes else numbers
    return Dataset(
        draw(arrays(float, (rows, inputs), elements=numbers)),
        draw(arrays(float, (rows, targets), elements=values)),
        draw(arrays(bool, rows)),
        draw(st.tuples(*[st.text(max_size=4)] * inputs)),
        draw(st.tuples(*[st.text(max_size=4)] * targets)),
        classes,
        source=draw(st.text(max_size=9)),
    )


@given(
    datasets(), st.sampled_from(OPTIMIZERS), st.sampled_from(["identity", "tanh", "exp"]), st.integers(0, 9)
)
def test_any_points_and_their_run_come_back_bit_for_bit(data, optimizer, output, updates):
    with np.errstate(all="ignore"):
        document = edits.with_data(edits.first_document(), data)
        document = trained(document, updates, optimizer=optimizer, output=output, batch_size=2)
    assert contents(reopened(document)) == contents(document)


@given(
    st.sampled_from(list(presets.PRESETS)),
    st.sampled_from(OPTIMIZERS),
    st.sampled_from([(), (Layer(3, "relu"), Layer(2)), (Layer(32), Layer(32, "gelu"))]),
    st.sampled_from([0.0, 0.3]),
    st.integers(0, 40),
)
def test_training_goes_on_as_if_it_had_never_stopped(preset, optimizer, layers, dropout, updates):
    updates = updates % 3 if optimizer == "lm" else updates
    settings = {"optimizer": optimizer, "layers": layers, "dropout": dropout, "batch_size": 4, "l2": 1e-4}
    document = trained(small(preset), 0, **settings)
    unbroken = trained(document, updates + 5)
    stopped = trained(document, updates)
    if stopped.sheet.start.status == "ready":
        stopped = trained(reopened(stopped), 5)
    assert contents(stopped.sheet.start) == contents(unbroken.sheet.start)


def test_pins_views_features_and_every_sheet_come_back():
    document = edits.with_features(full_document(), [Feature("sin"), Feature(power=3, centre=0.5)], True)
    document = trained(edits.with_unit_toggled(document, 0, 1), 3)
    document = document.set("view.tab", "compare").set("walk.digits", 7).set("approximation.pieces", 9)
    assert contents(reopened(document)) == contents(document)


def test_the_file_has_a_place_for_every_part_of_a_document():
    parts = {*Document.__struct_fields__, *KINDS} - {"sheets"}
    assert set(schema.Project.__struct_fields__) == {"format", "version", *parts}


def test_a_kind_of_data_that_a_file_lacks_gets_its_first_sheet():
    stored = json.loads(project.encode(full_document().set("kind", "curve")))
    del stored["surface"]
    sheets = project.decode(json.dumps(stored).encode()).sheets
    assert list(sheets) == list(KINDS)
    assert contents(sheets["surface"]) == contents(edits.first_sheet("surface"))


def test_a_pin_keeps_its_number_and_version_1_has_it_in_the_label():
    document = full_document().set("kind", "curve")
    stored = json.loads(project.encode(edits.unpinned(document, document.sheet.pins[0])))
    (pin,) = stored["curve"]["pins"]
    assert pin["number"] == 2 and "label" not in pin
    assert project.decode(json.dumps(stored).encode()).sheet.pins[0].number == 2
    pin["label"] = f"{pin.pop('number') + 3}: a line"
    assert project.decode(json.dumps(stored | {"version": 1}).encode()).sheet.pins[0].number == 5


@given(numbers, numbers, st.sampled_from([1e-30, 0.5, 1e30]))
def test_any_view_that_zooming_reaches_is_accepted(a, b, factor):
    document = edits.with_data(small("line"), from_arrays([a, b], [b, a])[0])
    frame = document.sheet.frame
    frame = frame.zoomed(factor, frame.x[0], frame.y[1]).panned(0.3, -0.3)
    assert reopened(document.set("frame", frame)).sheet.frame == frame


def test_many_points_are_packed_into_strict_json():
    x = np.random.default_rng(0).normal(size=(70_001, 2))
    document = edits.with_data(edits.first_document(), from_arrays(np.asfortranarray(x), x[::-1, 0])[0])
    stored = json.loads(project.encode(document), parse_constant=pytest.fail)
    assert stored["surface"]["points"]["x"]["type"] == "float64"
    assert isinstance(stored["curve"]["points"]["x"], list)
    assert contents(reopened(document)) == contents(document)


def test_a_version_1_file_opens_and_trains_on():
    document = project.load(VERSION_1)
    assert [type(pin.settings).__name__ for pin in document.sheet.pins] == [
        "NetworkSettings",
        "RegressionSettings",
    ]
    now = document.sheet.start.checkpoint
    assert (now.epoch, now.position, now.optimizer.updates) == (1, 8, 5)
    points = document.data.training
    assert np.mean((open_model(document).predict(points.x) - points.y) ** 2) / 2 == pytest.approx(
        now.train_loss
    )
    assert trained(document, 60).sheet.start.checkpoint.train_loss < now.train_loss


def changed(path, value):
    stored = node = json.loads(VERSION_1.read_bytes())
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in steps:
        node = node[step]
    node[last] = value
    return json.dumps(stored).encode()


NAN = {"type": "float64", "base64": "AAAAAAAA+H8="}


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("version", 3, "newer version"),
        ("format", "other", "not a Playground project"),
        ("kind", "cube", "kind"),
        ("lab", "kitchen", "no lab"),
        ("kind", "sounds", "no sheet"),
        ("curve.points.x", [1.0], "1 inputs where 12 belong"),
        ("curve.points.test", NAN, "not finite"),
        ("curve.points.x_names", ["a"] * 1025, "1024"),
        ("curve.points.classes", ["a"], "class that is not listed"),
        ("curve.points.recipe.preset", "hills", "other inputs"),
        ("curve.points.recipe.preset", "nothing", "no preset"),
        ("curve.frame.up", 1, "column that is not there"),
        ("curve.frame.x", [1, 1], "range"),
        ("curve.frame.y", [-1e308, 1e308], "range"),
        ("curve.network.layers", [{"units": 4}], "another network"),
        ("curve.network.layers", [{"units": 257}], "256"),
        ("curve.network.features", [{"i": 1}], "input that is not there"),
        ("curve.run.checkpoint.network.parameters", [0.0], "1 weights where 10 belong"),
        ("curve.run.checkpoint.network.activations", ["tanh", "softmax"], "softmax"),
        ("curve.run.checkpoint.network.input_scaling.scale", [0], "scale is 0"),
        ("curve.run.checkpoint.optimizer.memory", {"type": "float64", "base64": "AAAA"}, "cut short"),
        ("curve.run.history.epochs", [1, 0], "in order"),
        ("curve.pins.0.network", None, "pinned result"),
    ],
)
def test_damage_is_named(path, value, cause):
    with pytest.raises(InputError, match=cause):
        project.decode(changed(path, value))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a Playground project"),
        (b"x,y\n1,2\n", "not a Playground project"),
        (b'{"a":' + b"[" * 100_000, "not a Playground project"),
        (b'{"format":"playground","version":1,"curve":{"poi', "cut short"),
    ],
    ids=["empty", "table", "deep", "cut"],
)
def test_other_files_are_refused_by_name(tmp_path, data, cause):
    (path := tmp_path / "odd.playground").write_bytes(data)
    with pytest.raises(InputError, match=f"odd.playground .*{cause}"):
        project.load(path)


def test_a_project_that_an_editor_saved_again_still_opens(tmp_path):
    text = json.dumps(json.loads(VERSION_1.read_bytes()), indent=2).replace("\n", "\r\n")
    (path := tmp_path / "edited.playground").write_text(text, encoding="utf-8-sig")
    assert contents(project.load(path)) == contents(project.load(VERSION_1))


def test_limits_hold_for_reading_and_for_writing(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "ROWS", 11)
        with pytest.raises(InputError, match="limit is 11"):
            project.load(VERSION_1)
    monkeypatch.setattr(project, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        project.load(VERSION_1)
    with pytest.raises(InputError, match="limit"):
        project.save(full_document(), tmp_path / "large.playground")
    assert not list(tmp_path.iterdir())


def places(node):
    for key, value in node.items() if isinstance(node, dict) else list(enumerate(node))[:2]:
        yield node, key
        if isinstance(value, dict | list):
            yield from places(value)


def use(document):
    """What the window and the commands go on to do."""
    for kind in ("curve", "surface", "classes"):
        opened = document.set("kind", kind)
        for each in (opened, *(edits.restored(opened, pin) for pin in opened.sheet.pins)):
            sheet = each.sheet
            run = Run(sheet.data, sheet.network, sheet.start)
            for moment in sheet.start.history.moments[:1] if sheet.start else ():
                run.advance(np.inf, 2)
                run.rewind(moment)
            run.advance(np.inf, 2)
            run.progress().checkpoint.network.predict(sheet.frame.grid(sheet.data, 3))
            sheet.frame.names(sheet.data)
    for export in EXPORTS.values():
        try:
            assert b"".join(export.content(document))
        except InputError as error:
            assert str(error).endswith(".")


ODD = [
    None,
    True,
    -1,
    0,
    1,
    2,
    7,
    2**53,
    10**30,
    0.5,
    -1e308,
    1e308,
    5e-324,
    "",
    "lm",
    "exp",
    [],
    [0],
    {},
    NAN,
]


@pytest.mark.parametrize("seed", range(4))
def test_fuzzed_files_give_a_usable_document_or_a_message(seed):
    rng, original, outcomes = random.Random(seed), VERSION_1.read_bytes(), set()
    for _ in range(150):
        if rng.random() < 0.25:
            at = rng.randrange(len(original))
            data = (
                original[:at]
                + rng.randbytes(rng.randrange(2))
                + original[at + rng.choice([1, 1, 9, 10**6]) :]
            )
        else:
            stored = json.loads(original)
            node, key = rng.choice(list(places(stored)))
            if rng.random() < 0.15:
                del node[key]
            else:
                node[key] = rng.choice(ODD)
            data = json.dumps(stored).encode()
        try:
            document = project.decode(data)
        except InputError as error:
            assert str(error).startswith("This file ") and len(str(error)) < 400
            outcomes.add("refused")
        else:
            with np.errstate(all="ignore"):
                use(document)
            outcomes.add("opened")
    assert outcomes == {"refused", "opened"}


def test_a_name_that_is_not_unicode_does_not_stop_a_save():
    document = small("line")
    document = document.set("data", replace_data(document.data, source="From caf\udce9.csv."))
    assert reopened(document).data.source == "From caf?.csv."


@pytest.mark.parametrize("lab", LABS)
def test_every_lab_has_a_model_to_export(lab):
    model = open_model(small("line").set("lab", lab))
    assert np.isfinite(model.predict(np.array([[0.5]]))).all()


@pytest.mark.parametrize("value", [np.inf, -np.inf, np.nan, 2.5])
def test_a_pinned_formula_comes_back_whatever_its_values(value):
    document = (
        edits.first_document().set("regression.model", "formula").set("regression.formula", "a*sin(k*x)")
    )
    (pin,) = edits.fit_pinned(document, solve(document.data, document.sheet.regression)).sheet.pins
    pin = replace(pin, curve=replace_data(pin.curve, values=(1.0, value)))
    (back,) = project.decode(project.encode(document.set("pins", (pin,)))).sheet.pins
    np.testing.assert_array_equal(back.curve.values, (1.0, value))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("fix", [("a", np.inf)]),
        ("start", [("a", np.nan)]),
        ("at", [[np.inf]]),
        ("x_for", [np.inf]),
        ("x_range", (0, np.inf)),
    ],
)
def test_a_setting_that_could_not_be_saved_is_refused(name, value):
    with pytest.raises(InputError):
        edits.first_document().set(f"regression.{name}", value)


def test_a_file_that_would_not_open_replaces_nothing(tmp_path):
    project.save(document := edits.first_document(), path := tmp_path / "work.playground")
    before = path.read_bytes()
    with pytest.raises(InputError, match="cannot hold"):
        project.save(document.set("frame.x", (0, np.inf)), path)
    assert path.read_bytes() == before
