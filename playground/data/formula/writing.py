"""A tree as text, LaTeX or Python, with only the brackets that it needs."""

import re
from collections.abc import Mapping
from itertools import accumulate

from playground.core.notation import GREEK, TEXT, Latex, Python, Text, is_compound, latex_name
from playground.data.formula.functions import OPERATIONS
from playground.data.formula.tree import Node

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
# Typesetting takes twice as long with each level of nesting.
_DEEPEST = 9
_BRACKETS = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor "), "ceil": (r"\lceil ", r"\rceil ")}
_SYMBOL = re.compile(rf"({'|'.join(GREEK)}|[A-Za-zΑ-ω])(?:([0-9]+)|_([A-Za-z0-9]+))?")
_LETTERS = dict(zip(GREEK, "αβγδεζηθκλμνξρστφχψωΓΔΘΛΣΦΨΩ", strict=True))


def letter_and_index(name: str) -> tuple[str, str]:
    """As `symbol` sets them. Any other name is whole, with no index."""
    parts = _SYMBOL.fullmatch(name)
    return (_LETTERS.get(parts[1], parts[1]), parts[2] or parts[3] or "") if parts else (name, "")


def symbol(name: str) -> str:
    """LaTeX for a typed name: tau is τ, and x0 and V_max have subscripts."""
    parts = _SYMBOL.fullmatch(name)
    if not parts:
        return latex_name(name)
    letter, index = rf"{{\{parts[1]}}}" if parts[1] in GREEK else parts[1], parts[2] or parts[3]
    return rf"{letter}_{{\mathrm{{{index}}}}}" if index else letter


def factor(name: str) -> str:
    """The same within a formula, where a name such as 1/T needs brackets."""
    return Latex().group(symbol(name)) if is_compound(name) else symbol(name)


def write(tree: Node, notation: Text, names: Mapping[str, str] | None = None) -> str:
    """`names` are already in the notation. Any other name stands for itself."""
    text = _Writer(notation, names or {}).part(tree)[0]
    if isinstance(notation, Latex):
        marks = re.findall(r"\\left|\\right|[{}]", text)
        if max(accumulate(1 if mark in ("{", r"\left") else -1 for mark in marks), default=0) > _DEEPEST:
            # Flat text, with the names set between its pieces.
            pieces = write(tree, TEXT, {name: f"\0{name}\0" for name in tree.names}).split("\0")
            shown = {name: (names or {}).get(name) or symbol(name) for name in tree.names}
            return " ".join(shown[p] if k % 2 else latex_name(p) for k, p in enumerate(pieces) if p)
    return text


def _ends_in_division(tree: Node) -> bool:
    return tree.kind == "/" or (tree.kind in ("*", "negative") and _ends_in_division(tree.arguments[-1]))


class _Writer:
    def __init__(self, notation: Text, names: Mapping[str, str]) -> None:
        self.notation, self.names, self.minus = notation, names, notation.minus
        self.latex = isinstance(notation, Latex)
        # Whether a division is stacked. Within a fraction or an exponent it takes a slash, to stay low.
        self.stacks = self.latex
        self.library = notation.library if isinstance(notation, Python) else ""

    def at_least(self, level: int, tree: Node, signed: bool = True) -> str:
        text, binding = self.part(tree)
        loose = binding < level or (not signed and text.startswith(self.minus))
        return self.notation.group(text) if loose else text

    def low(self, tree: Node) -> tuple[str, int]:
        stacks, self.stacks = self.stacks, False
        found = self.part(tree)
        self.stacks = stacks
        return found

    def negated(self, text: str) -> str:
        return text[1:] if text.startswith(self.minus) else self.minus + text

    def part(self, tree: Node) -> tuple[str, int]:
        """The text, and how tightly it holds together."""
        notation = self.notation
        u, v = (tree.arguments * 2 or (tree, tree))[:2]
        match tree.kind:
            case "name":
                return self.names.get(tree.name) or (symbol(tree.name) if self.latex else tree.name), _ATOM
            case "constant" if self.library:
                return f"{self.library}.{tree.name}", _ATOM
            case "constant":
                return {"pi": r"{\pi}" if self.latex else "π"}.get(tree.name, "e"), _ATOM
            case "number":
                text = self.minus * (tree.value < 0) + notation.exact(abs(tree.value))
                return text, _PRODUCT if tree.value < 0 or r"\times" in text else _ATOM
            case "negative":
                return self.negated(self.at_least(_PRODUCT, u)), _PRODUCT
            case "+" | "-":
                right = self.part(v)[0] if tree.kind == "+" else self.negated(self.at_least(_PRODUCT, v))
                sign = self.minus if right.startswith(self.minus) else "+"
                return f"{self.part(u)[0]} {sign} {right.removeprefix(self.minus)}", _SUM
            case "*":
                right = self.at_least(_PRODUCT, v, signed=False)
                times = r" \cdot " if self.latex and re.match(r"\d|\\frac", right) else notation.times
                slashed = self.latex and not self.stacks and _ends_in_division(u)
                return self.at_least(_POWER if slashed else _PRODUCT, u) + times + right, _PRODUCT
            case "/" if self.stacks:
                top, binding = self.low(u)
                sign = self.minus * (binding > _SUM and top.startswith(self.minus))
                return sign + notation.over(top.removeprefix(sign), self.low(v)[0]), _PRODUCT
            case "/":
                return f"{self.at_least(_PRODUCT, u)}/{self.at_least(_POWER, v)}", _PRODUCT
            case "^" if self.latex:
                return f"{self.at_least(_ATOM, u)}^{{{self.low(v)[0]}}}", _POWER
            case "^":
                sign = "**" if self.library else "^"
                base = self.at_least(_ATOM, u)
                base = notation.group(base) if re.fullmatch(r"[\d.]+e-?\d+", base) else base
                return base + sign + self.at_least(_ATOM, v), _POWER
        return self.call(tree)

    def call(self, tree: Node) -> tuple[str, int]:
        # A rounded equation is a headline, which has little height.
        brief = bool(self.notation.digits)
        name, parts = tree.kind, [(self.low if brief else self.part)(each)[0] for each in tree.arguments]
        if self.library == "torch":
            # Its functions take no plain numbers.
            parts = [
                text if argument.names else f"torch.tensor({text}, dtype=torch.float64)"
                for text, argument in zip(parts, tree.arguments, strict=True)
            ]
        if self.library:
            return (OPERATIONS[name].code or f"@.{name}({{0}})").replace("@", self.library).format(
                *parts
            ), _ATOM
        inner = ", ".join(parts)
        if not self.latex:
            return self.notation.call(name, inner), _ATOM
        if name == "exp" and r"\frac" not in inner and not (brief and "^" in inner):
            return self.notation.exp(inner), _POWER
        if name == "sqrt":
            return rf"\sqrt{{{inner}}}", _POWER
        if name in _BRACKETS:
            return rf"\left{_BRACKETS[name][0]}{inner}\right{_BRACKETS[name][1]}", _ATOM
        return rf"\mathrm{{{name}}}{self.notation.group(inner)}", _ATOM
