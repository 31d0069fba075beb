"""Common formulas to start from. The solver knows nothing of them."""

import re
from typing import NamedTuple

import numpy as np

from playground.data.dataset import Array
from playground.data.formula.names import without_unit
from playground.regression.models.formula import input_spellings, understood


class Form(NamedTuple):
    title: str
    formula: str
    # Parameters that show its shape for x from 0 to 1.
    example: tuple[float, ...]

    def written_for(self, x_names: tuple[str, ...]) -> str:
        """In the first input's name if that is short, and with no parameter named as an input is."""
        taken, bare = input_spellings(x_names), without_unit(x_names[0])
        short = re.fullmatch("[A-Za-z]{1,8}", bare) and bare in taken and bare not in ("e", "pi")
        names = {name: f"{name}_0" for name in understood(self.formula, ("x",)).parameters if name in taken}
        names["x"] = bare if short else "x" if len(x_names) == 1 else "x1"
        return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), self.formula)

    def thumbnail(self) -> Array:
        return understood(self.formula, ("x",)).evaluate(self.example, np.linspace(0, 1, 60)[:, None])


FORMS = (
    Form("Line", "a + b*x", (0, 1)),
    Form("Parabola", "a*x^2 + b*x + c", (-4, 4.4, 0)),
    Form("Power", "a*x^b", (1, 0.45)),
    Form("Inverse", "a/(x + b)", (1, 0.12)),
    Form("Decay", "A*exp(-x/tau) + B", (1, 0.25, 0)),
    Form("Two decays", "A*exp(-x/tau1) + B*exp(-x/tau2)", (1, 0.04, 1, 0.8)),
    Form("Charging", "A*(1 - exp(-x/tau))", (1, 0.2)),
    Form("Saturation", "V_max*x/(K + x)", (1, 0.2)),
    Form("S-curve", "A/(1 + exp(-(x - x0)/w))", (1, 0.5, 0.09)),
    Form("Gaussian peak", "A*exp(-(x - mu)^2/(2*sigma^2)) + B", (1, 0.5, 0.13, 0)),
    Form("Lorentzian peak", "A/(1 + ((x - x0)/w)^2) + B", (1, 0.5, 0.07, 0)),
    Form("Wave", "A*sin(omega*x + phi) + B", (1, 13, 0, 0)),
    Form("Damped wave", "A*exp(-x/tau)*cos(omega*x + phi) + B", (1, 0.4, 22, 0, 0)),
    Form("Trend and wave", "a + b*x + A*sin(2*pi*x/T + phi)", (0, 4, 0.6, 0.3, 0)),
)
