"""Settings in a few words, for marks on the loss curve and the table of pinned results."""

from collections.abc import Sequence

from playground.core.numbers import counted, short
from playground.core.working import shortened
from playground.network.optimizers import OPTIMIZERS
from playground.network.settings import NetworkSettings
from playground.network.training.run import Progress
from playground.regression.settings import RegressionSettings, applied, model_of

# Settings, and the run that they are said of, if there is one yet.
Result = tuple[NetworkSettings | RegressionSettings, Progress | None]
LATE = " from epoch "


def shape_words(settings: NetworkSettings) -> str:
    """Such as "4 layers of 5 units", which leaves no doubt which number is which."""
    widths = {layer.units for layer in settings.layers}
    if len(widths) == 1:
        return f"{counted(len(settings.layers), 'layer')} of {counted(min(widths), 'unit')}"
    return f"layers of {settings.shape} units" if widths else settings.shape


def phrases(
    settings: NetworkSettings | RegressionSettings, progress: Progress | None = None
) -> dict[str, str]:
    """One phrase for each choice that matters; the first names the model. One made in mid-run says when."""
    late = {text: f"{text}{LATE}{epoch:,}" for epoch, text in progress.history.marks} if progress else {}
    return {key: late.get(text, text) for key, text in _phrases(settings).items()}


def _phrases(settings: NetworkSettings | RegressionSettings) -> dict[str, str]:
    if isinstance(settings, RegressionSettings):
        return {
            "model": model_of(settings).phrase(),
            "ridge": f"ridge {settings.ridge:g}" if settings.ridge else "no ridge",
            "intercept": "intercept" if settings.intercept else "no intercept",
            "direct": "direct" if settings.direct else "not direct",
            "ceiling": "Y fitted" if settings.ceiling is None else f"Y = {settings.ceiling:g}",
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


def change_mark(old: NetworkSettings, new: NetworkSettings) -> str:
    before = phrases(old)
    return next((text for key, text in phrases(new).items() if text != before[key]), "")


def pin_names(results: Sequence[Result], *open_ones: NetworkSettings | RegressionSettings) -> list[str]:
    """Only what tells each from the others of its kind, the open ones included; else its name."""
    others = (applied(each) if isinstance(each, RegressionSettings) else each for each in open_ones)
    described = [*(phrases(*each) for each in results), *map(phrases, others)]
    trained = [own for own, (_, progress) in zip(described, results, strict=False) if progress]
    names = []
    for own, (settings, progress) in zip(described, results, strict=False):
        kin = [other for other in described if next(iter(other)) == next(iter(own))]
        told = [text for key, text in own.items() if text and any(other.get(key) != text for other in kin)]
        if len(told) > 3 and len(few := _enough(own, kin)) < len(told):
            told = [*few, f"+{len(told) - len(few)} more"]
        told = told or [next(iter(own.values()))]
        if progress and isinstance(settings, NetworkSettings) and trained.count(own) > 1:
            told.append(f"epoch {progress.checkpoint.epoch:,}")
        # A whole formula would run across the canvas.
        names.append(", ".join(shortened(text, 40) for text in told))
    return names


def _enough(own: dict[str, str], kin: list[dict[str, str]]) -> list[str]:
    """Each phrase that rules out one of the others which those before it do not."""
    told = []
    for key, text in own.items():
        if text and len(alike := [other for other in kin if other.get(key) == text]) < len(kin):
            told.append(text)
            kin = alike
    return told


def differences(results: Sequence[Result]) -> list[str]:
    """For each model, its name and the choices in which it differs from others of its kind."""
    described = [phrases(*each) for each in results]
    return [
        ", ".join(
            text
            for place, (key, text) in enumerate(own.items())
            if text and (place == 0 or any(other.get(key, text) != text for other in described))
        )
        for own in described
    ]
