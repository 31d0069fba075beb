"""Ways to write an equation: plain or compact text, LaTeX and Python."""

import keyword
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from playground.core import tex
from playground.core.numbers import rounded, superscript

Number = float | Fraction

_ESCAPES = {sign: "\\" + sign for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
}

_SMALL = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau phi chi psi omega"
_CAPITAL = "Gamma Delta Theta Lambda Sigma Phi Psi Omega"
GREEK = (*_SMALL.split(), *_CAPITAL.split())


def isolated(name: str) -> str:
    """A right-to-left name between Unicode's isolates, or it would reorder the numbers and signs round it."""
    backwards = any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in name)
    return f"\u2068{name}\u2069" if backwards else name


def outside_brackets(name: str) -> str:
    """With _ for each character that is within brackets."""
    depth, flat = 0, ""
    for sign in name:
        depth -= bool(depth and sign in ")]")
        flat += "_" if depth else sign
        depth += sign in "(["
    return flat


def is_compound(name: str) -> bool:
    """Whether it needs brackets to be one factor, as 1/T, T² and species = Gentoo do."""
    return bool(re.search(r"[-+−*/^=·×÷√²³]|^(?:ln|log|sin|cos|tan|exp|sqrt) ", outside_brackets(name)))


def bracketed(name: str) -> str:
    return f"({name})" if is_compound(name) else name


class Text:
    """As the formula reader takes it."""

    minus, times = "−", "·"

    def __init__(self, digits: int | None = None) -> None:
        # How many significant digits a coefficient keeps; None for all.
        self.digits = digits

    def names(self, names: Sequence[str]) -> list[str]:
        """The inputs' names and, last, the target's."""
        *inputs, target = (" ".join(name.split()) for name in names)
        words = [
            name if re.fullmatch(r"[^\W\d²³][^\W²³]*|\(_+\)", outside_brackets(name)) else f"({name})"
            for name in inputs
        ]
        return [isolated(name) for name in (*words, target)]

    def size(self, value: Number) -> str:
        """A number that is not negative."""
        brief = self.digits and not isinstance(value, Fraction)
        return self.exact(rounded(float(value), self.digits or 17) if brief else value)

    def exact(self, value: Number) -> str:
        if isinstance(value, Fraction):
            return str(value)
        text = repr(float(value)).removesuffix(".0")
        if self.digits and re.fullmatch(r"[0-9]{7,}0", text):
            # Zeros that stand for dropped digits are hard to count.
            text = f"{Decimal(text).normalize():e}"
        return re.sub(r"e\+?(-?)0*", r"e\1", text)

    def number(self, value: Number) -> str:
        return self.minus + self.size(-value) if value < 0 else self.size(value + 0)

    def group(self, inner: str) -> str:
        return f"({inner})"

    def over(self, top: str, bottom: str, compound: bool = False) -> str:
        return f"{top}/{self.group(bottom) if compound else bottom}"

    def less(self, name: str, centre: float) -> str:
        return f"{name} {'+' if centre < 0 else self.minus} {self.exact(abs(centre))}" if centre else name

    def shifted(self, name: str, centre: float) -> str:
        return self.group(self.less(name, centre)) if centre else name

    def power(self, base: str, exponent: int) -> str:
        return base if exponent == 1 else base + superscript(exponent)

    def raised(self, base: str, exponent: float) -> str:
        return f"{base}^{self.group(self.number(exponent)) if exponent < 0 else self.number(exponent)}"

    def call(self, function: str, inner: str) -> str:
        return f"{function}({inner})"

    def exp(self, inner: str) -> str:
        return self.call("exp", inner)

    def equation(self, names: list[str], right: str) -> str:
        return f"{names[-1]} = {right}"

    def sum(self, terms: Sequence[tuple[Number, str]]) -> str:
        """Coefficients times factors, with no zero terms, no 1·x and no + −."""
        text = ""
        for value, factor in terms:
            if value:
                size = self.size(max(value, -value))
                term = size if not factor else factor if abs(value) == 1 else size + self.times + factor
                sign = self.minus if value < 0 else "+"
                text += f" {sign} {term}" if text else sign.strip("+") + term
        return text or "0"


class Compact(Text):
    """As short as can be, for a name in the diagram."""

    times = ""

    def call(self, function: str, inner: str) -> str:
        return f"{function} {inner}"


class Latex(Text):
    minus, times = "-", r"\,"

    def names(self, names: Sequence[str]) -> list[str]:
        return [self.group(self.name(name)) if is_compound(name) else self.name(name) for name in names]

    def equation(self, names: list[str], right: str) -> str:
        # Alone on its side, the target needs no brackets.
        return super().equation([names[-1].removeprefix(r"\left(").removesuffix(r"\right)")], right)

    def name(self, name: str) -> str:
        return latex_name(name)

    def exact(self, value: Number) -> str:
        if isinstance(value, Fraction) and value.denominator > 1:
            return self.over(str(value.numerator), str(value.denominator))
        return re.sub(r"e(.*)", r" \\times 10^{\1}", super().exact(value))

    def group(self, inner: str) -> str:
        return rf"\left({inner}\right)"

    def over(self, top: str, bottom: str, compound: bool = False) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def power(self, base: str, exponent: int) -> str:
        return base if exponent == 1 else self.raised(base, exponent)

    def raised(self, base: str, exponent: float) -> str:
        return f"{base}^{{{self.number(exponent)}}}"

    def call(self, function: str, inner: str) -> str:
        return rf"\{function} {inner}"

    def exp(self, inner: str) -> str:
        return f"e^{{{inner}}}"


class Pasted(Latex):
    """Its equations are for pdflatex and a page, where the others are for the screen."""

    def equation(self, names: list[str], right: str) -> str:
        comments, latex = tex.portable(super().equation(names, right))
        return comments + tex.displayed(latex)


class Python(Text):
    """A function `predict` of one argument per input."""

    minus, times = "-", " * "

    def __init__(self, library: str = "np") -> None:
        super().__init__()
        self.library = library

    def names(self, names: Sequence[str]) -> list[str]:
        safe: list[str] = []
        for name in names:
            word = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", name)).strip("_")
            word = word if word.isidentifier() else "x" + re.sub(r"\W", "", word, flags=re.ASCII)
            while keyword.iskeyword(word) or word in ("np", "float", *safe):
                word += "_"
            safe.append(word)
        return safe

    def power(self, base: str, exponent: int) -> str:
        return base if exponent == 1 else self.raised(base, exponent)

    def raised(self, base: str, exponent: float) -> str:
        return f"{base}**{self.number(exponent)}"

    def call(self, function: str, inner: str) -> str:
        return f"{self.library}.{'log' if function == 'ln' else function}({inner})"

    def equation(self, names: list[str], right: str) -> str:
        # Powers of whole-number arrays would overflow.
        floats = "".join(f"    {name} = np.asarray({name}, dtype=float)\n" for name in names[:-1])
        return f"import numpy as np\n\n\ndef predict({', '.join(names[:-1])}):\n{floats}    return {right}\n"


def latex_name(name: str) -> str:
    """A letter, perhaps with an index, is set as mathematics; any other name stays text."""
    if symbol := re.fullmatch(r"([A-Za-z])([0-9₀-₉]*)", name):
        index = unicodedata.normalize("NFKC", symbol[2])
        return symbol[1] + (f"_{{{index}}}" if index else "")
    text = "".join(_ESCAPES.get(sign, sign) for sign in " ".join(name.split()))
    return rf"\text{{{text or '?'}}}"


TEXT, COMPACT, LATEX, PYTHON = Text(), Compact(), Pasted(), Python()
