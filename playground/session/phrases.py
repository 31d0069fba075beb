"""Settings in a few words, for marks on the loss curve and the table of pinned results."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from playground.core.numbers import counted, short
from playground.core.working import shortened
from playground.data.dataset import Dataset
from playground.network.optimizers import OPTIMIZERS
from playground.network.settings import NetworkSettings
from playground.network.training.run import Progress
from playground.regression.settings import RegressionSettings, applied, model_of

# Settings, and the run that they are said of, if there is one yet.
Result = tuple[NetworkSettings | RegressionSettings, Progress | None]
THEN = " → "


def shape_words(settings: NetworkSettings) -> str:
    """Such as "4 layers of 5 units", which leaves no doubt which number is which."""
    widths = {layer.units for layer in settings.layers}
    if len(widths) == 1:
        return f"{counted(len(settings.layers), 'layer')} of {counted(min(widths), 'unit')}"
    return f"layers of {settings.shape} units" if widths else settings.shape


def phrases(
    settings: NetworkSettings | RegressionSettings, progress: Progress | None = None
) -> dict[str, str]:
    """One phrase for each choice that matters; the first names the model. Of a run, what trained it."""
    said = _phrases(settings)
    if progress:
        for key in said.keys() & {key for _, key, _ in progress.history.replaced}:
            ends, texts = zip(
                *((at, old) for at, each, old in progress.history.replaced if each == key), strict=True
            )
            said[key] = _in_turn(zip((-1, *ends), (*texts, said[key]), strict=True), _reached(progress))
    return said


def _in_turn(spells: Iterable[tuple[int, str]], reached: int) -> str:
    """Such as "rate 0.1 → 0.01 at epoch 300", from each value and the epoch at which it came in."""
    used = [(at, text) for at, text in spells if at < reached and text]
    turns = [next(alike) for _, alike in groupby(used, itemgetter(1))]
    if len(turns) < 2:
        return turns[0][1] if turns else ""
    first, at = turns[0][1], turns[-1][0]
    name = first.split()[0] + " "
    rest = [text.removeprefix(name) for _, text in turns[1:]]
    when = "at" if len(rest) == 1 else "by"
    return THEN.join([first, *(rest if len(rest) < 3 else ["…", rest[-1]])]) + f" {when} epoch {at:,}"


def untried(settings: NetworkSettings, progress: Progress) -> list[str]:
    """The settings that have come in since these weights were trained."""
    past, reached = progress.history.replaced, _reached(progress)
    before = {key: old for at, key, old in reversed(past) if at >= reached}
    return [text for key, text in _phrases(settings).items() if text and before.get(key, text) != text]


def _reached(progress: Progress) -> int:
    return progress.checkpoint.epoch + bool(progress.checkpoint.position)


def joined(texts: Iterable[str]) -> str:
    """Changes that came together name their epoch once."""
    return re.sub(r"( at epoch [\d,]*\d)(?=, [^,]*\1(?!,?\d))", "", ", ".join(filter(None, texts)))


def until(text: str, progress: Progress) -> str:
    return f"{text}, {'to ' * (THEN in text)}epoch {progress.checkpoint.epoch:,}"


def _phrases(settings: NetworkSettings | RegressionSettings) -> dict[str, str]:
    if isinstance(settings, RegressionSettings):
        options = model_of(settings).options()
        return {
            "model": model_of(settings).phrase(),
            "ridge": f"ridge {settings.ridge:g}" if settings.ridge else "no ridge",
            "intercept": "intercept" if settings.intercept else "no intercept",
            "direct": ("direct" if settings.direct else "not direct") * ("direct" in options),
            "ceiling": ("Y fitted" if settings.ceiling is None else f"Y = {settings.ceiling:g}")
            * ("ceiling" in options),
            "fix": ", ".join(f"{name} = {value:g}" for name, value in settings.fix) or "none fixed",
            "sigma": f"σ = {settings.sigma}" if settings.sigma else "unweighted",
            "struck": f"{len(settings.struck)} struck out" if settings.struck else "none struck out",
            "range": "x from {} to {}".format(*(short(x, 6) for x in settings.x_range))
            if settings.x_range
            else "all x",
        }
    stepped, listed = settings.optimizer != "lm", settings.layers and "×" not in settings.shape
    return {
        "shape": f"network {settings.shape}" if listed else shape_words(settings),
        "activation": settings.activation_titles,
        "optimizer": "LM" if settings.optimizer == "lm" else OPTIMIZERS[settings.optimizer].title,
        "rate": f"rate {settings.learning_rate:g}" * stepped,
        "batch": f"batch {settings.batch_size}" * stepped,
        "l1": f"L1 {settings.l1:g}",
        "l2": f"L2 {settings.l2:g}",
        "dropout": f"dropout {settings.dropout:g}",
        "decay": f"decay {settings.decay:g}",
        "shift": f"shifts of {settings.shift}" if settings.shift else "no shifts",
        "off": f"{len(settings.off)} switched off" if settings.off else "all on",
        "features": f"{len(settings.features)} features" if settings.features else "plain inputs",
        "output": f"{settings.output} output",
        "init": f"{settings.init} start ×{settings.init_scale:g}",
        "scaling": "scaled" if settings.scaling else "unscaled",
        "seed": f"seed {settings.seed}",
    }


def points_mark(data: Dataset) -> str:
    return "pictures" if data.raster else "points"


def change(old: NetworkSettings, new: NetworkSettings) -> tuple[str, list[tuple[str, str]]]:
    """Its mark for the loss curve, and the key and phrase of each setting that it replaces."""
    before = _phrases(old)
    now = {key: text for key, text in _phrases(new).items() if text != before[key]}
    # A unit that is switched off is so at once, whatever trained the weights.
    return ", ".join(filter(None, now.values())), [(key, before[key]) for key in now if key != "off"]


def pin_names(
    results: Sequence[Result], *open_ones: NetworkSettings | RegressionSettings, most: int = 40
) -> list[str]:
    """Only what tells each from the others of its kind, the open ones included; else its name."""
    others = [phrases(applied(each) if isinstance(each, RegressionSettings) else each) for each in open_ones]
    described = [phrases(*each) for each in results]
    trained = [own for own, (_, progress) in zip(described, results, strict=True) if progress]
    names = []
    for own, (settings, progress) in zip(described, results, strict=True):
        # Nothing is known of the open ones' past, so it is no difference.
        last = {(key, text): own[key] for key, text in _phrases(settings).items() if THEN in own[key]}
        present = ({key: last.get((key, text), text) for key, text in each.items()} for each in others)
        kin = [other for other in (*described, *present) if next(iter(other)) == next(iter(own))]
        told = [text for key, text in own.items() if text and any(other.get(key) != text for other in kin)]
        if len(told) > 3 and len(few := _enough(own, kin)) < len(told):
            told = [*few, f"+{len(told) - len(few)} more"]
        told = told or [next(iter(own.values()))]
        # A whole formula would run across the canvas.
        name = joined(text if THEN in text else shortened(text, most) for text in told)
        twin = isinstance(settings, NetworkSettings) and trained.count(own) > 1
        names.append(until(name, progress) if progress and twin else name)
    return names


def _enough(own: dict[str, str], kin: list[dict[str, str]]) -> list[str]:
    """Few phrases that rule out the others: in turn, the one that rules out most."""
    told = set()
    while True:
        alike = {key: [other for other in kin if other.get(key) == text] for key, text in own.items() if text}
        key = min(alike, key=lambda each: len(alike[each]))
        if len(alike[key]) == len(kin):
            return [text for key, text in own.items() if key in told]
        told.add(key)
        kin = alike[key]


def differences(results: Sequence[Result]) -> list[str]:
    """For each model, its name and the choices in which it differs from others of its kind."""
    described = [phrases(*each) for each in results]
    return [
        joined(
            text
            for place, (key, text) in enumerate(own.items())
            if text and (place == 0 or any(other.get(key, text) != text for other in described))
        )
        for own in described
    ]
