"""A student's answer to a question, checked against the state on screen."""

import re
from math import isclose, isfinite

from playground.core.errors import InputError
from playground.core.numbers import beside_error, short
from playground.data.formula.reader import read
from playground.lessons.conditions import holds, multiple, quantity
from playground.lessons.library import UNSET, Choice, Question
from playground.lessons.measures import named
from playground.lessons.measures.state import State
from playground.lessons.measures.terms import missing_parameter
from playground.lessons.playing import Opening, filled

LEAST_WORDS = 3
# The ± before an error, and a unit or an error after a number.
_AROUND = re.compile(r"^(?:±|\+/?-)|(?<=\d)\s*(?:(?!(?:pi|e)$)[^\W\d]+\.?|(?:±|\+/-)[^()]*)$")
_COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def answer_state(opened: Opening, state: State) -> State:
    """What the right answer is read from, for a student who is in this state."""
    ask = opened.step.ask
    return opened.solution if ask and ask.of_solution else state


def objection(ask: Question, answer: str, state: State) -> str:
    """What is wrong with an answer, or nothing. A choice is answered by its text, as the lesson has it."""
    if ask.number:
        return _about_number(ask, answer, state)
    if ask.choice:
        chosen = next((choice for choice in ask.choice if choice.text == answer), None)
        if chosen and is_right(chosen, state):
            return ""
        return filled(chosen.reply, state) if chosen and chosen.reply else "Not that one. Look again."
    if len(re.findall(r"\w+", answer)) < LEAST_WORDS:
        return "Write a whole sentence."
    found = [
        any(re.search(rf"(?<!\w){re.escape(filled(word, state))}", answer, re.IGNORECASE) for word in group)
        for group in ask.words
    ]
    if all(found):
        return ""
    return (
        "That is part of it. What else?"
        if any(found)
        else "The check looks for a key word, and finds none. Try it another way."
    )


def is_right(choice: Choice, state: State) -> bool:
    return all(holds(condition, state) for condition in choice.when) if choice.when else choice.right


def model_answer(ask: Question, state: State) -> str:
    if ask.number:
        wanted = _wanted(ask, state)
        digits = (f"{wanted:.{count}g}" for count in range(4, 18))
        return "" if wanted is None else next((t for t in digits if not _about_number(ask, t, state)), "")
    if ask.choice:
        return next((choice.text for choice in ask.choice if is_right(choice, state)), "")
    return filled(ask.example, state)


def _wanted(ask: Question, state: State) -> float | None:
    wanted = None if ask.number == UNSET else quantity(ask.number, state)
    if wanted is not None and not isinstance(wanted, int | float):
        raise InputError(f"A question asks for '{ask.number}', which is not a number.")
    return wanted


def _as_shown(ask: Question, wanted: float, state: State) -> float:
    """A value with a standard error is shown to few digits, and no student can be asked for more."""
    factor, name = multiple(ask.number)
    error = named(name, state).error if name and factor == "1" else None
    return beside_error(wanted, error(state)) if error else wanted


def accepted(ask: Question, state: State) -> str:
    """For an author: the numbers that would be right just now."""
    try:
        wanted = _wanted(ask, state)
    except InputError:
        wanted = None
    if wanted is None:
        return ""
    shown = _as_shown(ask, wanted, state)
    also = f", and {short(shown, 6)} as it is shown" * (not isclose(shown, wanted, rel_tol=ask.within))
    if isinstance(wanted, int) or not (ask.within and wanted):
        return f"Accepts only {short(wanted, 6)}{also}."
    low, high = (short(wanted + sign * abs(wanted) * ask.within, 6) for sign in (-1, 1))
    return f"Accepts {low} to {high}{also}."


def _about_number(ask: Question, answer: str, state: State) -> str:
    wanted = _wanted(ask, state)
    if wanted is None:
        if name := missing_parameter(multiple(ask.number)[1], state):
            return f"The question is about a parameter called {name}. Use that name in your formula."
        return "There is no such number on screen just now. Undo, or restart the step."
    if not (readings := _readings(answer)):
        return "Type a number, such as 0.25, 25% or 1/4."
    # A count is right or wrong.
    within = 0 if isinstance(wanted, int) else ask.within

    def near(value: float, share: float) -> bool:
        return any(isclose(each, value, rel_tol=share + 1e-12, abs_tol=1e-12) for each in readings)

    if near(wanted, within) or near(_as_shown(ask, wanted, state), 0):
        return ""
    # A slip that the lesson foresees is no matter of digits.
    if any(near(slip, within) for wrong in ask.wrong for slip in _readings(wrong) if slip * wanted > 0):
        return "That is a common slip. Read the question again."
    if near(-wanted, within):
        return "The size is right. Check the sign."
    if within and wanted % 1 and near(wanted, 0.05 + within):
        return "Close, but not right. Check your work, and keep more digits."
    return "That is not it. Try again."


def _readings(answer: str) -> list[float]:
    """1,250 is a thousand and more to some, and little more than one to others. Either may be meant."""
    text, readings = _AROUND.sub("", answer.rpartition("=")[2].strip()), []
    text = str(_COUNTS.index(text.lower())) if text.lower() in _COUNTS else text
    for each in {text.replace(",", "."), re.sub(r"(?<=\d)[, ](?=\d{3}(?!\d))", "", text)}:
        try:
            value = float(read(each.removesuffix("%"), {}, what="pi, e")({}))
        except InputError:
            continue
        readings += [value / 100 if each.endswith("%") else value] * isfinite(value)
    return readings
