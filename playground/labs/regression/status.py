"""The regression lab's sentences."""

from collections.abc import Container

from playground.core import limits
from playground.core.numbers import counted, short
from playground.labs.regression.fit_marks import MOST, Scene
from playground.regression.fit import Fit
from playground.regression.models.formula import FormulaFunction
from playground.session.document import Document

_F = "F, the sum of the squared residuals"


def status(scene: Scene | None, document: Document, locked: Container[str]) -> tuple[str, bool]:
    """What is on show, and whether something went wrong. It suggests none of the `locked` controls."""
    if scene is None or (not scene.solved.is_of(document) and len(document.data) > 100_000):
        return "Fitting…", False
    fit, overlays = scene.solved.fit, document.view.overlays
    if fit is None:
        return scene.solved.refusal, bool(len(scene.solved.data))
    if not fit.unique or (fit.rows_skipped and not scene.hand):
        return fit.notes[0], False
    if scene.hand:
        how = "Drag the orange curve or its knobs" if document.data.inputs == 1 else "Move the sliders"
        score = "χ², the sum of the squared residuals in units of σ" if fit.weighted else _F
        return f"{how} to make your {score}, as small as you can.", False
    if "fit" not in overlays:
        return "The fit is hidden. Press H to reveal it.", False
    text = f"{fit.title}: least squares on {counted(fit.rows_used, 'point')}."
    for name, most in MOST.items():
        if name in overlays and fit.rows_used > most and (name == "sticks" or scene.frame.up is None):
            return f"{text} Residuals are drawn for {most:,} of them.", False
    if scene.bars and len(scene.bars.x) < len(document.data):
        return f"{text} Error bars are drawn for {len(scene.bars.x):,} of them.", False
    if scene.bars and "tools" not in locked and "regression.sigma" not in locked:
        return f"{text} Drag a point or the end of an error bar, and the fit follows.", False
    if "sticks" in overlays and scene.frame.up is not None:
        return f"{text} A blue ring is a point above the plane, an orange one below; wider is further.", False
    if (category := scene.frame.lines(document.data)) and fit.settings.model != "formula":
        return (
            f"{text} Each {category.name} has its own line, shifted from that of {category.levels[0]}.",
            False,
        )
    data = document.data
    groups = [name for name in data.other_names if 1 < len(data.levels(name)) <= limits.CLASSES]
    if groups and "inputs" not in locked and data.inputs == 1 and fit.settings.model == "linear":
        name = scene.frame.colour if scene.frame.colour in groups else groups[0]
        return f"{text} Tick {name} among the inputs to give the groups parallel lines.", False
    return text + " Drag a point, and the fit follows." * ("tools" not in locked), False


def formula_doubt(fit: Fit) -> str:
    """What is most wrong with a typed formula, if anything is."""
    if not isinstance(fit.function, FormulaFunction):
        return ""
    return fit.function.typed.angle_note or ("" if fit.unique else fit.notes[0])


def notes(scene: Scene, as_neuron: bool = True) -> list[str]:
    """What is wrong with a formula is said beside it, and so not here."""
    fit = scene.solved.fit
    if not (fit and fit.ceiling and as_neuron) or "fit" not in scene.layers:
        return [note for note in scene.notes if not fit or note != formula_doubt(fit)]
    a, b = fit.coefficients
    return [*scene.notes, f"As a neuron with output factor Y:\nw = −b = {short(-b)}, θ = a = {short(a)}"]


def neuron(fit: Fit, targets: int) -> str:
    network, transform = fit.to_network(), fit.model.transform
    inputs = len(network.weights[0][0])
    if fit.ceiling:
        weight, threshold = network.weights[0][0, 0], -network.biases[0][0]
        numbers = (
            f"w = {short(weight, 6)}, θ = {short(threshold, 6)} and output factor Y = {short(fit.ceiling, 6)}"
        )
        unit = f"One logistic unit with {numbers}"
    elif transform:
        unit = f"One unit that takes e to the power of its sum, on {'ln x' if transform.log_x else 'x'},"
    else:
        unit = f"One identity unit on {counted(inputs, 'input')}, with the coefficients as its weights,"
    if targets > 1:
        unit = f"Each of the {targets} targets has its own unit. That for {fit.y_name}"
    if fit.transformed:
        return f"{unit} lies on the dashed fit. Press Play, and it moves to the direct fit."
    if fit.weighted or fit.rows_skipped:
        return f"{unit} lies on the dashed fit. Training counts every point, and all alike, so it moves away."
    if fit.settings.ridge:
        return f"{unit} lies on the dashed fit. Training has no ridge, so it moves to plain least squares."
    return f"{unit} lies on the dashed fit. Its error is already the least, so training leaves it there."
