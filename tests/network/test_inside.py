import re
import unicodedata
from typing import get_args

import numpy as np
import pytest
import ziamath
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.core.working import Algebra, Formatter, Matrix, Result
from playground.data.arrays import from_arrays
from playground.data.features import Feature
from playground.labs.network import edits as inside
from playground.network.explain import order
from playground.network.explain.exercise import exercise, working
from playground.network.explain.order import PassPosition
from playground.network.explain.reasons import reason
from playground.network.explain.traced import TracedPoint
from playground.network.initial import initial_network
from playground.network.settings import Hidden, Layer, NetworkSettings
from playground.network.training.run import Progress, Run
from playground.session import edits

FUNCTIONS = {name: getattr(np, name) for name in ("tanh", "exp", "sin", "cos")} | {"ln": np.log}
FEATURES = (Feature(), Feature(i=1, power=3, centre=0.5), Feature("product", 0, 1), Feature("sin", 0))


def calculator(text):
    """What a student would get from typing in the arithmetic."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: "**" + unicodedata.normalize("NFKC", power[0]), text)
    for sign, python in {"−": "-", "·": "*", "½": "0.5*", "≥": ">=", "[": "float(", "]": ")"}.items():
        text = text.replace(sign, python)
    return eval(text, dict(FUNCTIONS))


def tour_of(hidden="tanh", output="identity", units=3, **settings):
    rng = np.random.default_rng(3)
    x = rng.normal(size=(12, 2)) + np.array([2018, 0])
    classes = output == "softmax"
    data, _ = from_arrays(x, np.arange(12) % 3 if classes else 500 + rng.normal(size=(12, 2)), classes)
    settings = NetworkSettings(
        layers=(Layer(units, hidden),) * 2, output="identity" if classes else output, **settings
    )
    return TracedPoint.of(initial_network(settings, data), data, PassPosition(point=4))


def worked_tour():
    document = inside.worked_example(edits.first_document())
    return TracedPoint.of(document.sheet.start.checkpoint.network, document.data, document.walk)


def sums_in(traced):
    """Each piece of arithmetic in the one-unit form, with the result that is shown for it."""
    for step in order.steps(traced.network):
        for unit in range(min(traced.network.sizes[step.layer], 4)):
            for line in working(traced, step, unit, Formatter(6)):
                results = [part.text for part in line if isinstance(part, Result)]
                if results and not any(isinstance(part, Matrix) for part in line):
                    text = " ".join(part for part in line if isinstance(part, str))
                    yield from ((side, results[0][1:]) for side in re.split("[=←]", text) if side.strip())


@pytest.mark.parametrize(
    "options",
    [{"hidden": name} for name in get_args(Hidden)]
    + [{"output": name} for name in ("tanh", "logistic", "exp", "softmax")]
    + [
        {"features": FEATURES},
        {"off": ((0, 1), (1, 0))},
        {"units": 40},
        {"hidden": "relu", "output": "softmax", "scaling": False},
    ],
    ids=str,
)
def test_a_calculator_gets_every_result_from_the_numbers_shown(options):
    sums = list(sums_in(tour_of(**options)))
    assert len(sums) > 25
    for text, result in sums:
        assert calculator(text) == pytest.approx(calculator(result), rel=2e-4, abs=1e-12), text


def test_the_worked_example_has_its_known_values():
    trace = worked_tour().trace
    assert trace.loss == pytest.approx(2.1362042441, abs=1e-10)
    assert trace.deltas[0] == pytest.approx([-1.1191444580, 0.5840781757], abs=1e-10)


def test_the_exercise_holds_the_whole_pass_in_either_markup():
    for markup in ("markdown", "latex"):
        text = exercise(worked_tour(), markup, 10)
        for value in ("0.761594156", "0.1181022807", "2.136204244", "-0.8818977193", "-2.238288916"):
            assert value in text
        assert text.isascii() or markup == "markdown"
        assert text.count("{") == text.count("}")
        assert text.count(r"\leftarrow") == 5
    assert "shown in part" in exercise(tour_of(units=40), "latex")


def test_the_exercise_and_the_reasons_can_be_typeset():
    traced = tour_of("gelu", "tanh", 1, features=FEATURES[1:3])
    formulas = set(re.findall(r"\$\$\n(.*)\n\$\$", exercise(traced, "markdown")))
    for network in (traced.network, worked_tour().network):
        for step in order.steps(network):
            formulas |= {line[0].latex for line in reason(step, network) if isinstance(line[0], Algebra)}
    assert len(formulas) > 40
    for formula in formulas:
        assert "\\" not in "".join(ziamath.Latex(formula).mathml.itertext()), formula


def test_names_stay_text_in_an_exercise():
    traced = worked_tour()
    data = type(traced.data)(
        traced.data.x, traced.data.y, traced.data.test, (r"\input{a}", "$<b>_"), ("c",), tuple("%&#")
    )
    traced = TracedPoint(traced.network, data, 0)
    assert r"\input{" not in exercise(traced, "latex")
    assert r"\$\<b\>\_" in exercise(traced, "markdown")


def test_a_wide_matrix_keeps_the_chosen_row_in_view():
    for row in range(20):
        grid = Formatter(most=8).column(np.arange(20), row)
        assert len(grid.cells) <= 8
        assert [grid.cells[down][0] for down, _ in grid.lit] == [str(row)]


def test_a_place_that_the_network_lacks_becomes_the_nearest():
    network = worked_tour().network
    walk = order.settled(PassPosition(stage="delta", layer=9, unit=9, source=9), network)
    assert (walk.layer, walk.unit, walk.source) == (2, 2, 1)
    count = len(order.steps(network))
    assert [order.position(order.at_position(walk, network, i), network) for i in range(count)] == [
        *range(count)
    ]


def test_the_network_never_learns_from_a_test_point():
    document = edits.first_document()
    progress = Progress.of(initial_network(document.sheet.network, document.data))
    assert not TracedPoint.of(progress.checkpoint.network, document.data, document.walk).refusal
    with pytest.raises(InputError, match="test point"):
        inside.with_update(document.set("walk.point", int(document.data.test.argmax())), progress)


@pytest.mark.parametrize("size", [1e300, 1e-300])
def test_extreme_unscaled_points_are_written_out_without_a_warning(size):
    data, _ = from_arrays([size, -size], [size, 0])
    settings = NetworkSettings(layers=(Layer(2, "relu"),), scaling=False)
    assert "The update" in exercise(
        TracedPoint.of(initial_network(settings, data), data, PassPosition()), "latex"
    )


def test_a_deep_linear_network_ends_on_the_regression_line():
    document = edits.with_layers(
        edits.with_preset(edits.first_document(), "eight_points"), [Layer(3, "identity")] * 4
    )
    run = Run(
        document.data,
        replace(document.sheet.network, optimizer="sgd", learning_rate=0.02, batch_size=8, epochs=2000),
    )
    while run.status == "ready":
        run.advance(1)
    x = np.array([0.0, 12.0])
    smaller = inside.collapsed(document, run.progress())
    line = inside.with_regression_line(inside.with_regression_line(document))
    assert (smaller.sheet.network.layers, len(line.sheet.pins)) == ((), 1)
    for progress in (run.progress(), smaller.sheet.start, line.sheet.pins[0].progress):
        assert progress.checkpoint.network.predict(x)[:, 0] == pytest.approx(3 / 4 + 7 / 12 * x, abs=1e-6)
