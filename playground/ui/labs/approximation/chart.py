"""Both errors against the number of pieces."""

import numpy as np

from playground.approximation.api import Approximation
from playground.approximation.constructions import Method
from playground.approximation.targets import Target
from playground.core import limits
from playground.labs.approximation import edits as approximating
from playground.labs.approximation.edits import COUNTS, Sweep
from playground.scene.marks import Dots, Line, Mark, vertical
from playground.scene.series import decades
from playground.session.queries import Memo
from playground.ui.context import Context
from playground.ui.plot.plot import FRONT, Plot
from playground.ui.widgets.basics import tip
from playground.ui.widgets.cards import Card
from playground.ui.widgets.legend import Legend

MESH_A_TURN = 8_000


class ErrorChart(Card):
    def __init__(self, ctx: Context) -> None:
        self.plot, legend, theme = Plot(ctx, "Errors against pieces", "pieces"), Legend(ctx.theme), ctx.theme
        legend.put([("area", theme.accent), ("largest difference", theme.danger)])
        super().__init__(ctx, "Errors", self.plot, (legend, 1))
        self.sweep: Sweep | None = None
        self._built: Approximation | None = None
        self._query = ctx.query(self._take, lambda _: self._take(None))
        self._parts: list[Sweep] = []
        self._subject: tuple[Target, Method] | None = None
        self._drawn = Memo()
        tip(
            self.plot,
            "The lines are for even pieces, and the dots for this network. Drag to choose how many.",
        )
        self.plot.dragged.connect(self._choose)

    def present(self, built: Approximation | None) -> None:
        self._built = built
        if built is None:
            self._query.cancel()
            self.sweep = self._subject = None
        elif (
            self.isVisible()
            and not self.ctx.pointer.dragging
            and self._subject != (built.target, built.method)
        ):
            self._query.cancel()
            self._subject, self._parts = (built.target, built.method), []
            self._ask()
        self._draw()

    def _ask(self) -> None:
        """A hard target goes a few counts at a time, so that the canvas never waits for the chart."""
        assert self._subject is not None
        done = sum(len(part.pieces) for part in self._parts)
        most = max(MESH_A_TURN // len(self._subject[0].mesh), 1)
        if counts := COUNTS[done : done + most]:
            self._query.ask(approximating.sweep, *self._subject, counts)
        else:
            self.sweep = Sweep(*map(np.concatenate, zip(*self._parts, strict=True)))
            self._parts = []
            self._draw()

    def _take(self, part: Sweep | None) -> None:
        if part is None:
            self.sweep = None
            self._draw()
        else:
            self._parts.append(part)
            self._ask()

    def _choose(self, pieces: float) -> None:
        count = round(min(max(pieces, 1), limits.PIECES))
        self.ctx.edit("pieces", approximating.with_pieces, count, gesture=self)

    def _draw(self) -> None:
        sweep, built, theme = self.sweep, self._built, self.ctx.theme
        outdated = bool(self._parts) or not built or self._subject != (built.target, built.method)
        if not self._drawn.changed(sweep, built, outdated):
            return
        lines: list[Mark] = []
        now: list[Mark] = []
        errors = np.r_[sweep.area, sweep.largest, built.differences[:2]] if sweep and built else np.empty(0)
        rounding = 1e-11 * errors[np.isfinite(errors)].max(initial=0)
        low, high = decades(errors[errors > rounding], most=13)
        zero = bool((errors <= rounding).any())
        self.plot.frame((0.9, 300), (low, high), x_log=True, y_log=True, y_zero=zero)
        exact = bool(len(errors)) and not errors.any()
        self.plot.notice("Both errors are 0, however many pieces there are." if exact else "")
        if sweep and built and not exact:
            count = len(built.pieces)
            now.append(vertical(count, theme.muted, dashed=True))
            for series, error, ink in (
                (sweep.largest, built.max_error, theme.danger),
                (sweep.area, built.area_error, theme.accent),
            ):
                values = np.where(series <= rounding, 0, series)
                lines.append(Line(sweep.pieces, values, ink, alpha=0.25 if outdated else 1))
                now.append(Dots(count, 0 if error <= rounding else error, ink, 9))
        self.plot.draw("lines", lines)
        self.plot.draw("now", now, FRONT)
