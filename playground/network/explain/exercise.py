"""A step's working, and the whole pass as Markdown or LaTeX."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

import numpy as np

from playground.core import tex
from playground.core.notation import latex_name
from playground.core.working import (
    Algebra,
    Formatter,
    Heading,
    Line,
    Matrix,
    Name,
    Part,
    Result,
    Words,
    is_cut,
)
from playground.network.explain import backward, forward
from playground.network.explain.order import PassStep, steps, title
from playground.network.explain.traced import TracedPoint

Markup = Literal["markdown", "latex"]
# Rows and columns of a matrix. One that is wider than a page takes several.
_MOST = {"markdown": 32, "latex": 8}
_WRITERS = {
    "scale": forward.scale,
    "sum": forward.weighted_sum,
    "activate": forward.activate,
    "loss": forward.loss,
    "delta": backward.delta,
    "gradient": backward.gradient,
    "update": backward.update,
}


@np.errstate(all="ignore")
def working(traced: TracedPoint, step: PassStep, unit: int | None, fmt: Formatter) -> list[Line]:
    """The formula and then the same with numbers, for one unit or, with None, for the whole layer."""
    return _WRITERS[step.stage](traced, step.layer, unit, fmt)


@np.errstate(all="ignore")
def exercise(traced: TracedPoint, markup: Markup, digits: int | None = None) -> str:
    """The LaTeX goes in the body of a document that loads amsmath."""
    fmt, network = Formatter.fitting(digits, most=_MOST[markup]), traced.network
    sections = [(title(step, network), working(traced, step, None, fmt)) for step in steps(network)]
    for layer in range(2, traced.last + 1):
        sections[-1][1].extend(backward.weight_changes(traced, layer, None, fmt))
    shape = "-".join(map(str, network.sizes))
    about = f"A {shape} network; layer 1 is the input. Numbers are rounded to {fmt.digits} digits."
    if any(is_cut(lines) for _, lines in sections):
        about += f" Matrices with more than {fmt.most} rows or columns are shown in part, with dots."
    top, heading = ("# {}", "## {}") if markup == "markdown" else (r"\section*{{{}}}", r"\subsection*{{{}}}")
    blocks = [top.format("Backpropagation for one point"), about]
    for number, (name, lines) in enumerate(sections, 1):
        blocks += [heading.format(f"{number}. {name}"), *(_line(line, markup) for line in lines)]
    text = "\n\n".join(blocks) + "\n"
    return text if markup == "markdown" else _for_a_page(text)


def _for_a_page(latex: str) -> str:
    comments, latex = tex.portable(latex)
    latex = re.sub(r"(?<=\\\[\n).*", lambda found: tex.displayed(found[0]), latex)
    latex = re.sub(
        r"(?<!\\)\$((?:\\.|[^\\$])*)\$",
        lambda found: " ".join(f"${piece.strip()}$" for piece in tex.pieces(found[1])),
        latex,
    )
    # Prose that is full of formulas has too few spaces to be justified.
    return f"{comments}\\begingroup\\raggedright\n\n{latex}\n\\endgroup\n"


def _line(line: Line, markup: Markup) -> str:
    if not any(isinstance(part, Words) for part in line):
        return ("$$\n{}\n$$" if markup == "markdown" else "\\[\n{}\n\\]").format(" ".join(map(_latex, line)))
    prose = (Words, Name) if markup == "markdown" else Words
    runs = groupby(line, lambda part: isinstance(part, prose))
    return " ".join(
        " ".join(map(_text, parts)) if is_text else f"${' '.join(map(_latex, parts)).strip()}$"
        for is_text, parts in runs
    )


def _text(part: Part) -> str:
    assert isinstance(part, Words | Name)
    if isinstance(part, Words):
        return part.text
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(part.text.split()))


def _latex(part: Part) -> str:
    if isinstance(part, Algebra):
        return part.latex
    if isinstance(part, Name | Words | Heading):
        return latex_name(part.text)
    if isinstance(part, Matrix):
        rows = r" \\ ".join(" & ".join(map(_latex, cells)) for cells in part.cells)
        return rf"\left[\begin{{array}}{{{'r' * len(part.cells[0])}}} {rows} \end{{array}}\right]"
    text = part.text if isinstance(part, Result) else part
    text = re.sub(r"\b(tanh|exp|ln|max|sin|cos)\b", r"\\\1", text)
    text = re.sub(r"(?<=\d)e(−?\d+)", r" \\times 10^{\1}", text)
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: f"^{{{unicodedata.normalize('NFKC', power[0])}}}", text)
    return tex.portable(text)[1]
