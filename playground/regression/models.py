"""The table of models."""

from dataclasses import dataclass

from playground.regression.settings import RegressionSettings
from playground.regression.transforms import Transform


@dataclass(frozen=True)
class Model:
    title: str
    # LaTeX.
    form: str
    # The settings that apply to it.
    options: tuple[str, ...]
    transform: Transform | None = None
    many_inputs: bool = False


MODELS = {
    "linear": Model("Linear", "y = a + bx", ("intercept", "ridge")),
    "polynomial": Model("Polynomial", r"y = a_0 + a_1 x + \dots + a_m x^m", ("degree", "intercept", "ridge")),
    "multilinear": Model(
        "Multilinear", r"y = a_0 + a_1 x_1 + \dots + a_m x_m", ("intercept", "ridge"), many_inputs=True
    ),
    "power": Model("Power", r"y = a\,x^b", ("direct",), Transform(log_x=True)),
    "exponential": Model("Exponential", r"y = a\,e^{bx}", ("direct",), Transform()),
    "logistic": Model(
        "Logistic curve", r"y = \frac{Y}{1 + e^{a + bx}}", ("ceiling", "direct"), Transform(bounded=True)
    ),
}


def applied(settings: RegressionSettings) -> RegressionSettings:
    """The settings as they take effect, with those that the model ignores at their defaults."""
    chosen = {name: getattr(settings, name) for name in MODELS[settings.model].options}
    if fits_ceiling(settings):
        # Near a guessed Y the logit magnifies noise without bound, which biases the line.
        chosen["direct"] = True
    return RegressionSettings(model=settings.model, **chosen)


def fits_ceiling(settings: RegressionSettings) -> bool:
    return "ceiling" in MODELS[settings.model].options and settings.ceiling is None


def degree_of(settings: RegressionSettings) -> int | None:
    """The degree of the polynomial that is solved for; None for several inputs."""
    model = MODELS[settings.model]
    return None if model.many_inputs else settings.degree if "degree" in model.options else 1
