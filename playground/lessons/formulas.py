"""The formulas in a lesson's text, and the limits that keep typesetting them quick."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

# As in Markdown, a formula hugs its dollar signs, so that two prices in a sentence are not one.
FORMULA = re.compile(r"\$\$(.{1,500}?)\$\$|\$(?=\S)([^$]{1,500}?)(?<=\S)\$(?!\d)", re.DOTALL)
# For a whole text: about a second of layout, or one continued fraction 9 deep.
MOST_WORK = 12_000
# All the spaces, rules and shifts in one formula.
MOST_EMS = 100
_EMS = {"em": 1, "ex": 0.5, "cm": 3, "in": 7, "pc": 1.2, "cc": 1.3, "mm": 0.3}
_ROWS, _ROWS_IF_LONG = ("mrow", "mtd", "mpadded", "mphantom"), ("mstyle", "msqrt", "menclose")
_DEFINERS = (r"\def", r"\newcommand", r"\newenvironment")
_COMMAND = r"\\(?:[a-zA-Z]+|.)"
# Text whose braces are balanced, up to 12 deep.
_BALANCED = r"(?:\\.|[^{}]|\{" * 12 + r"\})*+" * 12
_DEFINITION = re.compile(
    rf"\\(?:def|newcommand)\s*\{{?({_COMMAND})\}}?\s*(?:\[(\d)\]|(?:#(\d))*)\s*\{{({_BALANCED})\}}"
)
_ARGUMENT = rf"\s*(?:\{{({_BALANCED})\}}|({_COMMAND}|[^{{}}]))"
# For writing out one formula's own commands.
_MOST_USES, _MOST_CHARACTERS = 100, 2000


class TexSpan(NamedTuple):
    source: str
    inline: bool
    # What to typeset, unless there is a `fault`.
    latex: str
    fault: str


@lru_cache(maxsize=32)
def paragraphs(text: str) -> list[list[str | TexSpan]]:
    """Each paragraph's words and formulas, in order."""
    result, spent = [], 0
    for paragraph in re.split(r"\n\s*\n", text.strip()):
        first, *rest = FORMULA.split(paragraph)
        parts: list[str | TexSpan] = [first]
        for displayed, inline, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            source, fault = displayed or inline, ""
            latex = _written_out(source)
            if any(command in _DEFINERS for command in re.findall(_COMMAND, latex)):
                fault = "defines a command that cannot be written out briefly. Write it out yourself."
            elif _ems(tree := _tree(latex)) > MOST_EMS:
                fault = f"is too large: its spaces and rules may add up to {MOST_EMS} em."
            elif spent + (work := _work(tree)) > MOST_WORK:
                fault = "is nested too deeply to typeset. Use fewer levels, or fewer such formulas."
            else:
                spent += work
            parts += [TexSpan(source, not displayed, latex, fault), words]
        result.append(parts)
    return result


def formula_faults(text: str) -> Iterator[str]:
    for parts in paragraphs(text):
        for part in parts:
            if isinstance(part, TexSpan) and part.fault:
                yield f"the formula '{part.source[:30]}{'…' * (len(part.source) > 30)}' {part.fault}"


def _written_out(source: str) -> str:
    """With its own commands expanded, which ziamath would do without limit; unchanged if that fails."""
    latex = source
    macros: dict[str, tuple[int, str]] = {}
    for _ in range(_MOST_USES):
        use = next((c for c in re.finditer(_COMMAND, latex) if c[0] in (*_DEFINERS, *macros)), None)
        if use is None:
            return latex
        if found := _DEFINITION.match(latex, use.start()):
            macros[found[1]], body = (int(found[2] or found[3] or 0), found[4]), ""
        elif use[0] in macros and (
            found := re.compile(_ARGUMENT * macros[use[0]][0]).match(latex, use.end())
        ):
            groups = found.groups("")
            given = {f"#{k // 2 + 1}": groups[k] + groups[k + 1] for k in range(0, len(groups), 2)}
            body = "".join(_ended(given.get(part, part)) for part in re.split(r"(#\d)", macros[use[0]][1]))
        else:
            break
        latex = _ended(latex[: use.start()]) + body + latex[found.end() :]
        if len(latex) > _MOST_CHARACTERS:
            break
    return source


def _ended(latex: str) -> str:
    """With a space after a last command, so that a letter which follows is no part of its name."""
    return re.sub(r"(\\[a-zA-Z]+)\Z", r"\1 ", latex)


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
