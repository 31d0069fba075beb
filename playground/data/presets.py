"""Generated points to start from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from string import ascii_uppercase

import numpy as np
from numpy.random import Generator

from playground.core import limits
from playground.core.errors import InputError
from playground.core.numbers import short
from playground.data.dataset import Array, Dataset, Recipe, input_names
from playground.data.formula import parse
from playground.data.scaling import Scaling

Truth = Callable[[Array], Array]
# From labels, the number of classes and a generator: points before noise, and the gap between classes.
Shape = Callable[[Array, int, Generator], tuple[Array, float]]


@dataclass(frozen=True)
class Preset:
    name: str
    title: str
    kind: str
    recipe: Recipe
    function: Truth | None = None
    # Noise that keeps y inside (0, ceiling), as the transformed fits need.
    ceiling: float | None = None
    shape: Shape | None = None
    points: tuple[float, ...] = ()

    @property
    def has_classes(self) -> bool:
        return self.kind == "classes"

    @property
    def fixed(self) -> bool:
        """A worked example, to which count and noise do not apply."""
        return bool(self.points)


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(labels: Array, classes: int, rng: Generator) -> tuple[Array, float]:
    radius = 2.6 + 0.14 * classes
    gap = 2 * radius * np.sin(np.pi / classes)
    centres = _polar(radius, np.pi / 4 + 2 * np.pi * labels / classes)
    return centres + rng.normal(0, 0.12 * gap, centres.shape), gap


def _circles(labels: Array, classes: int, rng: Generator) -> tuple[Array, float]:
    gap = 4.6 / (classes - 0.6)
    radius = gap * np.where(labels, labels + 0.1, 0.1) + gap * 0.25 * np.sqrt(rng.random(len(labels)))
    radius = np.where(labels, radius, 0.4 * gap * np.sqrt(rng.random(len(labels))))
    return _polar(radius, rng.uniform(0, 2 * np.pi, len(labels))), 0.8 * gap


def _xor(labels: Array, classes: int, rng: Generator) -> tuple[Array, float]:
    """Each class has two opposite sectors of a square: with two classes, the quadrants."""
    turn = (labels + rng.uniform(0.1, 0.9, len(labels))) / classes + rng.integers(0, 2, len(labels))
    direction = _polar(1.0, np.pi * turn)
    reach = 4.6 * np.sqrt(rng.uniform(0.02 * classes, 1, len(labels))) / np.abs(direction).max(axis=1)
    return direction * reach[:, None], 4 / classes


def _moons(labels: Array, classes: int, rng: Generator) -> tuple[Array, float]:
    """A chain of half circles that open up and down in turn."""
    radius = 9 / (1.15 * (classes - 1) + 2)
    height = max(radius, 2.5)
    x = _polar(1.0, rng.uniform(0.1, np.pi - 0.1, len(labels)))
    x[:, 0] = radius * (x[:, 0] + 1.15 * (labels - (classes - 1) / 2))
    x[:, 1] = height * (x[:, 1] - 0.25) * (1 - 2 * (labels % 2))
    return x, 0.8 * radius


def _spirals(labels: Array, classes: int, rng: Generator) -> tuple[Array, float]:
    """More arms wind less, so that there is room between them."""
    along = rng.random(len(labels)) ** 0.75
    start = 0.3 + 0.07 * classes
    turns = 2.8 / classes
    return _polar(start + (4.8 - start) * along, 2 * np.pi * (turns * along + labels / classes)), 1.2


def _curve(
    name: str,
    title: str,
    function: Truth,
    span: tuple[float, float] = (-5.0, 5.0),
    ceiling: float | None = None,
    count: int = 80,
) -> Preset:
    return Preset(name, title, "curve", Recipe(name, count, span=span), lambda x: function(x[:, 0]), ceiling)


def _surface(name: str, title: str, function: Callable[[Array, Array], Array]) -> Preset:
    return Preset(name, title, "surface", Recipe(name, 300), lambda x: function(x[:, 0], x[:, 1]))


def _classes(name: str, title: str, shape: Shape, count: int = 240, classes: int = 2) -> Preset:
    return Preset(name, title, "classes", Recipe(name, count, classes=classes), shape=shape)


def _example(name: str, title: str, *y: float) -> Preset:
    return Preset(name, title, "curve", Recipe(name, len(y), noise=0.0, test_share=0.0), points=y)


def _hills(a: Array, b: Array) -> Array:
    return 4 * np.exp(-((a - 2) ** 2 + (b - 1.5) ** 2) / 6) - 4 * np.exp(-((a + 2) ** 2 + (b + 1.5) ** 2) / 6)


PRESETS = {
    preset.name: preset
    for preset in (
        _curve("line", "Line", lambda x: 0.7 * x + 0.5),
        _curve("wave", "Wave", lambda x: 3 * np.sin(x)),
        _curve("step", "Step", lambda x: np.where(x >= 0, 2.5, -2.5)),
        _curve("bump", "Bump", lambda x: 5 * np.exp(-(x**2) / 2) - 1.5),
        _curve("chirp", "Chirp", lambda x: 3 * np.sin(0.14 * (x + 5) ** 2), count=160),
        _curve("power", "Power law", lambda x: 0.3 * x**1.5, (0.3, 10.0), np.inf),
        _curve("growth", "Growth", lambda x: 0.5 * np.exp(0.3 * x), (0.0, 10.0), np.inf),
        _curve("s_curve", "S-curve", lambda x: 3 + 3 * np.tanh(0.5 * (x - 5)), (0.0, 10.0), 6.0),
        _example("eight_points", "Eight points", 1, 3, 2, 3, 4, 3, 5, 6),
        _example("five_points", "Five points", 0.4, 1, 3, 5, 5.6),
        _classes("blobs", "Blobs", _blobs, classes=3),
        _classes("circles", "Circles", _circles),
        _classes("xor", "XOR", _xor),
        _classes("moons", "Moons", _moons),
        _classes("spirals", "Spirals", _spirals, count=400),
        _surface("plane", "Plane", lambda a, b: 0.5 * a - 0.3 * b + 0.5),
        _surface("saddle", "Saddle", lambda a, b: (a**2 - b**2) / 6),
        _surface("hills", "Hills", _hills),
    )
}


def _preset(recipe: Recipe) -> Preset:
    if recipe.preset == "formula":
        formula = parse(recipe.formula)
        return Preset("formula", "Formula", "curve" if formula.inputs == 1 else "surface", recipe, formula)
    if recipe.preset not in PRESETS:
        raise InputError(f"There is no preset '{recipe.preset}'. The presets are {', '.join(PRESETS)}.")
    return PRESETS[recipe.preset]


def truth(recipe: Recipe) -> Truth | None:
    """The function under the noise, from one row per point to one value per point."""
    return _preset(recipe).function


def generate(recipe: Recipe) -> Dataset:
    preset = _preset(recipe)
    rng = np.random.default_rng(recipe.seed)
    classes: tuple[str, ...] = ()
    if preset.shape:
        classes = tuple(ascii_uppercase[: recipe.classes])
        y = np.arange(recipe.count) % recipe.classes
        x, gap = preset.shape(y, recipe.classes, rng)
        x = x + recipe.noise * gap * rng.normal(0, 0.7, x.shape)
    elif preset.function:
        x, y = _sampled(preset, preset.function, recipe, rng)
    else:
        y = np.array(preset.points)
        x = np.arange(1.0, len(y) + 1)[:, None]
    names = input_names(x.shape[1]), ("class" if classes else "y",)
    missing = 0 if preset.fixed else recipe.count - len(x)
    source = f"The formula has no value at {missing:,} more." if missing else ""
    # More noise moves the same points. Another seed gives others, as does another count along a curve.
    first = np.random.default_rng([recipe.seed, 0 if preset.shape else recipe.count]).integers(2**30)
    ids = (0 if preset.fixed else first * limits.ROWS) + np.arange(len(x))
    data = Dataset(x, y.astype(float)[:, None], np.zeros(len(x), bool), *names, classes, recipe, source, ids)
    return data.split(recipe.test_share, recipe.seed)


def regenerated(data: Dataset, recipe: Recipe) -> Dataset:
    """With another recipe. Added and moved points stay, and so do gaps in what is still the same sample."""
    old, new = generate(data.recipe or recipe), generate(recipe)
    at = np.clip(data.ids - old.ids[0], 0, len(old) - 1)
    in_place = np.isclose(np.hstack([data.x, data.y]), np.hstack([old.x, old.y])[at], 1e-9, 0).all(axis=1)
    generated = in_place & (data.ids == old.ids[at])
    if np.array_equal(old.ids, new.ids) and np.array_equal(old.test, new.test) and old.classes == new.classes:
        x, y = (np.where(generated[:, None], a[at], b) for a, b in ((new.x, data.x), (new.y, data.y)))
        return replace(data, x=x, y=y, recipe=recipe)
    if old.classes == new.classes:
        # Classes that the user has added stay too.
        new = replace(new, classes=data.classes)
    own = data.rows(~generated & (data.labels < new.outputs if data.classes else True))
    taken = np.r_[own.ids, data.table.ids[data.table.aside]]
    return replace(new.rows(~np.isin(new.ids, taken)).joined(own), table=data.table)


def _sampled(preset: Preset, function: Truth, recipe: Recipe, rng: Generator) -> tuple[Array, Array]:
    # One point in each of `count` equal strips, which leaves no wide gaps.
    along = (np.arange(recipe.count) + rng.random(recipe.count)) / recipe.count
    share = along[:, None] if preset.kind == "curve" else np.column_stack([along, rng.permutation(along)])
    low, high = preset.recipe.span
    with np.errstate(all="ignore"):
        x = low * (1 - share) + high * share
        y = function(x)
        noise = recipe.noise * rng.normal(size=len(y))
        if preset.ceiling is None:
            y = y + noise * Scaling.standard(y[np.isfinite(y), None]).scale
        elif preset.ceiling == np.inf:
            y = y * np.exp(0.8 * noise)
        else:
            y = preset.ceiling / (1 + (preset.ceiling / y - 1) * np.exp(2.5 * noise))
    defined = np.isfinite(y)
    if not defined.any():
        raise InputError(f"The formula has no value between {short(low, 6)} and {short(high, 6)}.")
    return x[defined], y[defined]
