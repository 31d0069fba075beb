"""The derivation of a fit as lines of mathematics. The worker makes them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import count
from typing import NamedTuple

import numpy as np

from playground.core.notation import TEXT, Number, isolated
from playground.core.numbers import counted, rounded, short, signed, subscript
from playground.core.working import Algebra, Cell, Line, Matrix, Name, Result, Shown, Words, elided, room_for
from playground.data.dataset import Dataset
from playground.data.formula.names import without_unit
from playground.data.formula.writing import symbol
from playground.labs.regression.answers import score_name
from playground.labs.regression.headline import TYPESETTABLE
from playground.regression.explain.derivation import (
    NormalEquations,
    can_centre,
    general_symbols,
    normal_equations,
    with_weights,
)
from playground.regression.explain.linearised import curve_symbol, formula_equations, guess_of
from playground.regression.fit import Fit
from playground.regression.models.formula import FormulaFunction, Typed
from playground.regression.solvers.exact import to_float

# Sums that need more digits than this are taken about a centre; floats hold no more than the last.
_LONG, _MOST_DIGITS = 10, 16


class Steps(NamedTuple):
    # Each step's title and its lines.
    steps: list[tuple[str, list[Line]]]
    equations: NormalEquations | None = None
    shown: Shown = ()
    # How many digits the sums are written with.
    digits: int = 5

    @property
    def small(self) -> bool:
        return 0 < len(self.shown) <= 2


def number(value: Number, digits: int = 5) -> str:
    """Exact where that is short: a whole number, a decimal that ends, or a fraction."""
    if not isinstance(value, Fraction):
        if not np.isfinite(value):
            return "too large"
        # Its zeros tell a rounded 18.00 from an exact 18.
        return short(value, digits, steady=abs(rounded(value, digits) - value) > 1e-14 * abs(value))
    if abs(value) < 1e9 and 10**6 % value.denominator == 0:
        text = f"{Decimal(value.numerator) / value.denominator:f}"
        if len(text) <= 9:
            return signed(text)
    return _fraction(value, digits)


def _fraction(value: Number, digits: int) -> str:
    if not isinstance(value, Fraction):
        return number(value, digits)
    if value.denominator < 1000 and abs(value.numerator) < 100_000:
        return signed(str(value))
    return number(to_float(value), digits)


def steps(fit: Fit, data: Dataset, most: int, revealed: bool) -> Steps:
    """A system of more than `most` unknowns is shortened."""
    hidden: list[Line] = [[Words("Hidden until you press H.")]]
    if isinstance(fit.function, FormulaFunction):
        return _formula_steps(fit, fit.function, most, None if revealed else hidden)
    if fit.model.direct:
        answer = _assigned([term.label for term in fit.terms], [term.value for term in fit.terms])
        return Steps([*_direct(fit), ("The steps end at", [answer] if revealed else hidden)])
    size = len(fit.coefficients)
    equations, digits = _workable(fit, data, size <= most)
    symbols, shown = equations.symbols, room_for(size, most)
    transform = fit.model.transform
    names = list(fit.labels)
    if transform and not transform.bounded:
        names[0] = "ln a"
    elif fit.model.degree is None:
        names = [f"a{subscript(k + fit.uncentred)}" for k in range(size)]

    objective, conditions = symbols.objective, list(symbols.conditions)
    each = "each coefficient" if size > 2 else " and ".join(names)
    if size > 2:
        objective, condition, equation = map(with_weights if fit.weighted else str, general_symbols(fit))
        conditions, each = [condition], f"every aⱼ, up to m = {size - 1 + fit.uncentred}"
    if size <= 2 or most > 5:
        sums = _system("sums", _symbolic(fit, equations), names, shown)
    else:
        sums = [Algebra(equation)]
    first: Line = [Algebra(objective)]
    if transform:
        first += [Words("with"), Algebra(symbols.substitution)]
    first += _weights(fit)
    if equations.centre.any():
        places = zip(map(isolated, fit.x_names), map(TEXT.number, equations.centre.tolist()), strict=True)
        origins = [f"{name} measured from {place}" for name, place in places]
        first += map(Name, (f"with {origins[0]}", *origins[1:]))
    if fit.settings.ridge:
        spread = "root mean square" if fit.uncentred else "standard deviation"
        first += [Words(f"s is a term's {spread}")]
    if transform and not transform.bounded:
        answer = _assigned([*names, "so a"], [*equations.solution, fit.coefficients[0]])
    else:
        answer = _assigned(names, equations.solution)
    if equations.centre.any() and not fit.written.labels:
        answer.append(Words("Multiplied out, this is the equation above."))
    caveat = "" if digits else " (too finely balanced to solve from rounded sums)"
    return Steps(
        [
            ("Add up the squared errors" + " in u" * bool(transform), [first]),
            (
                f"At the least {score_name(fit)}, the slope is 0 for {each}",
                [[Algebra(line)] for line in conditions],
            ),
            ("Rearrange: the normal equations", [sums]),
            (
                f"Put in the {counted(fit.rows_used, 'point')}"
                + ", and ridge on the diagonal" * bool(fit.settings.ridge)
                + caveat,
                [_system("numbers", _numeric(equations, digits or 5), names, shown)],
            ),
            ("Solve" if fit.unique else "One of many solutions", [answer] if revealed else hidden),
        ],
        equations,
        shown,
        digits or 5,
    )


def _weights(fit: Fit) -> Line:
    slope = r"(dy/du)_i^2" if fit.transformed else "1"
    return [Words("weighted by"), Algebra(rf"w_i = {slope}/\sigma_i^2")] if fit.weighted else []


def _stand_ins(typed: Typed) -> dict[str, str]:
    """A free letter for each name that the mathematical type cannot set."""
    inputs = [*map(without_unit, typed.x_names)]
    letters = ["x"] if len(inputs) == 1 else [f"x{k}" for k in range(1, len(inputs) + 1)]
    used = [
        (name, x)
        for name, x, key in zip(inputs, letters, typed.inputs, strict=True)
        if key in typed.tree.names
    ]
    free = (f"p{k}" for k in count(1) if f"p{k}" not in (*inputs, *typed.parameters))
    pairs = (*used, *zip(typed.parameters, free, strict=False))
    return {name: letter for name, letter in pairs if not TYPESETTABLE.fullmatch(name)}


def _formula_steps(fit: Fit, function: FormulaFunction, most: int, hidden: list[Line] | None) -> Steps:
    free, linear = function.form.free, not function.form.others
    if not free:
        return Steps(
            [("Nothing to solve", [[Words("The formula has no parameter that is free to change.")]])]
        )
    equations, shown = formula_equations(fit, function), room_for(len(free), most)
    symbols, digits = equations.symbols, (len(free) <= most and _digits_needed(equations)) or 5
    stand_ins = _stand_ins(function.typed)

    def settable(latex: str) -> str:
        for name, letter in stand_ins.items():
            latex = latex.replace(symbol(name), symbol(letter))
        return latex

    letters = [Algebra(settable(symbol(name))) for name in free]
    names = letters if linear else [Algebra(rf"\Delta {each.latex}") for each in letters]
    sums = [_system("sums", _symbolic(fit, equations), names, shown)]
    if len(free) > 2 and most <= 5:
        w = "W" * fit.weighted
        unknowns = "p" if linear else r"\Delta"
        sums = [[Algebra(rf"J^T {w} J\,{unknowns} = J^T {w} r")]]
    if not linear:
        left = f"$r_i = y_i - {curve_symbol(function)}$"
        sums.append([Words(f"{left} is what the guess leaves, and Δ is the step from it.")])
    elif not function.form.offset.equals(0) or (len(free) > 2 and most <= 5):
        sums.append([Words("$r_i$ is $y_i$ less any part of the formula that has no free parameter.")])
    numbers = [_system("numbers", _numeric(equations, digits), names, shown)]
    answer = [_assigned(letters, [fit.values[name] for name in free])]
    points = f"Put in the {counted(fit.rows_used, 'point')}"
    if linear:
        titles = ["Its slopes hold no parameter, so it is linear", "The normal equations", points, "Solve"]
    else:
        guess = guess_of(fit, function)
        numbers.insert(
            0,
            [
                Name(f"= {TEXT.number(guess[name])}{',' * (name != free[-1])}", settable(symbol(name)))
                for name in free
            ],
        )
        numbers, answer = (
            hidden or numbers,
            [_assigned(names, equations.solution), [Words("The steps end at"), *answer[0]]],
        )
        titles = [
            "Near a guess, the curve is linear in its slopes",
            "So a step solves the normal equations (Gauss–Newton)",
            f"{points}, at a guess",
            "Solve, take the step, and repeat",
        ]
    if not fit.unique:
        titles[-1] = "One of many solutions" if fit.converged else "The steps have not converged"
    lines: list[list[Line]] = [
        [[Algebra(settable(line))] for line in symbols.conditions],
        sums,
        numbers,
        hidden or answer,
    ]
    first: Line = [Algebra(settable(symbols.objective)), *_weights(fit)]
    key: Line = [Name(f"is {isolated(name)}.", symbol(letter)) for name, letter in stand_ins.items()]
    opening = "Add up the squared errors", [first, *[key] * bool(key)]
    return Steps([opening, *zip(titles, lines, strict=True)], equations, shown, digits)


def _workable(fit: Fit, data: Dataset, whole: bool) -> tuple[NormalEquations, int | None]:
    """The system and the digits that it needs. It is centred if the equation is, or its sums are long."""
    centred = can_centre(fit) and fit.written.labels is not None
    equations = normal_equations(fit, data, centred)
    if not whole:
        return equations, 4
    digits = _digits_needed(equations)
    if can_centre(fit) and not centred and (digits or _MOST_DIGITS) > _LONG:
        other = normal_equations(fit, data, True)
        if (fewer := _digits_needed(other)) and fewer < (digits or _MOST_DIGITS) - 1:
            return other, fewer
    return equations, digits


def _digits_needed(equations: NormalEquations) -> int | None:
    """The fewest with which the system, as it is written, solves to the answer as that is written."""
    places = _answer_digits(len(equations.solution))
    answer = np.array([_read(_fraction(value, places)) for value in equations.solution])
    with np.errstate(all="ignore"):
        slack = 0.501 * 10 ** (np.floor(np.log10(abs(answer))) + 1 - places)
    for digits in range(places, _MOST_DIGITS + 1):
        system = np.array([[_read(cell) for cell in row] for row in _numeric(equations, digits)])
        if equations.solves(system, answer, slack):
            return digits
    return None


def _read(text: str) -> float:
    if "too large" in text:
        return np.nan
    return to_float(sum(map(Fraction, text.replace("−", "-").split(" + ")), Fraction()))


def _answer_digits(size: int) -> int:
    return 5 if size <= 4 else 4


def _direct(fit: Fit) -> list[tuple[str, list[Line]]]:
    curve = re.sub(r"(\\[a-z]+)|x(?!_)", lambda found: found[1] or "x_i", fit.model.form.removeprefix("y = "))
    slope = r"\frac{\partial F}{\partial ?} = 2\sum r_i \frac{\partial r_i}{\partial ?} = 0"
    total, w = rf"F = \sum r_i^2,\quad r_i = {curve} - y_i", "W" * fit.weighted
    if fit.weighted:
        total, slope = with_weights(total), with_weights(slope)
    slopes: Line = [
        Algebra(slope.replace("?", p) + r"\quad") for p in (*fit.model.letters, "Y")[: len(fit.terms)]
    ]
    return [
        ("Add up the squared errors in y itself", [[Algebra(total), *_weights(fit)]]),
        (f"At the least {score_name(fit)} the slopes are 0, but these are not linear", [slopes]),
        (
            "So solve linear ones again and again (Levenberg–Marquardt)",
            [
                [Algebra(rf"(J^T {w}J + \mu I)\,\Delta = -J^T {w}r")],
                [Words("J holds the slopes of r, Δ is a step, and μ damps it.")],
            ],
        ),
    ]


def _sum(latex: str) -> Algebra:
    """In braces, a sum sign keeps its size whatever stands beside it."""
    return Algebra(latex.replace(r"\sum", r"{\sum}"))


def _symbolic(fit: Fit, equations: NormalEquations) -> list[list[str | Algebra]]:
    """Each row of the matrix, with the right side at its end."""
    symbols, rows = equations.symbols, []
    for j, cells in enumerate(symbols.matrix):
        term = j + fit.uncentred
        ridge = rf" + \lambda s_{{{term}}}^2" if fit.settings.ridge and term else ""
        row: list[str | Algebra] = [_sum(cell + ridge * (j == k)) for k, cell in enumerate(cells)]
        rows.append([*row, _sum(symbols.right[j])])
    return rows


def _numeric(equations: NormalEquations, digits: int) -> list[list[str]]:
    rows = []
    for j, (cells, penalty) in enumerate(zip(equations.matrix, equations.penalty, strict=True)):
        row = [number(cell, digits) for cell in (*cells, equations.right[j])]
        if penalty and len(cells) <= 2:
            row[j] = f"{row[j]} + {number(penalty, digits)}"
        elif penalty:
            row[j] = number(cells[j] + penalty, digits)
        rows.append(row)
    return rows


def _system(
    key: str, rows: Sequence[Sequence[str | Algebra]], names: Sequence[str | Algebra], shown: Shown
) -> Line:
    return [
        Matrix(elided(lambda j, k: rows[j][k], shown, shown), key=(key, "matrix")),
        Matrix(elided(lambda j, _: names[j], shown, [0])),
        "=",
        Matrix(elided(lambda j, k: rows[j][k], shown, [-1]), key=(key, "right")),
    ]


def _assigned(names: Sequence[str | Algebra], values: Sequence[Number]) -> Line:
    size, digits = 16 if len(names) <= 2 else 14 if len(names) <= 4 else 12.5, _answer_digits(len(names))
    return [
        Result(text, size, name.latex) if isinstance(name, Algebra) else Result(f"{name} {text}", size)
        for name, text in zip(names, (f"= {_fraction(value, digits)}  " for value in values), strict=True)
    ]


def terms(derived: Steps, cell: Cell, letters: float) -> Line:
    """The sum in a cell, written out in about this many letters; nothing for a row of dots."""
    key, row, column = cell
    equations, right = derived.equations, key in (("sums", "right"), ("numbers", "right"))
    if equations is None or max(row, column) >= len(derived.shown):
        return []
    j, k = derived.shown[row], derived.shown[column]
    if j is None or k is None:
        return []
    symbols, values = equations.symbols, equations.terms(j, None if right else k)
    name, total = (
        (symbols.right[j], equations.right[j]) if right else (symbols.matrix[j][k], equations.matrix[j][k])
    )
    texts, result = (
        [number(value, derived.digits) for value in values[:40].tolist()],
        number(total, derived.digits),
    )
    room = letters - len(result)
    if len(values) > len(texts) or len(" + ".join(texts)) > room:
        end = ["…", number(float(values[-1]), derived.digits)]
        fitting = [n for n in range(len(texts)) if len(" + ".join(texts[:n] + end)) <= room]
        texts = texts[: max(fitting, default=1)] + end if len(values) > 2 else texts
    written = signed(f"= {' + '.join(texts)} =")
    return [Matrix([[_sum(name)]], brackets=False), written, Result(result)]
