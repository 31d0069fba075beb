"""All that must keep up with a dragged point, as one job for the worker. No Qt here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from dataclasses import replace as replace_data
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from playground.core.numbers import counted, short
from playground.data.dataset import Array, Dataset, Recipe
from playground.data.frame import Frame, Span
from playground.labs.regression.answers import score_name
from playground.labs.regression.edits import FitCache, Solved
from playground.labs.regression.headline import Headline, headline_of
from playground.labs.regression.held_out import on_test_points
from playground.labs.regression.uncertainty import ErrorBars, error_bars, range_marks
from playground.network.training.restraint import LEAST_ROWS
from playground.regression.explain.manual import ManualFit
from playground.regression.explain.resampling import fresh_fits
from playground.regression.fit import Fit
from playground.regression.points import used_rows
from playground.regression.settings import RegressionSettings
from playground.scene.marks import Band, Boxes, Dots, Label, Line, Mark, Segments, horizontal
from playground.scene.pictures import Model, extrapolated, fitted_span, line_levels, marker_size, model_marks
from playground.scene.theme import Theme

# More than these would hide the points, and hold up a drag.
MOST = {"sticks": 1000, "squares": 200}
_ALONG = 240
_SOURCES = {"fitted": " (fitted)", "margin": " (chosen for you)"}


class SceneOptions(NamedTuple):
    frame: Frame
    theme: Theme
    overlays: frozenset[str]
    # The coefficients made by hand; None unless the user is trying.
    hand: tuple[float, ...] | None
    # The plot's height over its width, which keeps squares square.
    aspect: float
    dragging: bool
    held_out: str = "test"


@dataclass(eq=False)
class Scene:
    solved: Solved
    frame: Frame
    hand: ManualFit | None = None
    # The lines of the strip above the canvas.
    equations: list[Headline] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    bars: ErrorBars | None = None
    figures: list[tuple[str, ...]] = field(default_factory=list)
    layers: dict[str, list[Mark]] = field(default_factory=dict)


def scene(
    caches: tuple[FitCache, FitCache], data: Dataset, settings: RegressionSettings, look: SceneOptions
) -> Scene:
    frame, theme, overlays = look.frame, look.theme, look.overlays
    solved = caches[0].solved(data, settings, frame.target, look.dragging)
    result, fit = Scene(solved, frame), solved.fit
    layers, x = result.layers, frame.along(_ALONG)
    result.bars = error_bars(data, settings, frame)
    layers["bars"] = result.bars.marks(theme) if result.bars else []
    layers["range"] = range_marks(settings, frame, theme) if frame.can_show_range(data) else []
    layers["left out"] = _left_out(solved, frame, theme)
    if fit is None:
        return result
    result.notes = [*fit.notes, *filter(None, [fit.chi_squared_note])]
    hand = result.hand = None if look.hand is None else ManualFit.of(fit, look.hand)
    used = data.training.rows(~fit.left_out) if fit.rows_skipped else data.training
    yours = (hand.chi_squared if fit.weighted else hand.sse(data)) if hand else None
    result.figures = _figures(fit, data, yours, look)
    if "fit" in overlays:
        # A formula that the points do not settle must not look like an answer.
        sure = fit.unique or not fit.function.names()
        result.equations.append(headline_of(fit, theme.accent if sure else theme.faint))
        layers["field"], layers["fit"] = model_marks(
            fit, used if fit.rows_skipped else data, frame, theme, overlays, not look.dragging
        )
        layers["band"] = _bands(fit, data, x, look)
        if "direct" in overlays:
            # The transformed fit cannot find Y, so it borrows this one's.
            opposite = replace(settings, direct=not fit.settings.direct, ceiling=fit.ceiling)
            if other := caches[1].solved(data, opposite, frame.target, True).fit:
                _set_beside(result, fit, other, x, fitted_span(used, frame), theme)
    if hand:
        # Ridge and a transform minimise something else, so their F can be beaten.
        best = "the fit's" if fit.settings.ridge or fit.transformed else "least"
        name, least = ("χ²", fit.chi_squared) if fit.weighted else ("F", fit.sse)
        scores = f"Your {name} = {short(yours, steady=True)}      {best} {name} = {short(least, steady=True)}"
        result.equations[1:] = [Headline(scores, theme.negative)]
    if hand and data.inputs > 1 and frame.up is None:
        curves = model_marks(hand, data, frame, theme, overlays, False)[1]
        layers["hand"] = [
            replace_data(each, colour=theme.negative) for each in curves if isinstance(each, Line)
        ]
    elif hand and frame.up is None:
        layers["hand"] = _hand(hand, x, frame, theme)
    elif hand:
        layers["field"] = model_marks(hand, data, frame, theme, overlays, not look.dragging)[0]
    if hand or "fit" in overlays:
        layers["residuals"] = _residuals(hand or fit, used, look, theme.negative if hand else theme.accent)
    if fit.ceiling:
        text = f"Y = {short(fit.ceiling)}" + _SOURCES.get(fit.ceiling_source or "", "")
        if frame.y[0] <= fit.ceiling <= frame.y[1]:
            layers["ceiling"] = [horizontal(fit.ceiling, theme.muted, 1.6, dashed=True)]
            text = f"↕ {text}"
        else:
            layers["ceiling"] = []
            text += f", {'above' if fit.ceiling > frame.y[1] else 'below'} the plot"
        layers["ceiling"].append(Label(-np.inf, fit.ceiling, text, theme.muted, (1, -1)))
    return result


def _bands(fit: Fit, data: Dataset, x: Array, look: SceneOptions) -> list[Mark]:
    """Round each curve."""
    frame, theme = look.frame, look.theme
    wanted = [
        each
        for each in (("prediction", fit.prediction_band, 0.09), ("band", fit.band, 0.16))
        if each[0] in look.overlays
    ]
    levels = line_levels(fit, data, frame) if wanted and frame.shows_whole_model(data) else ()
    return [
        Band(
            x,
            *edges(frame.inputs_at(data, x, level=k)),
            theme.accent if k is None else theme.classes[k],
            alpha,
        )
        for _, edges, alpha in wanted
        for k in levels
    ]


def _on_new_points(fit: Fit, data: Dataset, look: SceneOptions) -> tuple[str, Sequence[float | None]]:
    """A heading with F, R² and RMSE: of the test points or, on a table with none, by leaving one out."""
    if data.test_count:
        return look.held_out, on_test_points(fit, data)
    if data.is_table and fit.rows_used >= LEAST_ROWS and fit.model.leaves_one_out:
        slow = look.dragging and fit.points.x.size > 20_000
        return "validation", (not slow and fit.leave_one_out) or (None,) * 3
    return "", (None,) * 3


def _figures(fit: Fit, data: Dataset, yours: float | None, look: SceneOptions) -> list[tuple[str, ...]]:
    held, (sse, r_squared, rmse) = _on_new_points(fit, data, look)

    def steady(*values: float | None) -> list[str]:
        return [short(value, steady=True) for value in values[: 1 + bool(held)]]

    blank = [""] * bool(held)
    rows = [
        ("Result", "train", held) if held else ("Result", ""),
        ("F: squares, in y" if fit.transformed else "F: sum of squares", *steady(fit.sse, sse)),
    ]
    if fit.chi_squared is not None:
        words = f"{'in y,' if fit.transformed else 'with'} ν\u00a0=\u00a0{short(fit.degrees_of_freedom)}"
        rows.append((f"χ²/ν: {words}", *steady(fit.chi_ratio), *blank))
    if fit.uncentred:
        rows.append(("R², uncentred", *steady(fit.r_squared), *blank))
    else:
        rows.append(("R²", *steady(fit.r_squared, r_squared)))
    if fit.transformed_r_squared is not None:
        rows.append(("R², straight", *steady(fit.transformed_r_squared), *blank))
    rows.append(("RMSE", *steady(fit.rmse, rmse)))
    if yours is not None:
        # Last, or the scores below it would seem to be the user's too.
        rows.append((f"Your {score_name(fit)}", *steady(yours), *blank))
    return rows


def _left_out(solved: Solved, frame: Frame, theme: Theme) -> list[Mark]:
    """A cross on each, but for those that the veil beyond the range already marks."""
    points, settings = solved.data, solved.settings
    if not (settings.struck or (solved.fit and solved.fit.rows_skipped)):
        return []
    out = left_out_rows(solved.fit, points) if solved.fit else np.zeros(len(points), bool)
    if settings.x_range and frame.can_show_range(points):
        low, high = sorted(settings.x_range)
        out = out & (low <= points.x[:, frame.across]) & (points.x[:, frame.across] <= high)
    x, y = frame.places(points.rows(np.flatnonzero(out | np.isin(points.ids, settings.struck))[:2000]))
    return crosses(x, y, marker_size(len(points)), theme)


def left_out_rows(fit: Fit, data: Dataset) -> Array:
    """Which of all the points the fit leaves out, and which test points its scores do."""
    out = ~used_rows(data, fit.settings)
    out[~data.test] = fit.left_out
    return out


def crosses(x: Array, y: Array, size: float, theme: Theme) -> list[Mark]:
    """Over markers of this size, which still show their group between its arms."""
    return [Dots(x, y, theme.danger, size + 7, "strike", rim=theme.danger)] if len(x) else []


def _set_beside(result: Scene, fit: Fit, other: Fit, x: Array, span: Span, theme: Theme) -> None:
    result.equations, marks = [], result.layers.setdefault("direct", [])
    marks += extrapolated(Line(x, other.predict(x), theme.success, 2.4), span)
    for each, ink, share, up in ((fit, theme.accent, 0.7, 1), (other, theme.success, 0.55, -1)):
        name, y = "direct" if each.settings.direct else "transformed", each.predict(x)
        count = f" on {counted(each.rows_used, 'point')}" if fit.rows_used != other.rows_used else ""
        text = f"{name}:  {each.headline_text}    (F = {short(each.sse)}{count})"
        result.equations.append(Headline(text, ink))
        marks += name_on(x, y, result.frame, share, f"{name} fit", ink, up)


def name_on(x: Array, y: Array, frame: Frame, share: float, text: str, ink: str, up: int) -> list[Mark]:
    """A label above (1) or below (−1) a curve, a share of the way along the part that is in view."""
    seen = np.flatnonzero((y > frame.y[0]) & (y < frame.y[1]))
    if not len(seen):
        return []
    at, rising = seen[int(len(seen) * share)], 1 if y[seen[-1]] > y[seen[0]] else -1
    return [Label(x[at], y[at], text, ink, (-up * rising, up))]


def knobs(hand: ManualFit, frame: Frame) -> tuple[Array, Array]:
    """Where the curve made by hand is held. A knob stays within reach when its curve leaves the canvas."""
    x = frame.x_at(hand.knots(0, 1)) if frame.x_log else hand.knots(*frame.x)
    return x, hand.predict(x[:, None]).clip(*frame.y)


def _hand(hand: ManualFit, x: Array, frame: Frame, theme: Theme) -> list[Mark]:
    return [
        Line(x, hand.predict(x[:, None]), theme.negative, 2.6),
        Dots(*knobs(hand, frame), theme.negative, 17, look="hollow"),
    ]


def _residuals(model: Model, points: Dataset, look: SceneOptions, ink: str) -> list[Mark]:
    frame, theme = look.frame, look.theme
    marks: list[Mark] = []
    for name in sorted(MOST.keys() & look.overlays):
        few = points.thinned(MOST[name])
        (x, y), fitted = frame.places(few), model.predict(few.x)
        if frame.up is not None:
            marks += _rings(x, y, few.y[:, frame.target] - fitted, frame, theme)
        elif name == "sticks":
            marks.append(Segments(np.column_stack([x, y, x, fitted]), ink, 1.4 if len(x) < 300 else 1, 0.7))
        else:
            side = abs(frame.shares("y", y) - frame.shares("y", fitted)) * look.aspect
            right = frame.x_at(frame.shares("x", x) + side)
            marks.append(Boxes(np.column_stack([x, y, right, fitted]), ink, 0.14 if len(x) < 20 else 0.05))
    return marks


def _rings(x: Array, y: Array, residuals: Array, frame: Frame, theme: Theme) -> list[Mark]:
    """On a map, a ring round each point: wider for a larger residual, and coloured by its sign."""
    steps = np.nan_to_num(residuals / (frame.colours[1] - frame.colours[0]) * 16).clip(-8, 8).round()
    # Outside the clearing round the point.
    size = 1.8 * marker_size(len(x))
    return [
        Dots(x[steps == step], y[steps == step], ink, size + 2.5 * abs(step), look="ring")
        for step in np.unique(steps[steps != 0]).tolist()
        for ink in [theme.positive if step > 0 else theme.negative]
    ]


def sample_marks(recipe: Recipe, settings: RegressionSettings, frame: Frame, theme: Theme) -> list[Mark]:
    x = frame.along(160)
    curves = [fit.predict(x) for fit in fresh_fits(recipe, settings)]
    if not curves:
        return []
    mean = np.mean(curves, axis=0)
    return [
        *(Line(x, y, theme.positive, 1, 0.4, jagged=True) for y in curves),
        Line(x, mean, theme.positive, 2, dashed=True),
        Label(-np.inf, -np.inf, f"fits to {len(curves)} fresh samples; dashed, their mean", theme.positive),
    ]
