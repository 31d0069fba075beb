"""LaTeX for pasting: in the letters that plain pdflatex has, and broken to fit an article's page."""

import re
import unicodedata
from collections.abc import Iterator

# In ems. An article's text is 33 to 34.5 wide, by its size of type.
WIDTH = 31
_INDENT = 1.5
# A display cannot run on to another page, so a long one becomes several.
_MOST_ROWS = 20


def _pairs(table: str) -> dict[str, str]:
    return {entry[0]: entry[1:] for entry in table.split()}


_MATHS = _pairs(
    r"""α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota κ\kappa
    λ\lambda μ\mu ν\nu ξ\xi οo π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi
    ω\omega Γ\Gamma Δ\Delta ∆\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
    −- ·\cdot ⋅\cdot ×\times ÷\div ±\pm ≤\le ≥\ge ≠\ne ≈\approx ∝\propto ∞\infty ∂\partial ∇\nabla √\surd
    ⊙\odot ⊘\oslash ←\leftarrow →\to ⋯\cdots ⋮\vdots ⋱\ddots ½\tfrac{1}{2} °{}^\circ ′{}' ℓ\ell ħ\hbar ℏ\hbar
    ⟨\langle ⟩\rangle ⁄/ ∕/ << >> ||"""
) | {greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)}
_LETTERS = _pairs(
    r"""ß\ss æ\ae Æ\AE œ\oe Œ\OE ø\o Ø\O ł\l Ł\L ı\i £\pounds €\texteuro ¥\textyen ¢\textcent §\S
    ‰\textperthousand –\textendash —\textemdash ‘\textquoteleft ’\textquoteright “\textquotedblleft
    ”\textquotedblright ¡\textexclamdown ¿\textquestiondown `\textasciigrave"""
)
_ACCENTS = _pairs(
    "\u0300` \u0301' \u0302^ \u0303~ \u0304= \u0306u \u0307. \u0308\" \u030ar \u030bH \u030cv \u0323d \u0327c"
)
_TEXT = r"\\text\{((?:\\[A-Za-z]+\{\}|\\.|[^\\{}])*)\}"
_TOKEN = re.compile(r"\s*(\\(?:begin|end)\{array\}|\\[A-Za-z]+|\\.|\d[\d.]{0,19}|.)", re.DOTALL)
_CLOSERS = {"{": "}", r"\left": r"\right", r"\begin{array}": r"\end{array}"}
_FRACTIONS = (r"\frac", r"\tfrac")
_STYLES = (r"\text", r"\mathrm", r"\mathbf", r"\boldsymbol", r"\ensuremath")
_SCRIPTS = ("^", "_", r"\textsuperscript", r"\textsubscript")
_RELATIONS = ("=", r"\leftarrow", r"\to")
_SIGNS = ("+", "-", r"\odot", r"\oslash")
# Upper bounds on Computer Modern's widths, with the space round each sign.
_WIDTHS = {
    token: ems
    for ems, tokens in (
        (0.17, r"\,"),
        (0.4, "( ) [ ] ."),
        (0.45, ", i j l t"),
        (0.9, r"m w % \% \# \&"),
        (1.1, r"M W \quad"),
        (1.25, r"+ - \times \odot \oslash \cdots \ddots \ldots \sqrt"),
        (1.6, r"= < > \ge \le \ne \approx \propto \to \leftarrow"),
        (2.3, r"\sum \tanh \exp \max \sin \cos \qquad"),
    )
    for token in tokens.split()
}


def portable(latex: str) -> tuple[str, str]:
    """Comments, and the same LaTeX in ASCII. A name in a script that pdflatex lacks is left to a comment."""
    numbers: dict[str, int] = {}

    def converted(found: re.Match[str]) -> str:
        if found[1] is None:
            return re.sub(r"(?<=[A-Za-z])$", " ", _MATHS.get(found[0], "?"))
        text = _spelled(found[1])
        return rf"\text{{{text if text.isascii() else f'name {number(found[1])}'}}}"

    def number(name: str) -> int:
        return numbers.setdefault("".join(filter(str.isprintable, name)), len(numbers) + 1)

    latex = re.sub(rf"{_TEXT}|[^\0-~]", converted, latex)
    return "".join(f"% name {k}: {name}\n" for name, k in numbers.items()), latex


def _spelled(text: str) -> str:
    result = "".join(map(_letter, unicodedata.normalize("NFC", text)))
    script = r"(\\text(?:super|sub)script)\{((?:[^{}]|\{[^{}]*\})*)\}\1\{"
    while (joined := re.sub(script, r"\1{\2", result)) != result:
        result = joined
    return re.sub("-(?=-)", "-{}", result)


def _letter(sign: str) -> str:
    if sign in _MATHS:
        return rf"\ensuremath{{{_MATHS[sign]}}}"
    if sign in _LETTERS:
        return f"{_LETTERS[sign]}{{}}"
    if not sign.isprintable():
        return ""
    base, *marks = list(unicodedata.normalize("NFD", sign))
    if marks and base.isascii() and base.isalpha():
        for mark in marks:
            base = rf"\{_ACCENTS[mark]}{{{base}}}" if mark in _ACCENTS else base
        return base
    plain = unicodedata.normalize("NFKC", sign)
    if plain == sign or set(plain) & set("#$%&_{}\\^~"):
        return sign
    kind, plain = unicodedata.decomposition(sign).split()[0], "".join(map(_letter, plain))
    return rf"\text{kind[1:-1]}script{{{plain}}}" if kind in ("<super>", "<sub>") else plain


def _tokens(latex: str) -> list[str]:
    """Each with the space before it. A group, a matrix or a pair of tall brackets is one token."""
    tokens: list[str] = []
    awaited: list[str] = []
    ending = False
    for found in _TOKEN.finditer(latex):
        if awaited or ending:
            tokens[-1] += found[0]
        else:
            tokens.append(found[0])
        if ending:
            ending = False
        elif found[1] in _CLOSERS:
            awaited.append(_CLOSERS[found[1]])
        elif awaited and found[1] == awaited[-1]:
            ending = awaited.pop() == r"\right"
    return tokens


def _brackets(token: str) -> tuple[str, ...]:
    """The left one, what is between them, and the right one."""
    found = re.fullmatch(r"\\left(\\[a-z]+|.)(.*)\\right(\\[a-z]+|.)", token, re.DOTALL)
    return found.groups() if found else ()


def _cells(token: str) -> list[list[str]]:
    found = re.fullmatch(r"\\begin\{array\}\{r+\}(.*)\\end\{array\}", token.strip(), re.DOTALL)
    return [row.split(" & ") for row in found[1].strip().split(r" \\ ")] if found else []


def width(latex: str, text: bool = False) -> float:
    """In ems, and never too little."""
    total, tokens = 0.0, iter(_tokens(latex))
    for spaced in tokens:
        token = spaced.strip()
        total += 0.45 * (text and spaced[0] == " ")
        if token in _FRACTIONS:
            total += max(width(next(tokens)), width(next(tokens))) + 0.6
        elif token in _SCRIPTS:
            total += 0.85 * width(next(tokens)) + 0.05
        elif token in _STYLES:
            total += width(next(tokens), token == r"\text") * (1.2 if "b" in token else 1)
        elif token.startswith("{"):
            total += width(token[1:-1], text)
        elif brackets := _brackets(token):
            total += width(brackets[1]) + 1.7
        elif cells := _cells(token):
            total += sum(max(map(_cell_width, column)) + 1 for column in zip(*cells, strict=True))
        elif token[:1].isdigit():
            total += 0.5 * len(token) - 0.22 * token.count(".")
        elif text and token in ("+", "-", "="):
            total += 0.8
        elif token:
            wide = 1.1 if text and len(token) > 2 else 0.62 if token.islower() and len(token) == 1 else 0.92
            total += _WIDTHS.get(token, wide)
    return total


def _cell_width(cell: str) -> float:
    # A leading minus has no space round it.
    return width(cell) - 0.44 * cell.startswith("-")


def pieces(latex: str, room: float = WIDTH - _INDENT) -> Iterator[str]:
    """Parts that each fit a line: between equals signs if they can, or else between terms or factors."""
    if width(latex) <= room:
        yield latex
        return
    atoms = _atoms(latex)
    for signs in (_RELATIONS, _SIGNS):
        parts = [""]
        for atom in atoms:
            parts += [""] * (atom.strip() in signs and bool(parts[-1].strip()))
            parts[-1] += atom
        if len(parts) > 1:
            break
    else:
        parts = atoms if len(atoms) > 1 else _opened(_tokens(latex.strip()), room)
    # A sign stays with what follows it.
    lead = parts.pop(0) if len(parts) > 1 and parts[0].strip() in (*_RELATIONS, *_SIGNS) else ""
    for part in parts:
        for piece in pieces(part, room - width(lead)):
            yield lead + piece
            lead = ""


def _atoms(latex: str) -> list[str]:
    """Tokens with their arguments and scripts, which no line break can part."""
    atoms: list[str] = []
    owed = 0
    for token in _tokens(latex):
        name = token.strip()
        if atoms and (owed or name in ("^", "_", "'", "")):
            atoms[-1] += token
        else:
            atoms.append(token)
        takes = name in (*_STYLES, *_SCRIPTS, r"\sqrt") or (
            name[:1] == "\\" and name[1:] in _ACCENTS.values()
        )
        owed = max(owed - 1, 0) + (2 if name in _FRACTIONS else takes)
    return atoms


def _opened(tokens: list[str], room: float) -> list[str]:
    """An atom that is too wide, in a flat form that can be broken."""
    head, last = tokens[0].strip(), tokens[-1].strip()
    inner = last[1:-1]
    if len(tokens) > 2 and tokens[-2].strip() in "^_":
        base, script = "".join(tokens[:-2]), "".join(tokens[-2:])
        if width(script) < room / 4:
            *first, final = pieces(base, room - width(script))
            return [*first, f"{{{final}}}{script}"]
        return [r"\exp(", inner, ")"] if base == "e" else [base, r"\mathbin{\hat{}}(", inner, ")"]
    if head in _FRACTIONS:
        return [f"({tokens[1].strip()[1:-1]})", f"/({inner})"]
    if head == r"\sqrt":
        return ["(", inner, ")^{1/2}"]
    if head in _STYLES:
        atoms = _atoms(inner)
        spaces = [k for k, atom in enumerate(atoms) if k and atom.startswith(" ")] or range(1, len(atoms))
        middle = spaces[len(spaces) // 2]
        return [f"{head}{{{''.join(half)}}}" for half in (atoms[:middle], atoms[middle:])]
    if not (brackets := _brackets(last)):
        return [inner]
    left, inner, right = brackets
    if not (cells := _cells(inner)):
        return [f" {left} {inner} {right} "]
    blocks: list[list[tuple[str, ...]]] = [[]]
    for column in zip(*cells, strict=True):
        blocks += [[]] * bool(blocks[-1] and width(_array([*blocks[-1], column])) > room - 3.2)
        blocks[-1].append(column)
    ends = [(r"\left.", r"\right.\cdots ")] * len(blocks)
    ends[0], ends[-1] = (rf"\left{left}", ends[0][1]), (ends[-1][0], rf"\right{right}")
    return [start + _array(block) + end for block, (start, end) in zip(blocks, ends, strict=True)]


def _array(columns: list[tuple[str, ...]]) -> str:
    rows = r" \\ ".join(map(" & ".join, zip(*columns, strict=True)))
    return rf"\begin{{array}}{{{'r' * len(columns)}}} {rows} \end{{array}}"


def lines(latex: str) -> list[str]:
    filled, used = [""], 0.0
    for piece in pieces(latex):
        if used and used + width(piece) > WIDTH:
            filled.append("")
            used = _INDENT
        filled[-1] += piece
        used += width(piece)
    return [line.strip() for line in filled]


def displayed(latex: str) -> str:
    r"""To go between \[ and \]. Each line of it starts a row."""
    first, *others = (
        r"\quad " * bool(k) + line for row in latex.split("\n") for k, line in enumerate(lines(row))
    )
    if not others:
        return first
    displays, rows = [[f"&{first}"]], _rows(first)
    for line in others:
        if (rows := rows + _rows(line)) > _MOST_ROWS:
            displays.append([])
            rows = _rows(line)
        displays[-1].append(f"&{line}")
    blocks = ("\\begin{aligned}\n" + " \\\\\n".join(each) + "\n\\end{aligned}" for each in displays)
    return "\n\\]\n\\[\n".join(blocks)


def _rows(line: str) -> int:
    return max(part.count("\\\\") for part in line.split(r"\end{array}")) + 1
