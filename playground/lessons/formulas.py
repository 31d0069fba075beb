"""The formulas in a lesson's text, and the limits that keep typesetting them quick."""

import re
from xml.etree import ElementTree

from playground.core.errors import InputError

# As in Markdown, a formula hugs its dollar signs, so that two prices in a sentence are not one.
FORMULA = re.compile(r"\$\$(.{1,500}?)\$\$|\$(?=\S)([^$]{1,500}?)(?<=\S)\$(?!\d)", re.DOTALL)
# For a whole text: about a second of layout, or one continued fraction 9 deep.
MOST_WORK = 12_000
# All the spaces, rules and shifts in one formula.
MOST_EMS = 100
_EMS = {"em": 1, "ex": 0.5, "cm": 3, "in": 7, "pc": 1.2, "cc": 1.3, "mm": 0.3}
_ROWS, _ROWS_IF_LONG = ("mrow", "mtd", "mpadded", "mphantom"), ("mstyle", "msqrt", "menclose")
_MACRO = re.compile(r"\\(?:def|newcommand|newenvironment)(?![a-zA-Z])")


def require_typesettable(text: str) -> None:
    work = 0
    for found in FORMULA.finditer(text):
        latex = found[1] or found[2]
        name = f"The formula '{latex[:30]}{'…' * (len(latex) > 30)}'"
        if _MACRO.search(latex):
            raise InputError(f"{name} defines a command, which could grow without limit. Write it out.")
        tree = _tree(latex)
        work += _work(tree)
        if work > MOST_WORK:
            raise InputError(
                f"{name} is nested too deeply to typeset. Use fewer levels, or fewer such formulas."
            )
        if _ems(tree) > MOST_EMS:
            raise InputError(f"{name} is too large: its spaces and rules may add up to {MOST_EMS} em.")


def _tree(latex: str) -> ElementTree.Element:
    """The MathML that would be laid out, since LaTeX has many ways to nest without a brace."""
    # Imported here because it is slow to load, and many texts have no formula.
    from ziamath.tex import tex2mml

    try:
        return ElementTree.fromstring(tex2mml(latex))
    except Exception:
        # The converter has no error class of its own. A slip is shown as its source, which costs nothing.
        return ElementTree.Element("math")


def _work(tree: ElementTree.Element) -> int:
    """ziamath lays out everything in a row twice."""
    work, waiting = 0, [(tree, 1)]
    while waiting:
        node, times = waiting.pop()
        tag = node.tag.rpartition("}")[2]
        times *= 2 if tag in _ROWS or (tag in _ROWS_IF_LONG and len(node) > 1) else 1
        work += times * max(len(node.text or ""), 1)
        waiting += [(child, times) for child in node]
    return work


def _ems(tree: ElementTree.Element) -> float:
    sizes = ("width", "height", "depth", "voffset", "lspace", "linethickness")
    lengths = " ".join(node.get(name, "") for node in tree.iter() for name in sizes)
    found = re.findall(r"(\d*\.?\d+(?:e[-+]?\d+)?|inf|nan)\s*([a-z]*)", lengths.lower().replace("_", ""))
    return sum(float(number.replace("nan", "inf")) * _EMS.get(unit, 0.1) for number, unit in found)
