"""A model as a short NumPy script or PyTorch module that stands on its own."""

import textwrap
from collections.abc import Mapping

import numpy as np

from playground.core.notation import Python
from playground.data.dataset import Array
from playground.data.features import raw_features
from playground.data.formula.writing import write
from playground.data.origins import date_origins, written
from playground.files.model import Model
from playground.network.activations import ACTIVATIONS
from playground.network.model import Network
from playground.regression.fit import Fit
from playground.regression.models.formula import FormulaFunction

INDENT = " " * 4


def _as_rows(model: Model) -> list[str]:
    reshape = "z = z.reshape(-1, len(INPUTS))"
    return [reshape] if model.data.raster else ["if z.ndim < 2:", INDENT + reshape]


def numpy_script(model: Model) -> str:
    if formula := _formula(model, "np", "P"):
        body = ["z = np.asarray(x, dtype=float)", *_as_rows(model), f"y = {formula[0]}"]
        return _blocks(
            _opening(model, "import numpy as np"),
            _function("def predict(x):", _promise(model), [*body, "return y + np.zeros((len(z), 1))"]),
            f"PARAMETERS = {list(formula[1])!r}\nP = np.array({_row(np.array([*formula[1].values()]))})",
        )
    network = _network(model)
    constants = {**_scalings(network), **_parameters(network)}
    used = [name for name in dict.fromkeys(network.activations) if name != "identity"]
    body = ["z = np.asarray(x, dtype=float)", *_as_rows(model), *_preparation(network, "np", "")]
    for layer, name in enumerate(network.activations, 1):
        u = f"z @ W{layer}.T + B{layer}"
        body.append(f"z = {u}" if name == "identity" else f"z = {name}({u})")
    return _blocks(
        _opening(model, "import numpy as np"),
        *(f"def {name}(u):\n    return {ACTIVATIONS[name].numpy}" for name in used),
        _function("def predict(x):", _promise(model), [*body, f"return {_output(network, 'z', '')}"]),
        _numbers(constants, "np.array({})", network),
    )


def pytorch_script(model: Model) -> str:
    if formula := _formula(model, "torch", "self.p"):
        values = f"torch.tensor({_row(np.array([*formula[1].values()]))}, dtype=torch.float64)"
        return _module(
            model,
            ["super().__init__()", "self.p = nn.Parameter(P.clone())"],
            [f"y = {formula[0]}", "return y + torch.zeros_like(z[:, :1])"],
            f"PARAMETERS = {list(formula[1])!r}\nP = {values}",
        )
    network = _network(model)
    scalings = _scalings(network)
    layers: list[str] = []
    linear = []
    # The layers that PyTorch does not have.
    own = {name: code for name in network.activations if "(u" in (code := ACTIVATIONS[name].torch)}
    for weights, name in zip(network.weights, network.activations, strict=True):
        linear.append(len(layers))
        layers.append(f"nn.Linear({weights.shape[1]}, {len(weights)}, dtype=torch.float64),")
        if layer_code := ACTIVATIONS[name].torch:
            layers.append(f"{name.title()}()," if name in own else f"{layer_code},")
    building = [
        "super().__init__()",
        "self.layers = nn.Sequential(",
        *(INDENT + layer for layer in layers),
        ")",
        *(f'self.register_buffer("{name.lower()}", {name}.clone())' for name in scalings),
        "with torch.no_grad():",
    ]
    for layer, place in enumerate(linear, 1):
        building.append(f"    self.layers[{place}].weight.copy_(W{layer})")
        building.append(f"    self.layers[{place}].bias.copy_(B{layer})")
    forward = [
        *_preparation(network, "torch", "self."),
        f"return {_output(network, 'self.layers(z)', 'self.')}",
    ]
    numbers = _numbers({**scalings, **_parameters(network)}, "torch.tensor({}, dtype=torch.float64)", network)
    return _module(model, building, forward, numbers, own)


def _module(
    model: Model, building: list[str], forward: list[str], numbers: str, own: Mapping[str, str] = {}
) -> str:
    classes = bool(model.data.classes)
    gives = "the logits that nn.CrossEntropyLoss takes" if classes else "the outputs, in the data's units"
    methods = (
        _function("def __init__(self):", "", building),
        _function("def forward(self, z):", f"From one row of inputs per point to {gives}.", forward),
    )
    predicting = [
        "z = torch.as_tensor(x, dtype=torch.float64)",
        *_as_rows(model),
        "with torch.no_grad():",
        f"    return model(z){'.softmax(dim=1)' if classes else ''}",
    ]
    return _blocks(
        _opening(model, "import torch\nfrom torch import nn"),
        *(
            f"class {name.title()}(nn.Module):\n    def forward(self, u):\n        return {body}"
            for name, body in own.items()
        ),
        "class Model(nn.Module):\n" + textwrap.indent("\n\n".join(methods), INDENT),
        _function("def predict(x):", _promise(model), predicting),
        numbers,
        "# To train it further, hand model.parameters() to an optimiser of torch.optim.\nmodel = Model()",
    )


def _formula(model: Model, library: str, vector: str) -> tuple[str, dict[str, float]] | None:
    """The code of a typed formula, and its free parameters. No name of the user's gets into the code."""
    fit = model.function
    if not isinstance(fit, Fit) or not isinstance(fit.function, FormulaFunction):
        return None
    form, inputs = fit.function.form, fit.function.typed.inputs
    names = {name: f"{vector}[{k}]" for k, name in enumerate(form.free)}
    names |= {name: f"z[:, {k}:{k + 1}]" for k, name in enumerate(inputs)}
    return write(form.tree, Python(library), names), {name: fit.values[name] for name in form.free}


def _network(model: Model) -> Network:
    return model.function.to_network() if isinstance(model.function, Fit) else model.function


def _opening(model: Model, imports: str) -> str:
    """Names come from users' files, so they appear only as string literals."""
    data = model.data
    names: dict[str, object] = {"INPUTS": list(data.x_names)}
    names["CLASSES" if data.classes else "OUTPUTS"] = list(data.classes or model.targets)
    if data.raster:
        names |= {"HEIGHT, WIDTH": data.raster.shape, "PAPER, INK": (data.raster.paper, data.raster.ink)}
    if isinstance(model.function, Fit):
        names["EQUATION"] = model.function.equation
    if origins := date_origins(data):
        names["DAYS_SINCE"] = {name: written(origin) for name, origin in origins.items()}
    lines = "\n".join(f"{name} = {value!r}" for name, value in names.items())
    return f'"""{model.description}. Exported from Playground."""\n\n{imports}\n\n{lines}'


def _promise(model: Model) -> str:
    if model.data.raster:
        return (
            "Takes centred pictures, from PAPER to INK, and gives each a row of the probabilities of CLASSES."
        )
    gives = "the probabilities of CLASSES" if model.data.classes else "OUTPUTS"
    return f"Takes a row of INPUTS for each point, and gives a row of {gives}."


def _blocks(*blocks: str) -> str:
    return "\n\n\n".join(blocks) + "\n"


def _function(head: str, docstring: str, body: list[str]) -> str:
    return f"\n{INDENT}".join([head, *([f'"""{docstring}"""'] if docstring else []), *body])


def _scalings(network: Network) -> dict[str, Array]:
    constants: dict[str, Array] = {}
    for side, scaling in (("X", network.input_scaling), ("Y", network.output_scaling)):
        if scaling.changes_values:
            constants |= {f"{side}_SHIFT": scaling.shift, f"{side}_SCALE": scaling.scale}
    return constants


def _parameters(network: Network) -> dict[str, Array]:
    constants: dict[str, Array] = {}
    for layer, (weights, biases) in enumerate(zip(network.weights, network.biases, strict=True)):
        weights = weights.copy()
        weights[:, [unit for hidden, unit in network.off if hidden == layer - 1]] = 0
        constants |= {f"W{layer + 1}": weights, f"B{layer + 1}": biases}
    return constants


def _named(name: str, owner: str) -> str:
    return owner + name.lower() if owner else name


def _preparation(network: Network, library: str, owner: str) -> list[str]:
    """Lines that turn the inputs in z into what the first layer takes."""
    lines = []
    if network.features != raw_features(network.inputs):
        columns = [f"z[:, {i}]" for i in range(network.inputs)]
        features = [f"    {feature.label(columns, Python(library))}," for feature in network.features]
        lines += [f"z = {library}.column_stack([", *features, "])"]
    if network.input_scaling.changes_values:
        lines.append(f"z = (z - {_named('X_SHIFT', owner)}) / {_named('X_SCALE', owner)}")
    return lines


def _output(network: Network, value: str, owner: str) -> str:
    if not network.output_scaling.changes_values:
        return value
    return f"{_named('Y_SHIFT', owner)} + {_named('Y_SCALE', owner)} * {value}"


def _numbers(constants: dict[str, Array], form: str, network: Network) -> str:
    lines = ["# W[j, i] is the weight from unit i to unit j of the next layer, and B[j] is that unit's bias."]
    if network.off:
        lines.append("# The weights that leave a switched-off unit are 0.")
    for name, values in constants.items():
        rows = [_row(row) for row in np.atleast_2d(values)]
        text = rows[0] if values.ndim == 1 else "".join(["[\n", *(f"    {row},\n" for row in rows), "]"])
        lines.append(f"{name} = {form.format(text)}")
    return "\n".join(lines)


def _row(values: Array) -> str:
    numbers = (repr(v) if abs(v) < np.inf else f'float("{v}")' for v in values.tolist())
    return f"[{', '.join(numbers)}]"
