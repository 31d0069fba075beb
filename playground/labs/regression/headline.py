"""A line of the strip above the canvas."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from playground.regression.fit import Fit

# Latin, Greek, Cyrillic, subscripts and superscripts.
TYPESETTABLE = re.compile("[ -ſΑ-ωЀ-џ⁰-₉]*")


class Headline(NamedTuple):
    text: str
    colour: str
    # If there is any, and room for it, it is shown in place of the text.
    latex: str = ""


def headline(text: str, colour: str, latex: str, names: Iterable[str]) -> Headline:
    """Typeset, unless it is very long or the mathematical type cannot set one of its names."""
    return Headline(
        text, colour, latex if len(text) <= 160 and TYPESETTABLE.fullmatch("".join(names)) else ""
    )


def headline_of(fit: Fit, colour: str) -> Headline:
    return headline(fit.headline_text, colour, fit.headline, [*fit.x_names, fit.y_name])
