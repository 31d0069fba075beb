"""A fit as a report states it: the equation in letters, and then each parameter with its error."""

import re

from playground.core import tex
from playground.core.notation import LATEX, latex_name
from playground.core.numbers import short
from playground.data.formula.names import without_units
from playground.data.formula.writing import factor, symbol
from playground.labs.regression.answers import derived_terms, result
from playground.labs.regression.headline import Headline, headline
from playground.regression.fit import Fit
from playground.regression.models.formula import FormulaFunction

_SCORES = {"χ²/ν": r"\chi^2/\nu", "R²": "R^2", "R², uncentred": r"R^2\text{, uncentred}"}


def _in_letters(fit: Fit) -> str:
    """LaTeX. A model with no letters, or one whose letters the columns have taken, keeps its numbers."""
    if isinstance(fit.function, FormulaFunction):
        return fit.function.typed.equation(fit.y_name)
    across, up = without_units([fit.x_names[0], fit.y_name])
    x, target = factor(across), symbol(up)
    if len(fit.x_names) > 1 or fit.written.labels or {x, target} & {*"abYe"}:
        return fit.headline
    if fit.model.letters:
        form = fit.model.form.replace("a + ", "") if fit.uncentred else fit.model.form
        symbols = {"x": rf"\,{{{x}}}", "y": target}
        return re.sub(r"(\\,)?([xy])", lambda found: symbols[found[2]], form)
    if fit.model.title == "Polynomial":
        powers = range(fit.uncentred, len(fit.terms) + fit.uncentred)
        terms = [f"a_{{{k}}}" + rf"\,{LATEX.power(x, k)}" * bool(k) for k in powers]
        return f"{target} = " + " + ".join(terms if len(terms) < 7 else [*terms[:3], r"\cdots", terms[-1]])
    return fit.headline


def lettered(fit: Fit, ink: str) -> Headline:
    """Its text is for names that cannot be typeset."""
    latex, text = _in_letters(fit), fit.headline_text
    if isinstance(fit.function, FormulaFunction):
        text = f"{fit.y_name} = {fit.function.typed.text()}"
    brief = fit.model.degree and latex != fit.headline
    return headline("" if brief else text, ink, latex, [*fit.x_names, fit.y_name])._replace(text=text)


def stated(fit: Fit) -> list[tuple[str, str, str]]:
    """A name, a sign and a value for each parameter, and then for a score. A colon follows a term's name."""
    sign = " =" if fit.function.names() or not (fit.written.labels or len(fit.x_names) > 1) else ":"
    rows = [(term.label, sign, result(fit, term)) for term in fit.terms]
    if fit.ceiling and fit.ceiling_source == "given":
        rows.append(("Y", " =", short(fit.ceiling, 6)))
    if fit.chi_ratio is not None:
        rows.append(("χ²/ν", " =", short(fit.chi_ratio, 3)))
    elif fit.r_squared is not None:
        rows.append(("R²" + ", uncentred" * fit.uncentred, " =", short(fit.r_squared, 4)))
    return rows


def latex_with_errors(fit: Fit) -> str:
    rows = [_in_letters(fit)]
    for name, sign, value in [*stated(fit), *((name, " =", text) for name, text in derived_terms(fit))]:
        name = _SCORES.get(name) or symbol(name)
        number = re.sub(r"e(.*)", r" \\times 10^{\1}", value.replace("−", "-"))
        number = latex_name(value) if value[0].isalpha() else number.replace("±", r"\pm")
        rows.append(rf"{name}\colon {re.sub('^-', '{-}', number)}" if sign == ":" else f"{name} = {number}")
    comments, latex = tex.portable("\n".join(rows))
    return comments + tex.displayed(latex)
