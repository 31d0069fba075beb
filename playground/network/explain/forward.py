"""The steps of the forward pass, written out. `j` is the unit to show, or None for the matrix form."""

from collections.abc import Sequence

import numpy as np

from playground.core.notation import LATEX, TEXT
from playground.core.working import (
    Algebra,
    Formatter,
    Line,
    Name,
    Words,
    added,
    cancelled,
    equation,
    shortened,
)
from playground.data.dataset import Array
from playground.data.features import Feature, raw_features
from playground.data.scaling import Scaling
from playground.network.activations import ACTIVATIONS
from playground.network.explain.traced import TracedPoint

OFF = "A unit that is switched off outputs 0 whatever its $u$ is, so its slope is 0 too."

_SHIFT, _SCALE = r"m_{\text{out}}", r"s_{\text{out}}"
_MOST_GIVEN = 32


def at(letter: str, layer: int, j: int | str | None = None) -> str:
    """A symbol with the lectures' layer number: a unit's entry or, in bold, the whole layer's."""
    if j is None:
        bold = "mathbf" if letter.isalpha() else "boldsymbol"
        return rf"\{bold}{{{letter}}}^{{({layer + 1})}}"
    return rf"{letter}_{{{j + 1 if isinstance(j, int) else j}}}^{{({layer + 1})}}"


def whole_layer(symbol: str, values: Array, j: int, fmt: Formatter) -> list[Line]:
    return [[Algebra(symbol), "=", fmt.row(values, j)]] if len(values) > 1 else []


def _scaled(symbol: str, values: Array, scaling: Scaling, j: int | None, fmt: Formatter) -> Line:
    shift, scale, scaled = scaling.shift, scaling.scale, scaling.apply(values)
    spare = [cancelled(value, value - m) for value, m in zip(values, shift, strict=True)]
    if j is None:
        fine = fmt.finer(max(spare))
        inner: Line = ["(", fine.column(values), "−", fine.column(shift), ")"]
        return [Algebra(symbol), "=", *inner, "⊘", fmt.column(scale), "=", fmt.column(scaled)]
    fine = fmt.finer(spare[j])
    text = f"({fine.number(values[j])} − {fine.factor(shift[j])}) / {fmt.factor(scale[j])}"
    return [Algebra(symbol), "=", text, fmt.equals(scaled[j])]


def _feature(feature: Feature, names: Sequence[str], x: Array, fmt: Formatter) -> tuple[str, str]:
    """As a formula, and with this point's numbers."""
    # Only a factor or a power's base needs brackets round a negative number.
    bare = feature.form != "product" and (feature.form != "power" or feature.centre)
    numbers = [*map(fmt.number if bare else fmt.factor, x)]
    return feature.label(LATEX.names([*map(shortened, names)]), LATEX), feature.label(numbers, TEXT)


def scale(traced: TracedPoint, layer: int, j: int | None, fmt: Formatter) -> list[Line]:
    network, data, exact = traced.network, traced.data, Formatter(max(fmt.digits, 10), fmt.most)
    given: Line = [Words(f"Point {traced.row + 1:,}:")]
    names = list(data.input_columns)
    for name in names[:_MOST_GIVEN]:
        if isinstance(place := data.input_columns[name], int):
            given += [Name(shortened(name)), f"= {exact.number(traced.x[place])},"]
        else:
            level = place.levels[int(place.codes(traced.x[None])[0])]
            given += [Name(shortened(name)), "=", Name(shortened(level) + ",")]
    if len(names) > _MOST_GIVEN:
        given.append(Words(f"and {len(names) - _MOST_GIVEN:,} more,"))
    if data.classes:
        given += [Words("class"), Name(shortened(data.classes[int(traced.d.argmax())]))]
    for k, name in enumerate(() if data.classes else data.y_names):
        given += [Words("target"), Name(shortened(name)), f"= {exact.number(traced.d[k])}"]
    lines, plain = [given], network.features == raw_features(data.inputs)
    for i in [] if plain else fmt.shown(network.sizes[0]) if j is None else [j]:
        if i is not None:
            formula, text = _feature(network.features[i], data.x_names, traced.x, exact)
            value = fmt.finer(
                cancelled(traced.features[i], traced.features[i] - network.input_scaling.shift[i])
            )
            lines.append(
                [Algebra(rf"\phi_{{{i + 1}}} = {formula}"), "=", text, value.equals(traced.features[i])]
            )
    inputs = "x" if plain else r"\phi"
    if network.input_scaling.changes_values:
        formula = rf"{at('z', 0, 'i')} = ({inputs}_i - m_i)/s_i"
        note = Words("with the mean $m$ and spread $s$ of the training points")
        lines += [
            [Algebra(formula), note],
            _scaled(at("z", 0, j), traced.features, network.input_scaling, j, fmt),
        ]
        lines += [] if j is None else whole_layer(at("z", 0), traced.z(0), j, fmt)
    else:
        lines.append([Algebra(rf"{at('z', 0, 'i')} = {inputs}_i"), Words("since the inputs are not scaled")])
        lines.append([Algebra(at("z", 0)), "=", exact.row(traced.z(0), j)])
    if network.output_scaling.changes_values:
        # In a word, since any letter may be a column's name.
        formula = rf"d = (\text{{target}} - {_SHIFT})/{_SCALE}"
        lines.append([Algebra(formula), Words("brings the target to the output's scale")])
        one = len(traced.d) == 1
        lines.append(
            _scaled("d" if one else r"\mathbf{d}", traced.d, network.output_scaling, 0 if one else None, fmt)
        )
    return lines


def weighted_sum(traced: TracedPoint, layer: int, j: int | None, fmt: Formatter) -> list[Line]:
    w, b = traced.network.weights[layer - 1], traced.network.biases[layer - 1]
    z, u = traced.z(layer - 1), traced.u(layer)
    if j is None:
        fine = fmt.finer(cancelled(np.c_[w * z, b], abs(u).max()))
        return [
            [Algebra(f"{at('u', layer)} = {at('W', layer)}{at('z', layer - 1)} + {at('b', layer)}")],
            ["=", fine.matrix(w), fine.column(z), "+", fine.column(b), "=", fmt.column(u)],
        ]
    fine = fmt.finer(cancelled(np.r_[w[j] * z, b[j]], u[j]))
    term = at("w", layer, "ji") + at("z", layer - 1, "i")
    formula = rf"{at('u', layer, 'j')} = \sum_i {term} + {at('b', layer, 'j')}"
    return [
        [Algebra(formula)],
        equation(at("u", layer, j), [*fine.products(w[j], z), fine.factor(b[j])], fmt.equals(u[j])),
        *whole_layer(at("u", layer), u, j, fmt),
    ]


def activate(traced: TracedPoint, layer: int, j: int | None, fmt: Formatter) -> list[Line]:
    name, u, z, last = traced.activation(layer), traced.u(layer), traced.z(layer), layer == traced.last
    if name == "softmax":
        return _softmax(traced, j, fmt)
    vector, entry = (r"\mathbf{y}", "y_j") if last else (at("z", layer), at("z", layer, "j"))
    definition = Algebra(rf"\quad f(u) = {ACTIVATIONS[name].latex[0]}")
    # A sine's argument needs its decimals however large it is, and so does an exponent.
    fine = fmt.finer(cancelled(u if j is None else u[j], 1) if ACTIVATIONS[name].sensitive else 0)
    lines: list[Line]
    if j is None:
        lines = [
            [Algebra(f"{vector} = f({at('u', layer)}),"), definition],
            ["=", Algebra("f"), fine.column(u), "=", fmt.column(z)],
        ]
    else:
        filled = ACTIVATIONS[name].filled[0].format(u=fine.factor(u[j]), v=fine.number(u[j]))
        working: Line = ["=", filled] if filled and j not in traced.off(layer) else []
        lines = [
            [Algebra(f"{entry} = f({at('u', layer, 'j')}),"), definition],
            [Algebra(f"y_{{{j + 1}}}" if last else at("z", layer, j)), *working, fmt.equals(z[j])],
            *whole_layer(vector, z, j, fmt),
        ]
    if traced.off(layer):
        lines.append(switched_off(traced, layer))
    scaling = traced.network.output_scaling
    if last and scaling.changes_values:
        for k in range(len(z)) if j is None else [j]:
            m, s, answer = scaling.shift[k], scaling.scale[k], scaling.restore(z)[k]
            fine = fmt.finer(max(cancelled(m, s * z[k]), cancelled(m, answer)))
            text = f"= {fine.number(m)} + {fine.factor(s)}·{fine.factor(z[k])}"
            named: Line = [
                Words("The predicted"),
                Name(shortened(traced.data.y_names[k])),
                Words("in your units is"),
            ]
            lines.append([*named, Algebra(rf"{_SHIFT} + {_SCALE}\,y_{{{k + 1}}}"), text, fine.equals(answer)])
    return lines


def switched_off(traced: TracedPoint, layer: int) -> Line:
    return [Words(f"Switched off: unit {', '.join(str(j + 1) for j in traced.off(layer))}. {OFF}")]


def _exponents(u: Array) -> Array:
    """Large sums are lowered by their maximum, as a calculator would overflow."""
    return u - u.max() if abs(u).max() > 10 else u


def _softmax(traced: TracedPoint, j: int | None, fmt: Formatter) -> list[Line]:
    u, y = traced.u(traced.last), traced.z(traced.last)
    v = _exponents(u)
    powers, fine = np.exp(v), fmt.finer(cancelled(u, 1))
    lines: list[Line] = [[Algebra(r"y_k = \exp u_k \,/\, \sum_i \exp u_i")]]
    if v is not u:
        lines.append(
            [Words("Lowering every $u$ by the largest changes no $y\\!:$"), fine.row(u), "→", fine.row(v)]
        )
    if j is None:
        total = f"/ {fmt.factor(powers.sum())}"
        lines.append(
            [
                Algebra(r"\mathbf{y}"),
                "= exp",
                fine.column(v),
                total,
                "=",
                fmt.column(powers),
                total,
                "=",
                fmt.column(y),
            ]
        )
    else:
        terms = added([f"exp({fine.number(each)})" for each in v])
        terms[0], terms[-1] = f"({terms[0]}", f"{terms[-1]})" if len(terms) > 1 else f"({terms[0]})"
        share = f"= {fmt.factor(powers[j])} / {fmt.factor(powers.sum())}"
        lines.append(
            [Algebra(f"y_{{{j + 1}}}"), f"= exp({fine.number(v[j])}) /", *terms, share, fmt.equals(y[j])]
        )
        lines += whole_layer(r"\mathbf{y}", y, j, fmt)
    name = Name(shortened(traced.data.classes[int(traced.d.argmax())]))
    return [
        *lines,
        [Algebra(r"\mathbf{d}"), "=", fmt.row(traced.d, j), Words("is one-hot, with its 1 at class"), name],
    ]


def loss(traced: TracedPoint, layer: int, j: int | None, fmt: Formatter) -> list[Line]:
    y, d, value = traced.z(layer), traced.trace.target, traced.trace.loss
    if traced.activation(layer) == "softmax":
        k = int(d.argmax())
        text = f"−ln({fmt.finer(cancelled(1, value)).number(y[k])})"
        if y[k] < 1e-300:
            v = _exponents(traced.u(layer))
            text = f"ln({fmt.number(np.exp(v).sum())}) − {fmt.factor(v[k])}"
        return [
            [Algebra(r"E_n = -\sum_k d_k \ln y_k")],
            [Algebra(rf"E_n = -\ln y_{{{k + 1}}}"), "=", text, fmt.equals(value)],
            [Words("Only the true class counts, as every other $d_k$ is 0.")],
        ]
    fine = [fmt.finer(cancelled(a, a - b)) for a, b in zip(y, d, strict=True)]
    terms = [f"½({p.number(a)} − {p.factor(b)})²" for p, a, b in zip(fine, y, d, strict=True)]
    lines: list[Line] = [
        [Algebra(r"E_n = \frac{1}{2}\sum_k (y_k - d_k)^2")],
        equation("E_n", terms, fmt.equals(value)),
    ]
    if (scaling := traced.network.output_scaling).changes_values:
        errors = scaling.scale * (y - d)
        terms = [f"½({product})²" for product in fmt.products(scaling.scale, y - d)]
        note = Words("In your units, as on the loss curve, each error is $s_t$ times as large:")
        lines.append([note, *added(terms), fmt.equals(errors @ errors / 2)])
    return lines
