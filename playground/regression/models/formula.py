"""Any typed formula. Its inputs are named as their columns are, and every other name is a parameter."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from playground.core import limits
from playground.core.errors import InputError
from playground.core.notation import LATEX, TEXT, Python, Text, isolated
from playground.core.numbers import counted, listed, rounded
from playground.data.dataset import Array
from playground.data.formula.calculus import derivative, nodes, substituted
from playground.data.formula.names import in_degrees, spellings, without_unit, without_units
from playground.data.formula.reader import left_side, read, require_apart, result_of
from playground.data.formula.tree import Node, Program, constant, number
from playground.data.formula.writing import factor, symbol, write
from playground.regression.equation import DIGITS, TOLERANCE, Equation
from playground.regression.models.base import Estimate, Function, Model, Points, probes_of, scores
from playground.regression.solvers.basis import peak_of
from playground.regression.solvers.draws import Draws
from playground.regression.solvers.search import followed, linear_solution, searched
from playground.regression.solvers.separable import Problem, Separated
from playground.regression.statistics import t95

MOST_PARAMETERS = 24
_CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")
_KEYS = str.maketrans({"·": "*", "−": "-", "π": "pi"})
Values = tuple[tuple[str, float], ...]


def input_spellings(x_names: Sequence[str]) -> dict[str, str]:
    """x, or x1, x2 and so on, unless a column has that very name."""
    ways = {f"x{joint}{k}": name for k, name in enumerate(x_names, 1) for joint in ("", "_")}
    return (ways if len(x_names) > 1 else {"x": x_names[0]}) | spellings(x_names)


def _require_levels(text: str, x_names: Sequence[str], known: Sequence[str]) -> None:
    """A category's name alone would be taken for a parameter."""
    examples = {without_unit(name.partition(" = ")[0]): name for name in reversed(x_names) if " = " in name}
    for way in sorted((way for way in known if "=" in way and way in text), key=len, reverse=True):
        text = text.replace(way, " ")
    for name, example in examples.items():
        if name not in known and re.search(rf'(?<![\w"]){re.escape(name)}(?![\w"])', text):
            raise InputError(
                f"{isolated(name)} is a category. Write ({isolated(example)}), which is 1 in that group "
                "and 0 elsewhere. The group that comes first in the alphabet has no such term: the others "
                "are measured from it, or it is 1 less all of theirs."
            )


def require_target(text: str, x_names: Sequence[str], y_name: str) -> None:
    """Only the right side is fitted, so the left has to be the target: P, y, P(T) or f(x)."""
    inputs, target = input_spellings(x_names), spellings([y_name])
    _require_levels(text, x_names, [*inputs, *target])
    left = left_side(text, inputs)
    (name, arguments), whole = result_of(left), left.removesuffix("=").strip().strip('"')
    names = {*target, *({"y", *["f", "g"] * bool(arguments)} - inputs.keys())}
    if not whole or whole in target or (name in names and set(arguments) <= {*inputs, "x"}):
        return
    if whole.count("(") > whole.count(")"):
        category = isolated(whole.rpartition("(")[2].strip())
        raise InputError(f"{category} is not a category among the inputs. Make it one, or take its term out.")
    y, other = isolated(without_unit(y_name)), isolated(whole)
    way = f"choose {other} as the target" if whole in inputs else f"make a column of {other} the target"
    raise InputError(
        f"The left of the equals sign must be the target, {y}, and not {other}. "
        f"Write the formula as {y} = …, or {way}."
    )


@dataclass(frozen=True, eq=False)
class Typed:
    """A formula as it is understood. In the tree, input k is named #k, which no parameter can be."""

    tree: Node
    x_names: tuple[str, ...]
    inputs: tuple[str, ...]
    # In order of first appearance.
    parameters: tuple[str, ...]

    def latex(self, tree: Node | None = None, index: str = "") -> str:
        """The formula or another tree of its names, with an index on the inputs if one is given."""
        symbols = [*map(factor, without_units(self.x_names))]
        symbols = [f"{{{each}}}_{index}" if index else each for each in symbols]
        return write(tree or self.tree, LATEX, dict(zip(self.inputs, symbols, strict=True)))

    def equation(self, y_name: str) -> str:
        """LaTeX, with the target on the left."""
        return f"{symbol(without_units([*self.x_names, y_name])[-1])} = {self.latex()}"

    def text(self, tree: Node | None = None) -> str:
        names = TEXT.names([*without_units(self.x_names), ""])
        return write(tree or self.tree, TEXT, dict(zip(self.inputs, names, strict=False)))

    @cached_property
    def angle_note(self) -> str:
        """For an input in degrees that reaches a sine or its kin with no factor that could convert it."""
        angles = {key: name for key, name in zip(self.inputs, self.x_names, strict=True) if in_degrees(name)}
        for call, key in product(nodes(self.tree), angles):
            if call.kind in _CIRCULAR:
                factor = derivative(call.arguments[0], key)
                if not factor.names and abs(factor({})) >= 0.1:
                    turned = Node("/", (Node("*", (*call.arguments, constant("pi"))), number(180)))
                    way = self.text(Node(call.kind, (turned,))).translate(_KEYS)
                    name = isolated(without_unit(angles[key]))
                    return f"{call.kind} takes radians, but {name} is in degrees. Type {way}."
        return ""

    def values(self, coefficients: Sequence[float], x: Array) -> dict[str, Array]:
        return dict(zip((*self.parameters, *self.inputs), (*np.array(coefficients), *x.T), strict=True))

    def evaluate(self, coefficients: Sequence[float], x: Array) -> Array:
        return np.full(len(x), self.tree(self.values(coefficients, x)))

    @cached_property
    def slopes(self) -> Program:
        """By every parameter, held or free."""
        return Program([derivative(self.tree, name) for name in self.parameters])

    def holding(self, values: Mapping[str, float]) -> Node:
        return substituted(self.tree, {name: number(value) for name, value in values.items()}, tidy=False)


@lru_cache(maxsize=16)
def understood(text: str, x_names: tuple[str, ...]) -> Typed:
    """With no text, a line or a plane."""
    plane = " + ".join(["a0", *(f"a{k}*x{k}" for k in range(1, len(x_names) + 1))])
    keys = {name: f"#{k}" for k, name in enumerate(x_names)}
    known = {way: keys[name] for way, name in input_spellings(x_names).items()}
    tree = read(text if text.strip() else plane if len(x_names) > 1 else "a + b*x", known, True, "an input")
    parameters = tuple(name for name in tree.names if name not in keys.values())
    limits.require_at_most(len(parameters), MOST_PARAMETERS, "parameters in the formula")
    require_apart(text, tree, known, keys.values())
    if len(parameters) == len(tree.names) and len(parameters) > 1:
        ways = dict.fromkeys([*map(without_unit, x_names[:4]), "x" if len(x_names) == 1 else "x1"])
        raise InputError(
            f"The formula has no input: {listed(list(parameters))} would all be parameters. "
            f"Write the input as {' or '.join(map(isolated, ways))}."
        )
    return Typed(tree, x_names, tuple(keys.values()), parameters)


@lru_cache(maxsize=16)
def _separated(typed: Typed, fixed: Values) -> Separated:
    used = [name for name in typed.inputs if name in typed.tree.names]
    return Separated(typed.holding(dict(fixed)), used or typed.inputs[:1])


@dataclass(frozen=True, eq=False)
class FormulaFunction(Function):
    typed: Typed
    form: Separated
    values: tuple[float, ...]
    # S with S·Sᵀ the covariance; a fixed parameter's row is 0. None if nothing says how large the noise is.
    root: Array | None = None
    freedom: float = math.inf
    # In each column, a change of the parameters that leaves the curve as it is.
    loose: Array | None = None

    def names(self) -> tuple[str, ...]:
        return self.typed.parameters

    def coefficients(self) -> tuple[float, ...]:
        return self.values

    def spread(self) -> Array | None:
        return self.root

    def settles(self, gradient: Array) -> bool:
        if self.loose is None:
            return True
        return bool((abs(gradient @ self.loose) <= 1e-6 * (abs(gradient) @ abs(self.loose))).all())

    def standard_errors(self) -> list[float | None]:
        errors = zip(self.names(), super().standard_errors(), strict=True)
        return [error if name in self.form.free else None for name, error in errors]

    def evaluate(self, coefficients: Sequence[float], x: Array) -> Array:
        return self.typed.evaluate(coefficients, x)

    def predict(self, x: Array) -> Array:
        return self.evaluate(self.values, x)

    def slopes(self, coefficients: Sequence[float], x: Array) -> Array:
        """∂g/∂p at each point, with a row for each free parameter."""
        rows = [
            np.broadcast_to(row, len(x)) for row in self.form.jacobian(self.typed.values(coefficients, x))
        ]
        return np.nan_to_num(np.reshape(rows, (len(rows), len(x))), posinf=0, neginf=0)

    def band(self, x: Array) -> tuple[Array, Array]:
        middle, reach = self.predict(x), np.nan
        if self.root is not None:
            free = self.root[[name in self.form.free for name in self.names()]]
            reach = t95(self.freedom) * np.hypot.reduce(
                free.T @ self.slopes(self.values, x), axis=0, initial=0
            )
        return middle - reach, middle + reach

    def written(self, probes: Array) -> Equation:
        curve = self.predict(probes)
        tolerance = TOLERANCE * float(np.ptp(curve) or peak_of(curve))
        for digits in DIGITS:
            if peak_of(self.evaluate([rounded(v, digits) for v in self.values], probes) - curve) <= tolerance:
                break

        def right_side(notation: Text, names: list[str]) -> str:
            values = (rounded(value, notation.digits or digits) for value in self.values)
            tree = self.typed.holding(dict(zip(self.names(), values, strict=True)))
            if not isinstance(notation, Python):
                # As the user typed them.
                names = notation.names([*without_units(self.typed.x_names), ""])
            return write(tree, notation, dict(zip(self.typed.inputs, names, strict=False)))

        return Equation(right_side, digits)

    def scales(self, probes: Array, height: float) -> Array:
        slopes = self.typed.slopes(self.typed.values(self.values, probes))
        return height / np.array([abs(np.nan_to_num(each, posinf=0, neginf=0)).max() for each in slopes])


@dataclass
class FormulaModel(Model):
    title, form = "Formula", r"y = g(x)"
    many_inputs = True
    formula: str = ""
    fix: Values = ()
    start: Values = ()

    def phrase(self) -> str:
        return self.formula.strip() or "formula"

    def inputs_used(self, x_names: tuple[str, ...]) -> list[str]:
        typed = understood(self.formula, x_names)
        return [name for name, key in zip(x_names, typed.inputs, strict=True) if key in typed.tree.names]

    def evaluate(self, values: Sequence[float], x: Array, x_names: tuple[str, ...]) -> Array:
        return understood(self.formula, x_names).evaluate(values, x)

    def fit(self, points: Points, quick: bool) -> Estimate:
        require_target(self.formula, points.x_names, points.y_name)
        typed = understood(self.formula, points.x_names)
        for name, value in self.fix + self.start:
            if name not in typed.parameters:
                has = listed(list(typed.parameters) or ["none"])
                raise InputError(f"The formula has no parameter {name}; it has {has}.")
            if not math.isfinite(value):
                raise InputError(f"{name} needs a finite value, not {value}.")
        form = _separated(typed, self.fix)
        outside = _undefined(_problem(typed, form, points))
        if outside.all():
            raise InputError("The formula is undefined at every point.")
        points = points.rows(~outside)
        if len(points.y) < len(form.free):
            raise InputError(
                f"There are too few points: {counted(len(form.free), 'parameter')} cannot be found from "
                f"{counted(len(points.y), 'point')}. Add points, or fix a parameter."
            )
        problem = _problem(typed, form, points)
        p = self._solved(problem, points.last, quick)
        values = dict(self.fix) | dict(zip(form.free, p.tolist(), strict=True))
        function = FormulaFunction(typed, form, tuple(values[name] for name in typed.parameters))
        function, rank, doubts = _judged(function, problem, p, points.sigma)
        remarks = [*doubts, *filter(None, [typed.angle_note])]
        if len(points.y) == rank and not doubts and points.sigma is None:
            remarks.append("With as many parameters as points, none is left over to estimate the errors.")
        if count := int(outside.sum()):
            remarks.append(f"The formula is undefined at {counted(count, 'point')}, left out of the fit.")
        used = self.inputs_used(typed.x_names)
        if unused := [isolated(without_unit(name)) for name in typed.x_names if name not in used]:
            unused[4:] = [f"{len(unused) - 4:,} other inputs"] if len(unused) > 5 else unused[4:]
            remarks.append(f"The formula does not use {listed(unused)}.")
        return Estimate(
            function=function,
            probes=probes_of(points.x),
            **scores(points.y, function.predict(points.x)),
            left_out=outside,
            unique=not doubts,
            converged=doubts != (_UNSETTLED,),
            remarks=tuple(remarks),
            rank=rank,
        )

    def _solved(self, problem: Problem, last: Mapping[str, float], quick: bool) -> Array:
        form = problem.form
        if not form.others:
            p = linear_solution(problem) if form.free else np.zeros(0)
        else:
            found = followed(problem, last) if quick and last.keys() >= set(form.free) else None
            found = searched(problem, dict(self.start), last) if found is None else found
            if found is None:
                raise InputError(
                    "No values of the parameters were found that define the formula at every point."
                )
            p = found
        if not np.isfinite(problem.residuals(p)).all():
            raise InputError("A parameter would be too large for a floating-point number. Use other units.")
        # A term this small is rounding.
        sizes = abs(problem.jacobian(p) * p).max(axis=0)
        p[(sizes < 2e-15 * peak_of(problem.y * problem.weight)) & np.isin(form.free, form.linear)] = 0
        return p


def _problem(typed: Typed, form: Separated, points: Points) -> Problem:
    sigma = np.ones(len(points.y)) if points.sigma is None else points.sigma / points.sigma.min()
    x = {name: np.ascontiguousarray(points.x[:, typed.inputs.index(name)]) for name in form.inputs}
    return Problem(form, x, points.y, 1 / sigma / (peak_of(points.y / sigma) or 1.0))


def _undefined(problem: Problem) -> Array:
    """The points at which no parameters define the formula, as for ln x at 0."""
    form, rows = problem.form, np.arange(len(problem.y))

    def remaining(others: Array) -> Array:
        values = dict.fromkeys(form.linear, 1.0) | dict(zip(form.others, others, strict=True))
        found = form.tree(values | {name: x[rows] for name, x in problem.x.items()})
        return rows[np.broadcast_to(np.isnan(found), len(rows))]

    rows = remaining(np.ones(len(form.others)))
    if len(rows) and form.others:
        few = problem.thinned(200)
        for others in Draws(few)(100, np.ones(len(few.y))):
            if not len(rows := remaining(others)):
                break
    outside = np.zeros(len(problem.y), bool)
    outside[rows] = True
    return outside


_UNSETTLED = (
    "The fit has not converged: the parameters drift on without reaching a best value, so they have no "
    "errors. The formula may not suit these points."
)


def _judged(
    function: FormulaFunction, problem: Problem, p: Array, sigma: Array | None
) -> tuple[FormulaFunction, int, tuple[str, ...]]:
    """With its covariance; how many parameters the points settle; and what is wrong, if anything."""
    form, residuals, jacobian = problem.form, problem.residuals(p), problem.jacobian(p)
    count, size, height = len(residuals), len(p), float(np.linalg.norm(problem.y * problem.weight))
    lengths = np.hypot.reduce(jacobian, axis=0)
    idle = lengths == 0
    for k in np.flatnonzero((lengths * abs(p) < 1e-13 * height) & np.isin(form.free, form.others)):
        # It barely acts. Either its best value is 0, or it has run off to where its slope dies away.
        doubled = np.hypot.reduce(problem.jacobian(p * (1 + np.eye(size)[k]))[:, k])
        idle[k] |= not math.isclose(doubled, lengths[k], rel_tol=0.01)
    lengths[idle] = 1
    u, s, vt = np.linalg.svd(jacobian * ~idle / lengths, full_matrices=False)
    rank = int((s > (1e-10 if form.others else 1e-14)).sum())
    freedom, misfit = count - rank, float(np.linalg.norm(residuals))
    # What one more Gauss–Newton step would still explain, beside the noise.
    explained = float(np.linalg.norm(residuals @ u[:, :rank]))
    if form.others and form.smooth and explained > 1e-3 * misfit / math.sqrt(freedom or 1) + 1e-11 * height:
        return function, rank, (_UNSETTLED,)

    places = np.eye(len(function.values))[:, [function.names().index(name) for name in form.free]]
    root = places @ (vt[:rank].T / s[:rank] / lengths[:, None])
    if sigma is not None:
        function = replace(function, root=root * float(problem.weight[0] * sigma[0]))
    elif freedom:
        function = replace(function, root=root * misfit / math.sqrt(freedom), freedom=freedom)
    if rank == size:
        return function, rank, ()
    loose = np.where(abs(vt[rank:].T) < 1e-7, 0, vt[rank:].T)
    tied = [name for name, row, still in zip(form.free, loose, idle, strict=True) if row.any() and not still]
    doubts = [
        f"The fit is not unique: {name} can change without moving the curve at any point."
        for name, still in zip(form.free, idle, strict=True)
        if still
    ]
    if tied:
        doubts.append(
            f"The fit is not unique: {listed(tied)} cannot be told apart, since these points settle only a "
            "combination of them. Fix one, or write the formula with fewer parameters."
        )
    return replace(function, loose=places @ (loose / lengths[:, None])), rank, tuple(doubts)
