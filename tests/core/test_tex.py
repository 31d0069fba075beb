"""Copied LaTeX compiles with pdflatex and amsmath alone, and fits an article's page."""

import re
import shutil
import subprocess
from functools import cache

import numpy as np
import pytest

import playground
from playground.core import tex
from playground.core.notation import LATEX
from playground.data.dataset import Dataset
from playground.data.features import Feature
from playground.labs.regression.stated import latex_with_errors
from playground.network.activations import ACTIVATIONS
from playground.network.explain.exercise import exercise
from playground.network.explain.order import PassPosition
from playground.network.explain.traced import TracedPoint
from playground.network.initial import initial_network
from playground.network.settings import Layer, NetworkSettings
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve
from playground.session import edits
from tests.network.test_inside import tour_of

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
NAMES = [
    *("CO₂ (µg/m³)", "θ", "R (Ω)", "T (°C) ± ½", "Größe à Łódź", "温度", "масса", "زمن", "🙂\x07"),
    *("$a_b^c%#&~{}\\", "a<b|c>--", "x\u0304 Å Ω ‰ € m⁻¹", "％＄", "W" * 90, "a very long name " * 12),
]


def named(x, y, names):
    return Dataset(x, y[:, None], np.zeros(len(y), bool), tuple(names[:-1]), (names[-1],))


def fitted(names, rows=40, **options):
    rng = np.random.default_rng(1)
    x = rng.uniform(1, 3, (rows, len(names) - 1))
    found = playground.fit(x, 3 + np.sin(3 * x[:, 0]) + rng.normal(0, 0.1, rows), **options)
    spelled = LATEX.names(names)
    return LATEX.equation(spelled, found.written.write(LATEX, spelled))


def with_errors():
    rng = np.random.default_rng(1)
    x = rng.uniform(1, 3, (40, len(NAMES)))
    y = 3 + np.sin(3 * x[:, 0]) + rng.normal(0, 0.1, 40)
    formulas = ("I_0*exp(-x/tau) + größe", "a*b*x", "ж*x + 温")
    options = [
        {"model": "polynomial", "degree": 20},
        {"model": "logistic"},
        {"sigma": "5%"},
        {"intercept": False},
    ]
    cases = [
        (named(x[:, :1], y * 1e-9, ["θ (°)", "масса"]), each)
        for each in [*options, *({"model": "formula", "formula": f} for f in formulas)]
    ]
    cases += [
        (named(x, y, [*NAMES, "y"]), {"model": "multilinear"}),
        (named(x[:, :1] + 2000, y, ["year", "y"]), {"model": "polynomial", "degree": 6}),
    ]
    return [latex_with_errors(solve(data, RegressionSettings(**each))) for data, each in cases]


@cache
def equations():
    long = "+".join(f"{k}.123456789*x^{k}" for k in range(1, 9))
    formulas = [f"a*({long})/(b+{long})", f"a*exp(-({long})/1e9)", f"a*sqrt({long})+b*abs({long})^2"]
    formulas += [f"a*2^(({long})/1e9)", "a*" + "sin(1.23456789+" * 12 + "x" + ")" * 12, "Ω*sin(θ*x)+größe"]
    return [
        *with_errors(),
        *(fitted([name, name + "2"], degree=2) for name in NAMES),
        *(fitted(["CO₂", "θ"], model=model) for model in ("power", "exponential", "logistic")),
        *(fitted(["time (s)", "y"], degree=degree) for degree in (3, 9, 20)),
        *(fitted(["x", "y"], formula=formula) for formula in formulas),
        fitted([*NAMES, "y"]),
        fitted([f"input {k}" for k in range(201)], rows=260),
    ]


@cache
def passes():
    def traced(data, settings):
        return TracedPoint.of(initial_network(settings, data), data, PassPosition())

    sheet, rng = edits.first_document().sheet, np.random.default_rng(2)
    data = named(rng.normal(size=(9, len(NAMES) - 1)) * 1e-7, rng.normal(size=9), NAMES)
    features = (Feature(), Feature(i=5, power=3, centre=0.5), Feature("product", 0, 13), Feature("sin", 9))
    return [
        exercise(traced(sheet.data, sheet.network), "latex"),
        exercise(traced(data, NetworkSettings(layers=(Layer(2, "relu"),), scaling=False)), "latex"),
        exercise(traced(data, NetworkSettings(layers=(Layer(2, "tanh"),), features=features)), "latex"),
        exercise(tour_of(units=40), "latex"),
        exercise(tour_of("gelu", "softmax", 9), "latex", 10),
        *(exercise(tour_of(name, units=1), "latex") for name in ACTIVATIONS if name != "softmax"),
    ]


def body():
    return "\n\n".join([*(f"\\[\n{each}\n\\]" for each in equations()), *passes()])


def compiled(folder, text, size=10):
    source = rf"\documentclass[{size}pt]{{article}}\usepackage{{amsmath}}\begin{{document}}"
    (folder / "a.tex").write_text(f"{source}\n{text}\n\\end{{document}}\n", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "a.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="latin-1")
    log = (folder / "a.log").read_text(encoding="latin-1")
    assert not re.findall(r"^(?:!|Overfull|Missing character).*", log, re.MULTILINE) and not done.returncode
    return log


def rows_of(text):
    for display in re.findall(r"\\\[\n(.*?)\n\\\]", text, re.DOTALL):
        for row in display.splitlines():
            if not re.match(r"%|\\(begin|end)\{aligned", row):
                yield row.removeprefix("&").removesuffix(r" \\")


@needs_tex
@pytest.mark.parametrize("size", [10, 12])
def test_everything_compiles_and_fits(tmp_path, size):
    compiled(tmp_path, body(), size)


@needs_tex
def test_no_line_is_wider_than_it_is_taken_to_be(tmp_path):
    rows = [row for row in dict.fromkeys(rows_of(body())) if tex.width(row) > 20]
    measure = r"\setbox0\hbox{{$\displaystyle {}$}}\typeout{{wide \the\wd0}}"
    widths = re.findall(r"^wide (.*)pt", compiled(tmp_path, "\n".join(map(measure.format, rows)) + "."), re.M)
    assert [row for row, wide in zip(rows, widths, strict=True) if float(wide) > 10.3 * tex.width(row)] == []


def test_everything_is_ascii_balanced_and_narrow():
    assert re.sub(r"(?m)^%.*", "", body()).isascii()
    for row in rows_of(body()):
        bare = re.sub(r"\\[\\{}]", "", row)
        assert bare.count("{") == bare.count("}")
        assert len(re.findall(r"\\left\b", row)) == len(re.findall(r"\\right\b", row))
        assert tex.width(row) < 32.5


def test_breaking_a_line_loses_no_number():
    latex = "y = " + " + ".join(rf"{k}.0123456789\,\left(x - 2\right)^{{{k}}}" for k in range(90))
    assert "".join(tex.lines(latex)).replace(" ", "") == latex.replace(" ", "")
    cells = [[f"{r}.{c}0001" for c in range(30)] for r in range(3)]
    rows = r" \\ ".join(map(" & ".join, cells))
    blocks = tex.lines(rf"\left[\begin{{array}}{{{'r' * 30}}} {rows} \end{{array}}\right]")
    assert len(blocks) > 3
    for r, row in enumerate(cells):
        assert re.findall(rf"\b{r}\.\d+", " ".join(blocks)) == row


def test_names_keep_their_meaning():
    assert LATEX.equation(LATEX.names(["θ", "CO₂"]), LATEX.name("θ")) == (
        r"\text{CO\textsubscript{2}} = \text{\ensuremath{\theta}}"
    )
    assert tex.portable(r"\text{温度} = \text{é} + \text{温度}") == (
        "% name 1: 温度\n",
        r"\text{name 1} = \text{\'{e}} + \text{name 1}",
    )


@needs_tex
def test_a_wide_network_takes_a_few_pages_and_a_small_one_is_whole(tmp_path):
    small, wide = (exercise(tour_of("gelu", units=units), "latex") for units in (8, 32))
    assert r"\vdots" not in small and "shown in part" not in small
    assert r"\ddots" in wide and "shown in part" in wide
    assert int(re.search(r"\((\d+) pages", compiled(tmp_path, wide))[1]) <= 9
