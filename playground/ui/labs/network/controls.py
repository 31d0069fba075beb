"""The network lab's side panel."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, islice
from typing import Any, cast, get_args

from PySide6.QtWidgets import QBoxLayout, QPushButton

from playground.core import limits
from playground.core.errors import InputError
from playground.core.numbers import counted, short
from playground.data.dataset import Dataset
from playground.data.features import Feature, plain_features
from playground.labs.network.unit_names import feature_labels
from playground.network.activations import ACTIVATIONS
from playground.network.explain.affine import has_linear_layer
from playground.network.optimizers import OPTIMIZERS
from playground.network.settings import Hidden, Output
from playground.network.training.levenberg import lm_refusal
from playground.session import edits
from playground.session.document import Document
from playground.session.queries import Memo
from playground.session.variation import only_lm
from playground.ui.widgets.basics import button, label, row, tip, tool
from playground.ui.widgets.form import Control, Form
from playground.ui.widgets.inputs import Choice

HIDDEN = [(name, ACTIVATIONS[name].title) for name in get_args(Hidden)]
_UNITS = (*range(1, 13), 16, 24, 32, 48, 64, 128, 256)
_RATES = [float(f"{step}e{power}") for power in range(-5, 1) for step in (1, 2, 3, 5)] + [10.0]
_PENALTIES = [0.0] + [float(f"{step}e{power}") for power in range(-6, 0) for step in (1, 3)] + [1.0]
_L2 = "Penalises the squares of the weights, which keeps them small and the fit smooth."


def _not_for_lm(document: Document) -> str | None:
    if not only_lm(document.sheet):
        return None
    return "Levenberg–Marquardt uses every point and chooses its own step, so this does not apply."


def _own_rates(document: Document) -> str | None:
    if not (document.sheet.sweep and document.sheet.sweep.own_rates):
        return None
    return "Each optimiser runs at a rate that suits it. To choose the rates, vary Rate too, above the runs."


def _no_hidden_layer(document: Document) -> str | None:
    return None if document.sheet.network.layers else "There is no hidden layer."


def _shared_activation(document: Document) -> str | None:
    names = {layer.activation for layer in document.sheet.network.layers}
    return names.pop() if len(names) == 1 else None


def _with_optimizer(document: Document, name: str) -> Document:
    if name == "lm" and (reason := lm_refusal(document.sheet.network, document.data)):
        raise InputError(reason)
    return edits.with_optimizer(document, name)


def fill(form: Form) -> None:
    _shape(form.section("Network"))
    _training(form.section("Training"))
    _inside(form.section("Look inside"))
    _features(form.section("Inputs and output", folded=True))
    layers = _details(form)
    hint = "Logistic, tanh, ReLU and this network's own, each beside its derivative."
    _mode(layers, Control("activations", "Compare activations", hint))


def _details(form: Form) -> Form:
    """Returns the fold of the layers."""
    layers = form.section("Each layer", folded=True)
    for index in range(limits.HIDDEN_LAYERS):
        _one_layer(layers, index)
    _penalties(form.section("Against overfitting", folded=True))
    _start_and_stop(form.section("Start and stop", folded=True))
    return layers


def fill_for_pictures(form: Form) -> None:
    _shape(form.section("Network"))
    training = form.section("Training")
    _training(training)
    hint = "The rate is divided by 1 + decay × epoch, so that the weights settle as training goes on."
    decays = (0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0)
    training.slider(Control("network.decay", "Decay", hint, barred=_not_for_lm), decays)
    training.switch(
        Control(
            "network.shift",
            "Random shifts",
            "Moves each training picture by a pixel or two, anew in every epoch, so that the network "
            "learns shapes and not places.",
            set=_with_shifts,
            barred=_not_for_lm,
            essential=True,
        )
    )
    hint = "Follow the picture in hand forwards, and backwards to its pixels. Then fool the network."
    _mode(form.section("Look inside"), Control("steps", "Step through, and fool it", hint, essential=True))
    _details(form)


def _with_shifts(document: Document, on: bool) -> Document:
    raster = document.data.raster
    return document.set("network.shift", max(raster.usual_shift, 1) if on and raster else 0)


def _widths(document: Document) -> str:
    """From the narrowest layer to the widest."""
    units = [layer.units for layer in document.sheet.network.layers] or [0]
    return "–".join(map(str, sorted({min(units), max(units)})))


def _shape(form: Form) -> None:
    form.slider(
        Control(
            "depth",
            "Layers",
            "The number of hidden layers. With none, the network is a regression.",
            get=lambda d: len(d.sheet.network.layers),
            set=edits.with_depth,
            essential=True,
        ),
        range(limits.HIDDEN_LAYERS + 1),
    )
    form.slider(
        Control(
            "units",
            "Units",
            "Units in every hidden layer. To change just one, point at it in the diagram.",
            get=lambda d: max((layer.units for layer in d.sheet.network.layers), default=0),
            set=lambda d, units: edits.with_every_layer(d, units=units),
            barred=_no_hidden_layer,
            essential=True,
        ),
        _UNITS,
        written=_widths,
    )
    form.choice(
        Control(
            "activation",
            "Activation",
            "The function f that each hidden unit applies to its weighted sum. It lets the network bend.",
            get=_shared_activation,
            set=lambda d, name: edits.with_every_layer(d, activation=name),
            barred=_no_hidden_layer,
            essential=True,
        ),
        HIDDEN,
        otherwise="by layer",
    )
    form.note(
        Control("units", essential=True), lambda d: f"{d.sheet.network.parameters(d.data):,} parameters"
    )


def _training(form: Form) -> None:
    optimizers = form.choice(
        Control(
            "network.optimizer",
            "Optimiser",
            "How gradients become changes to the weights. Choosing one also sets a rate that suits it.",
            set=_with_optimizer,
            essential=True,
        ),
        [(name, optimizer.title) for name, optimizer in OPTIMIZERS.items()],
    )
    ctx = form.ctx
    ctx.bind(lambda: optimizers.bar("lm", lm_refusal(ctx.document.sheet.network, ctx.document.data)))
    form.note(
        Control("network.optimizer", shown=_not_for_lm, essential=True),
        "In Levenberg–Marquardt, regression meets networks: each step solves the normal equations on "
        "backpropagation's Jacobian.",
    )
    form.slider(
        Control(
            "network.learning_rate",
            "Rate",
            "The size of each step. Too small crawls; too large overshoots and diverges.",
            barred=lambda d: _own_rates(d) or _not_for_lm(d),
            essential=True,
        ),
        _RATES,
        written=lambda d: "by run" if _own_rates(d) else short(d.sheet.network.learning_rate, 3),
    )
    form.slider(
        Control(
            "network.batch_size",
            "Batch",
            "Each update uses the mean gradient of this many points.",
            barred=_not_for_lm,
        ),
        (1, 2, 4, 8, 10, 16, 32, 64, 128, 256, 512, 1024, 4096),
    )
    hint = "Start again from other weights (N)."
    dice = tool(ctx, "dice", "New seed", hint, lambda: ctx.edit("seed", edits.reseeded))
    hint = "Fixes the starting weights and the order of the batches. The same seed replays the same run."
    form.number(Control("network.seed", "Seed", hint), dice, whole=True)
    form.slider(Control("network.l2", "L2 penalty", _L2, shown=_l2_in_front), _PENALTIES, written=_l2_text)
    form.switch(
        Control(
            "restraint",
            "Restrain by validation",
            "Chooses L2 and the last epoch by trying them on rows that the network is not fitted to. "
            "Switch it off to watch the network overfit.",
            get=lambda d: d.sheet.is_restrained,
            set=edits.with_restraint,
            shown=lambda d: d.sheet.can_validate,
            essential=True,
        )
    )


def _l2_text(document: Document) -> str:
    """The penalty that came with Levenberg–Marquardt is not given to the optimisers that are tried for it."""
    sheet = document.sheet
    return "by run" if sheet.lent_l2 and not only_lm(sheet) else short(sheet.network.l2, 3)


def _l2_in_front(document: Document) -> bool:
    """A penalty that the user did not set should not hide in a fold."""
    return (
        document.sheet.network.optimizer == "lm" or document.sheet.can_validate or bool(document.data.raster)
    )


def _inside(form: Form) -> None:
    hint = "Pause, and follow one point forwards and backwards through the network, with every number."
    steps = Control("steps", "Step through backpropagation", hint, essential=True)
    hint = "The loss over two weights, or over the plane of this run, with the optimisers racing across it."
    landscape = Control("landscape", "Loss landscape", hint, essential=True)
    # Each is a row of the form, so that a lesson can offer either, but they are laid side by side.
    chips = _mode(form, steps, "Step through"), _mode(form, landscape, "Landscape")
    cast(QBoxLayout, form.layout()).addLayout(row(*chips, gap=4))
    hint = "Layers with the identity as activation multiply out into one. See the matrices that show it."
    _mode(form, Control("collapse", "Collapse linear layers", hint, shown=_can_collapse, essential=True))


def _can_collapse(document: Document) -> bool:
    return has_linear_layer(document.sheet.network) or document.view.mode == "collapse"


def _not_for_many(document: Document) -> str | None:
    return "Click one of the runs, to look inside it." if document.sheet.sweep else None


def _mode(form: Form, control: Control, brief: str = "") -> QPushButton:
    ctx, name = form.ctx, control.name

    def toggle() -> None:
        ctx.set("view.mode", "" if ctx.document.view.mode == name else name)

    switch = button(ctx, control.text, control.hint, toggle, role="chip")
    switch.setCheckable(True)
    switch.setText(brief or control.text)
    control = replace(control, barred=_not_for_many)
    return form.add(control, switch, lambda document: switch.setChecked(document.view.mode == name))


_GROUPS = {"x": "x", "x²": "square", "x₁x₂": "product", "sin": "sin", "cos": "cos"}


def _group_of(feature: Feature) -> str:
    if feature.form == "power":
        return "" if feature.centre else {1: "x", 2: "square"}.get(feature.power, "")
    return "x" if feature.form == "base" else feature.form


def _members(group: str, data: Dataset) -> Iterator[Feature]:
    """One at a time, since the products of a thousand inputs are half a million."""
    numbers = [i for i in data.input_columns.values() if isinstance(i, int)]
    if group == "x":
        return iter(plain_features(data))
    if group == "product":
        owners = {i: each for each in data.categories for i in range(data.inputs)[each.inputs]}
        pairs = combinations(range(data.inputs), 2)
        return (Feature("product", i, j) for i, j in pairs if owners.get(i, i) != owners.get(j, j))
    return (Feature(i=i, power=2) if group == "square" else Feature(cast(Any, group), i) for i in numbers)


def _used(document: Document) -> set[str]:
    return set(map(_group_of, document.sheet.network.features_for(document.data)))


def _toggled(document: Document, group: str) -> Document:
    features = list(islice(_members(group, document.data), limits.FEATURES + 1))
    return edits.with_features(document, features, group not in _used(document))


def _features(form: Form) -> None:
    ctx, shown = form.ctx, Memo()
    chips = {
        group: button(ctx, text, "", partial(ctx.edit, "features", _toggled, group), role="chip")
        for text, group in _GROUPS.items()
    }

    def refresh(document: Document) -> None:
        data, used = document.data, _used(document)
        changed = shown.changed(data.x_names)
        for group, chip in chips.items():
            chip.setCheckable(True)
            chip.setChecked(group in used)
            if changed:
                features = list(islice(_members(group, data), limits.FEATURES + 1))
                names = ", ".join(feature_labels(features[:4], data)) + ", …" * (len(features) > 4)
                chip.setVisible(bool(features))
                chip.setEnabled(len(features) <= limits.FEATURES)
                too_many = f"There would be more than the limit of {limits.FEATURES:,} features."
                tip(chip, f"Feed the network {names}" if len(features) <= limits.FEATURES else too_many)

    form.note(Control("network.features"), "Features fed to the network")
    form.line(Control("network.features"), *chips.values(), refresh=refresh)
    form.choice(
        Control(
            "network.output",
            "Output",
            "The output unit's activation. Targets are scaled into the range of a bounded one.",
            get=lambda d: None if d.data.classes else d.sheet.network.output,
            set=lambda d, name: d.set("network.output_factor", None).set("network.output", name),
            barred=lambda d: "Classes always get softmax with cross-entropy." if d.data.classes else None,
        ),
        [(name, ACTIVATIONS[name].title) for name in get_args(Output)],
        otherwise="softmax",
    )
    form.switch(
        Control(
            "network.scaling",
            "Standardise the data",
            "Gives inputs mean 0 and spread 1, judged on the training points. Targets get the same for an "
            "identity output, −0.8 to 0.8 for tanh, 0.1 to 0.9 for logistic, and are only divided for "
            "exponential. Results are always shown in your units.",
        )
    )


def _one_layer(form: Form, index: int) -> None:
    ctx, name = form.ctx, f"Hidden layer {index + 1}"
    activation = Choice(
        f"{name} activation",
        lambda chosen: ctx.edit("activation", lambda d: edits.with_layer(d, index, activation=chosen)),
    )
    units = label()

    def refresh(document: Document) -> None:
        layer = document.sheet.network.layers[index]
        activation.put(HIDDEN, layer.activation)
        units.setText(f"{index + 1}.  {counted(layer.units, 'unit')}")

    units.setMinimumWidth(ctx.theme.px(92))
    control = Control("layers", hint=name, shown=lambda d: index < len(d.sheet.network.layers))
    form.line(control, units, (activation, 1), refresh=refresh)


def _penalties(form: Form) -> None:
    form.slider(Control("network.l2", "L2 penalty", _L2, shown=lambda d: not _l2_in_front(d)), _PENALTIES)
    hint = "Penalises the sizes of the weights, which drives many of them to zero."
    form.slider(Control("network.l1", "L1 penalty", hint, barred=_not_for_lm), _PENALTIES)
    hint = "The share of hidden units left out at random in each update."
    dropout = Control("network.dropout", "Dropout", hint, barred=_not_for_lm)
    form.slider(dropout, [step / 20 for step in range(17)], percent=True)


def _start_and_stop(form: Form) -> None:
    form.choice(
        Control(
            "network.init",
            "Weights",
            "How the weights start; Automatic suits the activation. All zeros keeps a layer's units alike.",
        ),
        [("auto", "Automatic"), ("xavier", "Xavier"), ("he", "He"), ("zeros", "All zeros")],
    )
    form.slider(
        Control(
            "network.init_scale",
            "Scale",
            "Multiplies the starting weights. Large ones saturate units; tiny ones starve deep layers.",
            barred=lambda d: "Zeros have no scale." if d.sheet.network.init == "zeros" else None,
        ),
        (0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 30.0),
    )
    form.number(
        Control("network.epochs", "Stop at", "The epoch at which to pause."), whole=True, blank="no epoch"
    )
    form.switch(
        Control(
            "network.stop_on_convergence",
            "Stop on convergence",
            "Pause when the training loss has stopped falling.",
            barred=lambda d: _not_for_lm(d) and "Levenberg–Marquardt always rests once it has converged.",
        )
    )
